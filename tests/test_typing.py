"""Column types: taken from all rows, exact, and widened by later loads."""

from decimal import Decimal

import pytest


def column_file(footfall, cells, name="t.csv"):
    return footfall.write(name, "n;v\n" + "".join(f"{n};{cell}\n" for n, cell in enumerate(cells)))


def column(footfall):
    """The type of v, and its values."""
    return footfall.value("select any_value(typeof(v)) from t"), [v for (v,) in footfall.sql("select v from t")]


def decimals(*texts):
    return [Decimal(text) for text in texts]


TIME = "TIMESTAMP WITH TIME ZONE"
# More than the start from which a load guesses.
MANY = 300_000


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["1", "-9223372036854775808", " 7 ", "+3"], "BIGINT", [1, -(2**63), 7, 3]),
        (["18446744073709551616", "1"], "DECIMAL(20,0)", [2**64, 1]),
        (["0.1", "1,234.5", "1,23,456.25", ".5"], "DECIMAL(18,2)", decimals("0.1", "1234.5", "123456.25", "0.5")),
        (["1.234,5", "9.500", "1 000", "1'000"], "DECIMAL(18,1)", decimals("1234.5", "9500", "1000", "1000")),
        (["(1.50)", "2.50-", "\u22123", "1.5E+1"], "DECIMAL(18,2)", decimals("-1.5", "-2.5", "-3", "15")),
        (["0.30000000000000004", "1e-30", "2"], "DOUBLE", decimals("0.30000000000000004", "1e-30", "2")),
        (["0.12345678901", "9007199254740993"], "DECIMAL(31,11)", decimals("0.12345678901", "9007199254740993")),
        (["1", "-inf"], "DOUBLE", [1, "-Infinity"]),
        (["1", "NA", "null", "\\N", "", "#DIV/0!"], "BIGINT", [1, None, None, None, None, None]),
        (["TRUE", "false", "N/A"], "BOOLEAN", [True, False, None]),
        (["2024-03-05", "2024/3/5", "5 Mar 2024", "05-MAR-24", "Tue, March 5th, 2024"], "DATE", ["2024-03-05"] * 5),
        (["0000-00-00", "2024-03-05"], "DATE", [None, "2024-03-05"]),
        (["2024-03-05 10:00:01", "0000-00-00 00:00:00"], TIME, ["2024-03-05T10:00:01Z", None]),
        (
            ["Tue Mar 05 11:00:01 +0100 2024", "Tue Mar  5 10:00:01 2024", "Tue Mar 5 10:00:01 UTC 2024"],
            TIME,
            ["2024-03-05T10:00:01Z"] * 3,
        ),
        (["03.04.2024", "13.04.2024"], "DATE", ["2024-04-03", "2024-04-13"]),
        (["3/4/99", "3/14/24"], "DATE", ["1999-03-04", "2024-03-14"]),
        (
            [
                "2024-03-05T21:00:00Z",
                "2024-03-05 22:00+01",
                "3/5/2024 9:00 PM",
                "2024-03-05 16:00:00.000 -0500",
                "3/13/24",
            ],
            TIME,
            ["2024-03-05T21:00:00Z"] * 4 + ["2024-03-13T00:00:00Z"],
        ),
        (
            ["2024-03-05 12:05 am", "2024-03-05 12:05:00,25 PM"],
            TIME,
            ["2024-03-05T00:05:00Z", "2024-03-05T12:05:00.250Z"],
        ),
    ],
)
def test_spellings(footfall, cells, kind, values):
    footfall.run("load", "t", column_file(footfall, cells))
    assert column(footfall) == (kind, values)


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "007"],
        ["+4930123456", "4930123456"],
        ["12E3", "12000"],
        ["192.168.100.200"],
        ["1" * 39, "1"],
        ["1e400", "1"],
        ["1.5", "1,5"],
        ["DE", "NA", "null"],
        ["NA", "NA"],
        ["true", "1"],
        ["2024-02-30", "2024-02-03"],
        ["13/01/2024", "01/13/2024"],
        ["1.2.10", "1.2.11"],
        ["2024-03-05", "5"],
        ["Mar  5 10:00:01"],
        ["Tue Mar  5 10:00:01 CET 2024"],
        ["2024-03-05 10:00:00.123456789"],
    ],
)
def test_what_would_lose_something_stays_text(footfall, cells):
    footfall.run("load", "t", column_file(footfall, cells))
    assert column(footfall) == ("VARCHAR", cells)


