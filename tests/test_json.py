"""JSON in every layout, and the values that it may hold."""

import json
import random
import subprocess
from decimal import Decimal

import pytest

RECORDS = [
    {"id": 1, "name": 'a "b" {c} [d], \\', "engine": {"fuel": "gas"}, "tags": ["x", "y"]},
    {"id": 2, "name": "καλημέρα 🙂\n", "engine": {"fuel": None}, "tags": []},
]
ROWS = [
    {"id": 1, "name": RECORDS[0]["name"], "engine.fuel": "gas", "tags": ["x", "y"]},
    {"id": 2, "name": RECORDS[1]["name"], "engine.fuel": None, "tags": []},
]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


LAYOUTS = {
    "lines": lines,
    "lines-crlf-bom": lambda records: "\ufeff" + lines(records).replace("\n", "\r\n\r\n"),
    "lines-no-last-newline": lambda records: lines(records).rstrip(),
    "lines-with-commas": lambda records: lines(records).replace("\n", ",\n"),
    "run-together": lambda records: "".join(map(json.dumps, records)),
    "pretty-objects": lambda records: "\n".join(json.dumps(record, indent=2) for record in records),
    "unindented-objects": lambda records: "\n".join(json.dumps(record, indent=0) for record in records),
    "array": lambda records: json.dumps(records, ensure_ascii=False),
    "pretty-array": lambda records: json.dumps(records, indent="\t") + "\n",
    "array-of-lines": lambda records: "[\n" + ",\n".join(map(json.dumps, records)) + "\n]",
    "two-arrays": lambda records: lines([records[:1], records[1:]]),
    "wrapper": lambda records: json.dumps({"count": 2, "next": None, "cars": records, "meta": {"a": [1]}}),
    "deep-wrapper": lambda records: json.dumps({"status": "ok", "data": {"items": records}}, indent=1),
    "utf-16": lambda records: json.dumps(records, ensure_ascii=False).encode("utf-16"),
}


def load(footfall, content, *options):
    """Gives the counts of rows and rejects."""
    loaded = footfall.row("load", "t", footfall.write("data", content), *options)
    return loaded["rows"], loaded["rejected"]


def stored(footfall):
    return footfall.rows("sql", "from t")


def types(footfall):
    return dict(footfall.sql("select column_name, column_type from (describe t)"))


def rejects(footfall):
    return [(reject["line"], reject["reason"]) for reject in footfall.rows("rejects", "t")]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_rows(footfall, layout):
    assert load(footfall, LAYOUTS[layout](RECORDS)) == (2, 0)
    assert stored(footfall) == ROWS


@pytest.mark.parametrize("layout", ["lines", "run-together", "pretty-objects", "array", "pretty-array", "wrapper"])
def test_records_survive_being_cut_into_blocks(footfall, layout):
    pick = random.Random(1).choices
    records = [{"id": i, "text": "".join(pick('ab"\\{}[],:é\n', k=i % 90)), "in": [{"a": i}]} for i in range(25_000)]
    assert load(footfall, LAYOUTS[layout](records)) == (len(records), 0)
    assert footfall.sql("select id, text from t") == [(record["id"], record["text"]) for record in records]


@pytest.mark.parametrize("end", ["", ",", ',{"a":', ',{"a":"b'])
@pytest.mark.parametrize("start", ["[", '{"data":['])
def test_an_array_that_ends_early_fails_the_load(footfall, start, end):
    footfall.write("cut.json", start + '{"a":1},{"a":2}' + end)
    assert "cut.json ends early" in footfall.fails("load", "t", "cut.json")
    assert footfall.rows("tables") == []


def test_an_object_with_its_own_fields_is_no_wrapper(footfall):
    order = json.dumps({"items": [{"sku": 1}, {"sku": 2}], "customer": "c"})
    assert load(footfall, order) == (1, 0)
    assert stored(footfall) == [{"items": ['{"sku":1}', '{"sku":2}'], "customer": "c"}]
    assert "customer" in footfall.run("load", "t", "./data", "--replace", "--records", "items")[1]
    assert stored(footfall) == [{"sku": 1}, {"sku": 2}]


def test_a_wrapper_can_be_kept_whole(footfall):
    assert load(footfall, '{"items": [{"sku": 1}], "total": 1}', "--records", ".") == (1, 0)
    assert stored(footfall) == [{"items": ['{"sku":1}'], "total": 1}]


