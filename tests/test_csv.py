"""CSV and TSV: dialects, headers, faulty rows, and which files are taken for tables."""

import csv
import gzip
import io
import random
from decimal import Decimal

import pytest

PEOPLE = [{"id": 1, "name": "Ann", "paid": Decimal("1.50")}, {"id": 2, "name": "Bo", "paid": Decimal("20.25")}]
HIT = '192.0.2.1 - - [05/Mar/2024:10:00:01 +0000] "GET /a,b HTTP/1.1" 200 5 "-" "X (KHTML, like Gecko)"\n'


def load(footfall, content, *options, name="t.csv"):
    """Gives the table's rows and the load's messages."""
    footfall.write(name, content)
    _, said = footfall.run("load", "t", name, *options)
    return footfall.rows("sql", "from t"), said


def rejects(footfall):
    return [(row["line"], row["reason"]) for row in footfall.rows("rejects", "t")]


@pytest.mark.parametrize(
    "content",
    [
        "id,name,paid\n1,Ann,1.50\n2,Bo,20.25",
        "id;name;paid\r\n1;Ann;1,50\r\n2;Bo;20,25\r\n",
        "id,paid,name\r\r\n1,1.50,Ann\r\r\n\r\r\n2,20.25,Bo\r\r\n",
        "id\tname\tpaid\r1\tAnn\t1.50\r2\tBo\t20.25\r",
        "id|name|paid\n\n1|Ann|1.50\n||\n  \n2|Bo|20.25\n\n",
        '"id","name","paid"\r\n"1","Ann","1.50"\r\n"2","Bo","20.25"\r\n',
        "sep=~\nid~name~paid\n1~Ann~1.50\n2~Bo~20.25\n",
        'id, name, paid\n1, "Ann" , 1.50\n2, Bo, 20.25\n',
        " id , name ,paid \n 1 ,Ann,1.50 \n2,Bo,20.25\n",
        "id,name,paid,\n1,Ann,1.50,\n2,Bo,20.25,\n",
        "id,name,paid\n1,Ann,1.50\n\ufeffid,name,paid\n2,Bo,20.25\n",
        "\ufeffid,name,paid\n1,Ann,1.50\n2,Bo,20.25\n".encode("utf-16-be"),
    ],
)
@pytest.mark.parametrize("name", ["t.csv", "export.dat"])
def test_dialects(footfall, content, name):
    assert load(footfall, content, name=name)[0] == PEOPLE
    assert rejects(footfall) == []


@pytest.mark.parametrize(
    ("titles", "skipped"),
    [
        ("Report\n", "1 leading line "),
        ("Sales, by person\n\n", "2 leading lines"),
        ("Report,,\nExported:,2024-03-05,\n,,\n", "3 leading lines"),
        ("Account,Savings,\nOwner,Ann,\n", "2 leading lines"),
        ("# one, two, three\n# four\n", "2 leading lines"),
    ],
)
def test_title_rows_are_skipped_and_reported(footfall, titles, skipped):
    rows, said = load(footfall, titles + "id,name,paid\n1,Ann,1.50\n2,Bo,20.25\n")
    assert rows == PEOPLE
    assert skipped in said


@pytest.mark.parametrize(
    ("content", "names", "count"),
    [
        (",city,score\nAnn,Rome,absent\nBob,Oslo,5\nCy,Bern,6\n", ["column_1", "city", "score"], 3),
        (
            "name,city,n\nAnn,Rome,absent\n\nBob,Oslo,absent\nCy,Bern,6\nDi,Kiel,7\nEd,Linz,8\n",
            ["name", "city", "n"],
            5,
        ),
        ("name,city,n\n\nAnn,Rome,absent\nBob,Oslo,5\nCy,Bern,6\n", ["name", "city", "n"], 3),
        ("name,city,,\nAnn,Rome,,\nBob,Oslo,moved,ask\nCy,Bern,,\n", ["name", "city", "column_3", "column_4"], 3),
        ("# x, y\n1,2\n3,4\n", ["# x", "y"], 2),
        ("#,name\n#1,Ann\n#2,Bob\n", ["#", "name"], 2),
        ("name,city\nAnn,Rome\n", ["name", "city"], 1),
    ],
)
@pytest.mark.parametrize("titles", ["", "Report\n\n", "# Exported by Tool, v2\n# more\n"])
def test_a_header_is_not_taken_for_a_title(footfall, titles, content, names, count):
    rows, said = load(footfall, titles + content)
    assert (list(rows[0]), len(rows)) == (names, count)
    assert ("2 leading lines" in said) == bool(titles)