@pytest.mark.parametrize(
    ("early", "late", "kind", "first", "last"),
    [
        ("10", "12.75", "DECIMAL(18,2)", 10, Decimal("12.75")),
        ("10.5", "1.25", "DECIMAL(18,2)", Decimal("10.5"), Decimal("1.25")),
        ("10", "01234", "VARCHAR", "10", "01234"),
        ("1.50", "x", "VARCHAR", "1.50", "x"),
        ("", "5", "BIGINT", None, 5),
        ("NA", "5", "BIGINT", None, 5),
        ("+5", "-5", "BIGINT", 5, -5),
        ("1.234", "0,5", "DECIMAL(18,1)", 1234, Decimal("0.5")),
        ("01/01/2024", "02/13/2024", "DATE", "2024-01-01", "2024-02-13"),
        ("2024-03-05", "2024-03-05 10:00", TIME, "2024-03-05T00:00:00Z", "2024-03-05T10:00:00Z"),
    ],
)
@pytest.mark.parametrize("piped", [False, True])
def test_a_late_value_counts(footfall, early, late, kind, first, last, piped):
    path = column_file(footfall, [early] * MANY + [late])
    loaded = footfall.row("load", "t", "-" if piped else path, input=path.read_bytes() if piped else b"")
    assert loaded["rows"] == MANY + 1
    assert footfall.sql(f"select typeof(v), v from t where n in (0, {MANY})") == [(kind, first), (kind, last)]


def test_starting_again_says_and_stores_nothing_twice(footfall):
    footfall.write("a.csv", "n;v\n0;a\n")
    footfall.run("load", "t", "a.csv")
    footfall.write("b.csv", "Title\nn;v\nnoise\n" + "1;b\n" * 2 * MANY + "1.5;c\n")
    _, said = footfall.run("load", "t", "a.csv", "b.csv")
    assert [said.count(words) for words in ["already has", "leading line", "Rejected 1 line"]] == [1, 1, 1]
    assert footfall.value("select count(*) from t") == 2 * MANY + 2
    assert len(footfall.rows("rejects", "t")) == 1
    footfall.run("check")
    footfall.run("undo", "t")
    assert footfall.sql("from t") == [(0, "a")]


def test_a_late_file_and_a_condition_count(footfall):
    paths = [column_file(footfall, [file] * 20_000, f"{file:02}.csv") for file in range(12)]
    footfall.write("last.csv", "n;v;more\n" + "1;X17;2\n" * 20_000)
    footfall.run("load", "t", *paths, "last.csv", "--where", "v = 'X17'", "--columns", "more")
    assert footfall.value("select sum(more) from t") == 40_000


def test_ambiguous_numbers(footfall):
    path = column_file(footfall, ["1.234", "12"])
    said = footfall.fails("load", "t", path)
    assert all(words in said for words in ["'v'", "'1.234'", "line 2", "--decimal-mark"])
    footfall.run("load", "t", path, "--decimal-mark", "comma")
    assert column(footfall) == ("BIGINT", [1234, 12])
    for content, value in [("v,w\n1.234,1\n", "1.234"), ("v;w\n1.234;0,5\n", "1234"), ("v;w\n1.234;0.5\n", "1.234")]:
        footfall.run("load", "t", footfall.write("t.csv", content), "--replace")
        assert column(footfall)[1] == decimals(value)


@pytest.mark.parametrize(
    ("cells", "doubt"),
    [
        (["1.10", "1.1", "1.2"], "'1.10'"),
        (["12.50", "12"], "'12.50'"),
        (['"1,2"', '"3,4"', '"12,345"'], "'1,2'"),
        (["12.50", "1.25"], None),
        (["1.0", "1.25"], None),
    ],
)
def test_numbers_that_may_be_versions_or_lists_are_reported(footfall, cells, doubt):
    _, said = footfall.run("load", "t", footfall.write("t.csv", "n,v\n" + "".join(f"1,{cell}\n" for cell in cells)))
    assert column(footfall)[0].startswith("DECIMAL")
    assert doubt in said and "--text 'v'" in said if doubt else "--text" not in said


@pytest.mark.parametrize(
    ("first", "later", "value", "option", "overruled"),
    [
        ('"1.234,50"', "9.500", 9500, ["--decimal-mark", "point"], Decimal("9.5")),
        ("13/04/2024", "03/04/2024", "2024-04-03", ["--date-order", "mdy"], "2024-03-04"),
    ],
)
def test_later_loads_read_as_earlier_ones_did(footfall, first, later, value, option, overruled):
    def load(n, cell, *options):
        return footfall.run("load", "t", footfall.write(f"{n}.csv", f"n,v\n{n},{cell}\n"), *options)[1]

    load(1, "")
    assert "Later loads" not in load(2, first)
    assert "as before" not in load(3, later)
    load(4, later, *option)
    load(5, later)
    assert column(footfall)[1][2:] == [value, overruled, overruled]