BAD_LINES = {
    '{"a":1': "ends early",
    '{"a":': "ends early",
    '{"a":[1,': "ends early",
    '{"a":"x': "closing quote",
    '{"a":1,}': "key",
    "{'a':1}": "key",
    '{"a" 1}': "colon",
    '{"a":1 "b":2}': "comma",
    '{"a":01}': "value",
    '{"a":1.}': "value",
    '{"a":tru}': "value",
    '{"a":1}}': "more on the line",
    '{"a":"\\q"}': "backslash",
    '{"a":"\t"}': "control character",
    '{"b":[{"c":nil}]}': "value",
    '{"a":1,"b{"a":2}': "closing quote",
    '{"a":"caf\udce9"}': "--encoding",
    '{"a":' * 100_000: "100 levels",
    '{"a":' + "[" * 100_000: "100 levels",
    "42": "not a JSON object",
    "Traceback (most recent call last):": "not a JSON object",
}


@pytest.mark.parametrize("bad", BAD_LINES, ids=range(len(BAD_LINES)))
def test_a_bad_line_is_one_reject(footfall, bad):
    content = f'{{"a":1}}\n\n{bad}\n{{"a":2}}\n{{"a":3}}\n'.encode(errors="surrogateescape")
    assert load(footfall, content) == (3, 1)
    assert stored(footfall) == [{"a": 1}, {"a": 2}, {"a": 3}]
    ((line, reason),) = rejects(footfall)
    assert line == 3
    assert BAD_LINES[bad] in reason


@pytest.mark.parametrize("bad", ['{"a":', '{"a":1,', '"x"}', '{"a":{"b":[1]'])
def test_a_bad_first_line_is_one_reject(footfall, bad):
    assert load(footfall, f'{bad}\n{{"a":2}}\n{{"a":3}}\n') == (2, 1)


@pytest.mark.parametrize("layout", ["lines", "pretty-array", "deep-wrapper"])
def test_comments_around_the_records_do_not_hide_them(footfall, layout):
    assert load(footfall, f"// exported\n{LAYOUTS[layout](RECORDS)}\n```\n") == (2, 2)
    assert stored(footfall) == ROWS


def test_line_numbers_run_on_through_blocks(footfall):
    assert load(footfall, '{"a":1}\n' * 300_000 + "{oops\n" + '{"a":1}\n{"a":') == (300_001, 2)
    assert [line for line, _ in rejects(footfall)] == [300_001, 300_003]


@pytest.mark.parametrize(
    "bad", ['{\n  "a": 2,\n  "b": {"c": x}\n }', '{\n  "a": 2', '{\n  "a": "x,\n  "b": 1\n }', "7"]
)
def test_a_bad_element_is_one_reject(footfall, bad):
    assert load(footfall, f'[\n {{"a": 1}},\n {bad},\n {{\n  "a": 3\n }}\n]\n') == (2, 1)
    assert stored(footfall) == [{"a": 1}, {"a": 3}]
    assert rejects(footfall)[0][0] == 3


def test_a_cut_object_spares_the_next(footfall):
    assert load(footfall, '{\n "a": 1\n}\n{\n "a": 2,\n "b": {\n{\n "a": 3\n}\n') == (2, 1)


def test_another_encoding_loads_once_it_is_named(footfall):
    footfall.write("a.json", '{"a":"café"}'.encode("cp1252"))
    assert "--encoding" in footfall.fails("load", "t", "a.json")
    footfall.run("load", "t", "a.json", "--encoding", "cp1252")
    assert stored(footfall) == [{"a": "café"}]


@pytest.mark.parametrize(
    "numbers",
    [
        ["9007199254740993", "-9223372036854775808"],
        ["18446744073709551616", "1"],
        ["0.1", "12.75", "1.234"],
        ["0.12345678901234567890123", "1"],
        ["9007199254740993", "0.5"],
        ["1e-7", "2.5E+30"],
        ["1" * 50, "1e999"],
    ],
)
def test_numbers_keep_their_value(footfall, numbers):
    load(footfall, '{"n":1}\n' * 20_000 + "".join(f'{{"n":{number}}}\n' for number in numbers))
    assert [Decimal(n) for (n,) in footfall.sql("select n from t offset 20000")] == list(map(Decimal, numbers))


def test_strings_stay_text_unless_all_are_iso_times(footfall):
    texts = {"zip": "01234", "n": "12", "yes": "true", "none": "null", "empty": "", "day": "03/04/2024", "pad": " 1 "}
    load(
        footfall, lines([texts | {"at": "2024-03-05T12:00:01+02:00", "near": "2024-03-05T10:00:01Z"}, {"near": "soon"}])
    )
    assert stored(footfall)[0] == texts | {"at": "2024-03-05T10:00:01Z", "near": "2024-03-05T10:00:01Z"}
    assert [name for name, kind in types(footfall).items() if kind != "VARCHAR"] == ["at"]


def test_python_words_and_half_surrogates_load(footfall):
    assert load(footfall, '{"n":NaN,"s":"\\ud83d!"}\n{"n":1.5,"s":"\\ud83d\\ude42"}\n') == (2, 0)
    assert footfall.sql("from t") == [(None, "\ufffd!"), (Decimal("1.5"), "🙂")]