def test_units_and_totals_are_not_rows(footfall):
    rows, said = load(footfall, "who,weight\n,kg\na,1\nb,2\nTotal,5\nc,3\nTotal,11\nPrinted today\n")
    assert [row["weight"] for row in rows] == [1, 2, 5, 3]
    assert "units" in said
    assert rejects(footfall) == [(7, "a row of totals"), (8, "1 cell, not 2")]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (",value\n0,5\n1,6\n", ["column_1", "value"]),
        ("a,a,,A,a_2\n1,2,3,4,5\n", ["a", "a_3", "column_3", "A_4", "a_2"]),
        ("land,2019,2020\nDE,5.5,6.5\nFR,1.5,2.5\n", ["land", "2019", "2020"]),
        ('"x","y"\n"1",5,6\n"2",7,8\n', ["column_1", "x", "y"]),
        ('"first\nname",age\nAnn,3\n', ["first\nname", "age"]),
        ("name,city\nAnn,Oslo\n", ["name", "city"]),
    ],
)
def test_headers(footfall, content, names):
    assert list(load(footfall, content)[0][0]) == names


def test_no_header(footfall):
    rows, said = load(footfall, "1,Ann\n2,Bo\n")
    assert rows == [{"column_1": 1, "column_2": "Ann"}, {"column_1": 2, "column_2": "Bo"}]
    assert "--header 1" in said
    assert load(footfall, "1,Ann\n2,Bo\n", "--header", "1", "--replace")[0] == [{"1": 2, "Ann": "Bo"}]
    assert len(load(footfall, "Ann,Oslo\nBo,Rome\n", "--header", "none", "--replace")[0]) == 2
    assert "--header is none" in footfall.fails("load", "u", "t.csv", "--header", "9", status=2)


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("v\n1\n \n2\n", [1, 2]),
        ("v\n1,5\n2,25\n3,5\n", [Decimal("1.5"), Decimal("2.25"), Decimal("3.5")]),
        ('v\n"a,b"\nc\n', ["a,b", "c"]),
        ("My report\n\nv\n1\n2\n", [1, 2]),
    ],
)
def test_one_column(footfall, content, values):
    assert [row["v"] for row in load(footfall, content)[0]] == values


def test_stray_quotes_swallow_nothing(footfall):
    rows, _ = load(footfall, 'id,v\n1,12" pipe\n2,"Big" Joe\n3,"never closed\n4,"a ""b"", c"\n5,"x\r\ny"\n6,end\n')
    assert [row["v"] for row in rows] == ['12" pipe', '"Big" Joe', 'a "b", c', "x\r\ny", "end"]
    assert rejects(footfall) == [(4, "a quote is never closed")]


def test_database_dump_escapes(footfall):
    rows, _ = load(footfall, 'id,v\n1,"say \\"hi\\", \\\\ ok"\n2,\\N\n')
    assert [row["v"] for row in rows] == ['say "hi", \\ ok', None]
    assert load(footfall, 'id,v\n1,"C:\\"\n2,"D:\\"\n', "--replace")[0][0]["v"] == "C:\\"


def test_short_and_long_rows(footfall):
    rows, said = load(footfall, 'a,b,c\n1,"x\ny",3\n4,y\n5,Smith, Jo,6\nnoise\n7,z,8\n9,w')
    assert [tuple(row.values()) for row in rows] == [(1, "x\ny", 3), (4, "y", None), (7, "z", 8)]
    assert "fewer cells" in said
    assert rejects(footfall) == [(5, "4 cells, not 3"), (6, "1 cell, not 3"), (8, "2 cells, not 3")]
    assert "--strict" in footfall.fails("load", "u", "t.csv", "--strict")