def test_a_column_read_in_two_orders_settles_nothing(footfall):
    footfall.run("load", "t", column_file(footfall, ["13/04/2024"]))
    assert "as mdy, not dmy" in footfall.run("load", "t", column_file(footfall, ["04/13/2024"]))[1]
    assert "--date-order" in footfall.fails("load", "t", column_file(footfall, ["03/04/2024"]))


def test_an_ambiguous_column_can_be_left_out_or_kept_as_text(footfall):
    path = column_file(footfall, ["10-11-12"])
    footfall.run("load", "u", path, "--columns", "n")
    footfall.run("load", "t", path, "--text", "v")
    assert column(footfall) == ("VARCHAR", ["10-11-12"])


def test_an_id_is_text_as_written(footfall):
    ids = ["7", "007", "7.0", "1e3", "NA", " 7", "9007199254740993", "03/04/2024"]
    footfall.run("load", "t", column_file(footfall, [*ids, ""]), "--id", "V")
    assert column(footfall) == ("VARCHAR", [*ids, None])


@pytest.mark.parametrize(
    "cells",
    [
        ["1709632800", "1709632800000", "1709632800000000.0", "2024-03-05 10:00"],
        ["20240305100000"],
        ["5 Mar 2024 10:00"],
    ],
)
def test_times(footfall, cells):
    footfall.run("load", "t", column_file(footfall, cells), "--time", "v")
    assert column(footfall) == (TIME, ["2024-03-05T10:00:00Z"] * len(cells))


def test_a_time_that_is_none_is_named(footfall):
    said = footfall.fails("load", "t", column_file(footfall, ["2024-03-05"] * MANY + ["soon"]), "--time", "v")
    assert "'soon'" in said
    assert f"line {MANY + 2}" in said


@pytest.mark.parametrize("piped", [False, True])
def test_as_a_source(footfall, piped):
    content = "who,at,day,v\n" + "007,1709632800,03/04/2024,1\n" * 100_000 + "007,2024-03-05 10:05,03/04/2024,x\n"
    source = "-" if piped else footfall.write("t.csv", content)
    row = footfall.row("sessions", source, "--id", "who", "--time", "at", "--last", "v", input=content if piped else "")
    assert (row["who"], row["hits"], row["seconds"], row["last_v"]) == ("007", 100_001, 300, "x")


@pytest.mark.parametrize(
    ("loads", "kind", "values"),
    [
        (
            ["9223372036854775807", "0.25", "0.125", "3"],
            "DECIMAL(23,3)",
            decimals(str(2**63 - 1), "0.25", "0.125", "3"),
        ),
        (["", "5", "NA"], "BIGINT", [None, 5, None]),
        (["x", "1.50", "NA", "03/04/2024"], "VARCHAR", ["x", "1.50", "NA", "03/04/2024"]),
        (["1e-30", "7"], "DOUBLE", decimals("1e-30", "7")),
        (["2024-03-05", "2024-03-06 10:00"], TIME, ["2024-03-05T00:00:00Z", "2024-03-06T10:00:00Z"]),
    ],
)
def test_later_loads_widen(footfall, loads, kind, values):
    for cell in loads:
        footfall.run("load", "t", column_file(footfall, [cell]))
    assert column(footfall) == (kind, values)
    footfall.run("compact")
    assert column(footfall) == (kind, values)


@pytest.mark.parametrize(
    ("stored", "later"),
    [("5", "X17"), ("5", "007"), ("5", "1e-30"), ("1e-30", "9007199254740993"), ("2024-03-05", "7"), ("true", "2")],
)
def test_a_later_load_never_makes_text(footfall, stored, later):
    footfall.run("load", "t", column_file(footfall, [stored]))
    assert f"'{later}'" in footfall.fails("load", "t", column_file(footfall, ["", stored, later]))
    assert footfall.value("select count(*) from t") == 1


def test_names_that_differ_in_case_stay_apart(footfall):
    assert "'Price_2'" in footfall.run("load", "t", footfall.write("a.csv", "price,Price\n1,2\n"))[1]
    footfall.run("load", "t", footfall.write("b.csv", "Price,price,new\n4,3,x\n"))
    assert footfall.sql("select price, price_2, new from t") == [(1, 2, None), (3, 4, "x")]