def test_arrays_are_lists(footfall):
    load(footfall, '{"n":[1,null],"mixed":[1,"1",true],"deep":[[1, 2],{"a": 1.50}],"one":"x"}\n{"n":[2.5],"one":["y"]}')
    assert stored(footfall) == [
        {"n": [1, None], "mixed": ["1", '"1"', "true"], "deep": ["[1,2]", '{"a":1.50}'], "one": ["x"]},
        {"n": [Decimal("2.5")], "mixed": None, "deep": None, "one": ["y"]},
    ]


def test_odd_keys_lose_nothing(footfall):
    load(footfall, '{"a":1,"a":2,"b":{"c":3,"":4},"b.c":5,"":6,"price":7,"Price":8,"\\u0078":9}\n{"x":10,"b":11}\n')
    first, second = ({name: value for name, value in row.items() if value} for row in stored(footfall))
    assert first == {"a": 1, "a_2": 2, "b.c": 3, "b.": 4, "b.c_2": 5, "unnamed": 6, "price": 7, "Price_2": 8, "x": 9}
    assert second == {"x": 10, "b": 11}


def test_an_object_that_is_sometimes_null_has_no_column_of_its_own(footfall):
    load(footfall, lines([{"a": None, "b": {}}, {"a": {"x": 1}}, {"a": {}}]))
    assert sorted(types(footfall)) == ["a.x", "b"]


def test_late_keys_are_kept_from_a_pipe_too(footfall):
    footfall.run("load", "t", "-", input='{"a":1}\n' * 300_000 + '{"a":2,"late":{"key":"x"}}\n')
    assert footfall.sql("select count(*), max(late.key) from t") == [(300_001, "x")]


@pytest.mark.parametrize("last", [3, 0.5, "x"])
@pytest.mark.parametrize("options", [[], ["--where", "id % 3 = 0"], ["--columns", "was_null,list"]])
def test_late_columns_are_typed_as_if_they_came_first(footfall, last, options):
    records = [{"id": i, "was_null": None, "object": None, "list": [], "pad": "x" * 200} for i in range(30_000)]
    records[9_000] |= {"was_null": 1, "z": 2, "list": ["a"]}
    records[18_000] |= {"object": {"key": True}, "b": [1]}
    records[27_000] |= {"was_null": last, "z": last}
    tables = []
    for order in (records, sorted(records, key=lambda record: -len(record))):
        load(footfall, lines(order), "--replace", *options)
        rows = footfall.rows("sql", "select distinct columns(c -> c not in ('id', 'object')) from t")
        tables.append(sorted(str(sorted(row.items())) for row in rows))
    assert tables[0] == tables[1]
    assert footfall.run("check")


@pytest.mark.parametrize(("count", "width"), [(30_000, 2), (2, 50_000)])
def test_a_map_is_kept_as_json(footfall, count, width):
    records = [{"id": i, "by": {"user": {f"u{i}_{j}": {"n": j} for j in range(width)}}} for i in range(count)]
    assert "'by.user'" in footfall.run("load", "t", footfall.write("a.json", lines(records)))[1]
    assert [json.loads(row["by.user"]) for row in stored(footfall)] == [record["by"]["user"] for record in records]


def test_rare_keys_without_end_share_a_column(footfall):
    load(footfall, lines({"id": i, f"key{i}": [i]} for i in range(10_000)))
    assert stored(footfall) == [{"id": i, "other_keys": f'{{"key{i}":[{i}]}}'} for i in range(10_000)]


def test_keep_json_leaves_a_field_whole(footfall):
    load(footfall, lines(RECORDS), "--keep-json", "engine,tags")
    assert footfall.sql("select engine, tags from t limit 1") == [('{"fuel":"gas"}', '["x","y"]')]


def test_nested_names_in_sql_and_conditions(footfall):
    records = [{"ad": {"Make/Model": "A", "size": {"cc": cc}}, "t": {"n": 1}, "n": 2} for cc in (50, 125, 600)]
    assert load(footfall, lines(records), "--where", "ad.size.cc > 100") == (2, 0)
    query = 'select ad."Make/Model", sum(x.ad.size.cc) as cc from t x group by ad."Make/Model" order by AD."make/model"'
    assert footfall.rows("sql", query) == [{"ad.Make/Model": "A", "cc": 725}]
    assert footfall.row("sql", "select ad.* from t where ad.size.cc = 600") == {"ad.Make/Model": "A", "ad.size.cc": 600}
    assert list(footfall.rows("sql", "select * exclude (ad.size.cc) from t")[0]) == ["ad.Make/Model", "t.n", "n"]
    assert footfall.value("with c as (select ad.size.cc from t) select max(ad.size.cc) from c") == 600
    assert footfall.sql('select t.n, t.t.n, "t.n" from t limit 1') == [(2, 1, 1)]