def test_rows_that_gain_a_column_late(footfall):
    footfall.write("t.csv", "id,v\n" + "".join(f"{i},v{',x' * (i >= 290_000)}\n" for i in range(300_000)))
    _, said = footfall.run("load", "t", "t.csv")
    assert said.count("more cells") == 1
    assert footfall.sql("select count(*), count(column_3), min(id) filter (column_3 = 'x') from t") == [
        (300_000, 10_000, 290_000)
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_quoted_newlines_across_blocks(footfall, newline):
    chance = random.Random(1)
    texts = ["x" + "".join(chance.choices('ab ,"\né', k=chance.randrange(200))) for _ in range(30_000)]
    content = io.StringIO()
    csv.writer(content, lineterminator=newline, quoting=csv.QUOTE_NONNUMERIC).writerows([("n", "v"), *enumerate(texts)])
    assert [row["v"] for row in load(footfall, content.getvalue())[0]] == texts


def test_grown_file_keeps_its_header_and_line_numbers(footfall):
    load(footfall, "Title\nid,v\n1,a\n2,b")
    rows, _ = load(footfall, "Title\nid,v\n1,a\n2,bc\nnoise\n3,d\n")
    assert rows == [{"id": 1, "v": "a"}, {"id": 2, "v": "bc"}, {"id": 3, "v": "d"}]
    assert rejects(footfall) == [(5, "1 cell, not 2")]
    assert footfall.row("load", "t", "t.csv")["rows"] == 0


def test_files_match_columns_by_name(footfall):
    footfall.write("in/a.csv", "id,v\n1,a\n")
    footfall.write("in/b.csv.gz", gzip.compress(b"v;extra;id\nb;x;2\nnoise\n"))
    footfall.write("in/README", "Two exports, made in March.\nAsk, if in doubt.\n")
    footfall.write("in/files.txt", "a.csv\nb.csv.gz\n")
    footfall.write("in/error.log", "2024-03-05 10:00:01,123 ERROR no disk\n2024-03-05 10:00:02,456 ERROR none\n")
    assert "Skipped 3 files" in footfall.run("load", "t", "in")[1]
    assert footfall.sql("from t") == [(1, "a", None), (2, "b", "x")]
    assert [(row["file"], row["line"]) for row in footfall.rows("rejects", "t")] == [("in/b.csv.gz", 3)]


def test_many_small_files_keep_their_own_lines(footfall):
    for i in range(500):
        footfall.write(f"in/{i:03}.csv", f"id,v\n{i},a\n" + "noise\n" * (i == 321) + f"{i},b" + "\n" * (i % 7 > 0))
    assert footfall.row("load", "t", "in") == {"table": "t", "rows": 1000, "rejected": 1, "files": 500}
    assert footfall.sql("from t") == [(i, v) for i in range(500) for v in "ab"]
    assert [(row["file"], row["line"]) for row in footfall.rows("rejects", "t")] == [("in/321.csv", 3)]


def test_folder_of_different_tables_stops(footfall):
    footfall.write("in/a.csv", "id,mail\n1,a\n")
    footfall.write("in/b.csv", "id,edit\n1,b\n")
    said = footfall.fails("load", "t", "in")
    assert "in/a.csv: id, mail" in said
    assert "in/b.csv: id, edit" in said


def test_table_beside_logs_is_skipped(footfall):
    footfall.write("in/access.log", HIT)
    footfall.write("in/access.log.1", HIT.replace("200", "404"))
    footfall.write("in/people.csv", "id,v\n1,a\n")
    assert "people.csv" in footfall.run("load", "hits", "in")[1]
    assert footfall.value("select count(*) from hits") == 2
    footfall.run("load", "t", "in", "--format", "csv")
    assert footfall.sql("from t") == [(1, "a")]


@pytest.mark.parametrize(
    "content",
    [HIT.replace("[", "").replace("]", "") * 5, "a.json\nb.json\n", "Hello, you.\nBye, now.\n", bytes(range(256)) * 9],
)
def test_other_text_is_no_table(footfall, content):
    footfall.write("input.txt", content)
    assert "no format that Footfall knows" in footfall.fails("load", "t", "input.txt")


def test_garbage_fails_with_reasons(footfall):
    footfall.write("t.csv", "a,b\n1,2\n" + "noise\n" * 3)
    assert "t.csv, line 3: 1 cell, not 2" in footfall.fails("load", "t", "t.csv", "--separator", ",", "--header", "1")


@pytest.mark.parametrize(
    "content", [b"a,b\n" + b"1,x\n" * 400_000 + b"2,K\xf6ln\n", "a,b\n".encode("utf-16-le")], ids=[0, 1]
)
def test_other_encodings_are_named(footfall, content):
    footfall.write("t.csv", content)
    assert "--encoding" in footfall.fails("load", "t", "t.csv")


def test_too_many_columns(footfall):
    footfall.write("t.csv", ",".join(f"c{i}" for i in range(100_000)) + "\n")
    assert "4,096 columns" in footfall.fails("load", "t", "t.csv")


def test_shared_day_and_month(footfall, shared):
    folder = shared / "inputs/csv-day-month"
    footfall.run("load", "us", folder / "us-late.csv.gz")
    assert footfall.sql("select day, count(*) from us group by 1 order by 1") == [
        (f"2024-03-{day:02}", 2000) for day in range(1, 14)
    ]
    for name, days in {"ambiguous": ["04-03", "04-05", "04-11"], "short-year": ["03-25", "03-26", "03-27"]}.items():
        said = footfall.fails("load", "t", folder / f"{name}.csv", "--replace")
        assert "'day'" in said
        assert "--date-order" in said
        footfall.run("load", "t", folder / f"{name}.csv", "--date-order", "dmy", "--replace")
        assert footfall.sql("select day from t") == [(f"2024-{day}",) for day in days]


@pytest.mark.parametrize("name", ["bom.csv", "title-rows.csv", "utf16.tsv", "cp1252.csv"])
def test_shared_european(footfall, shared, name):
    path = shared / "inputs/csv-european" / name
    if name == "cp1252.csv":
        assert "not UTF-8" in footfall.fails("load", "t", path)
        footfall.run("load", "t", path, "--encoding", "cp1252")
        assert footfall.value("select Ort from t where Kunde = 'K5'") == "Bonn \u2013 Ost"
    else:
        assert ("3 leading lines" in footfall.run("load", "t", path)[1]) == (name == "title-rows.csv")
    assert footfall.rows("sql", "from t")[0] == {"Kunde": "K1", "Ort": "Köln", "Betrag": 1234.5, "Datum": "2024-04-03"}
    assert footfall.sql("select count(*), count(Betrag), sum(Betrag) from t") == [(5, 4, Decimal("10722.575"))]
    assert rejects(footfall) == []


def test_shared_late_change(footfall, shared):
    folder = shared / "inputs/csv-late-change"
    for name in ["silent", "loud"]:
        loaded = footfall.row("load", name, folder / f"{name}.csv.gz")
        assert (loaded["rows"], loaded["rejected"]) == (30000, 0)
    assert footfall.value("select sum(amount) from silent") == Decimal("300002.75")
    assert footfall.value("select zip from silent where id = 26000") == "01234"
    assert footfall.value("select code from loud where id = 29000") == "X17"
    assert "more cells" in footfall.run("load", "wider", folder / "wider.csv")[1]
    assert footfall.sql("select count(user), sum(id) from wider") == [(100, 5050)]


def test_shared_cut_short(footfall, shared):
    assert "events.csv.gz ends early" in footfall.fails(
        "load", "t", shared / "inputs/compressed-cut-short/events.csv.gz"
    )
    assert footfall.rows("tables") == []


def test_shared_real_data(footfall, shared):
    actions = shared / "data/actions"
    assert footfall.row("load", "emails", actions / "emails_sent.csv", "--id", "UserID")["rows"] == 40148
    assert footfall.row("load", "edits", actions / "modified_listings.csv", "--id", "UserID")["rows"] == 59997
    assert footfall.value("select count(distinct UserID) from edits where MonthID = 1 and ModifiedListing = 1") == 9969
    assert footfall.row("load", "plays", shared / "data/lastfm", "--id", "user")["rows"] == 74200 + 18634


def test_a_preamble_as_wide_as_the_table_is_skipped(footfall):
    footfall.write("a.csv", "Report,Sales\nOwner,Ann\n\nid,v\n1,5\n2,6\n")
    assert "Skipped 3" in footfall.run("load", "t", "a.csv")[1]
    assert footfall.rows("sql", "from t") == [{"id": 1, "v": 5}, {"id": 2, "v": 6}]