def test_a_nested_id_follows_the_id_rule(footfall):
    load(footfall, lines({"who": {"id": who}} for who in (7, "007", "x")), "--id", "who.id")
    assert footfall.sql("select who.id from t where who.id = 7") == [("7",)]


def test_our_jsonl_loads_back(footfall):
    load(footfall, lines(RECORDS))
    footfall.run("load", "t", "-", "--replace", input=footfall.run("sql", "from t", "-o", "jsonl")[0])
    assert stored(footfall) == ROWS


def test_a_folder_of_small_files(footfall):
    for i in range(600):
        footfall.write(f"ads/{i % 7}/{i}.json", json.dumps({"id": i, f"k{i // 599}": i}, indent=i % 2 or None))
    for name, content in {"empty": "", "blank": "\n", "cut": '{"id": "x', "page": "<html>\n</html>\n"}.items():
        footfall.write(f"ads/3/{name}.json", content)
    assert footfall.row("load", "t", "./ads")["rows"] == 600
    assert footfall.sql("select sum(id), count(k0), count(k1) from t") == [(179_700, 599, 1)]
    rejected = {reject["file"].rpartition("/")[2] for reject in footfall.rows("rejects", "t")}
    assert rejected == {"empty.json", "blank.json", "cut.json", "page.json"}
    assert footfall.row("load", "t", "./ads")["rows"] == 0


def test_mongodb_wrappers_inside_arrays_and_lookalikes(footfall):
    record = {
        "ids": [{"$oid": "a" * 24}],
        "counts": [{"$numberInt": "1"}, 2],
        "nan": {"$numberDouble": "NaN"},
        "bin": {"$binary": {"base64": "AA==", "subType": "00"}},
        "odd": {"$date": "soon"},
        "more": {"$oid": "x", "b": 1},
    }
    load(footfall, lines([record]))
    assert footfall.sql("from t") == [(["a" * 24], [1, 2], None, "AA==", "00", "soon", "x", 1)]


@pytest.mark.parametrize("name", ["export.json", "export-array.json"])
def test_mongoexport(footfall, shared, name):
    assert footfall.row("load", "t", shared / "inputs/mongo-extended" / name)["rejected"] == 0
    rows = stored(footfall)
    assert list(rows[0]) == ["_id", "at", "user", "price"]
    assert rows[0]["_id"] == "00000000000000000000abc1"
    assert [row["at"] for row in rows] == ["2024-03-05T10:00:00.250Z"] * 4 + ["1969-12-31T00:00:00Z"]
    assert [row["user"] for row in rows] == [2**53 + 1, 2**53 + 1, 42, 42, 2**53]
    assert footfall.sql("select sum(price), count(price) from t") == [(Decimal("29.50"), 4)]


def test_dirty_listings(footfall, shared):
    out, err = footfall.run("load", "t", shared / "inputs/listings-dirty/ads")
    assert out.splitlines()[1].split("\t")[1:3] == ["8", "2"]
    assert "files_list.txt" in err
    assert sorted(reject["file"][-9:] for reject in footfall.rows("rejects", "t")) == ["0009.json", "0010.json"]


@pytest.mark.parametrize("name", ["events.ndjson.bz2", "events.ndjson.zst"])
def test_a_cut_download_stores_nothing(footfall, shared, name):
    assert f"{name} ends early" in footfall.fails("load", "t", shared / "inputs/compressed-cut-short" / name)
    assert footfall.rows("tables") == []


def test_vehicles(footfall, shared):
    assert footfall.row("load", "t", shared / "data/vehicles/database.json", "--id", "vin")["rows"] == 1803
    assert footfall.value("select count(*) from t where doors = 2 and type = 'Car' and year = 2019") == 8
    efficient = """engine.type in ('Electric', '3 Cylinder', '4 Cylinder')
        or engine.fuel in ('Gas/Electric Hybrid', 'Flex Fuel Capability', 'Electric')"""
    assert footfall.value(f"select count(*) from t where {efficient}") == 1104


def test_bikes_as_files(footfall, shared):
    subprocess.run(["cmake", "-E", "tar", "xf", shared / "data/bikes/bikes.tar.zst"], cwd=footfall.folder, check=True)
    loaded = footfall.row("load", "t", "./BIKES", "--id", "ad_id")
    assert (loaded["rows"], loaded["rejected"]) == (29701, 0)
    assert footfall.value("select count(*) from t where 'ABS' in extras") == 4025
    assert footfall.value("select count(*) from t where metadata.model like '%Negotiable%'") == 1348
