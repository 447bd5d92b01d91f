"""Recipes, and the lines for them that describe suggests."""

import csv
import io
import json
from decimal import Decimal

import pytest


def write_values(footfall, values):
    text = io.StringIO()
    csv.writer(text).writerows([("n", "v"), *enumerate(values)])
    return footfall.write("in.csv", text.getvalue())


def load(footfall, recipe, *words, status=0):
    """Gives the messages."""
    footfall.write("r.toml", recipe)
    return footfall.run("load", "t", *(words or ["in.csv"]), "--recipe", "r.toml", "--replace", status=status)[1]


def convert(footfall, settings, values):
    """Gives the column as text, and the messages."""
    write_values(footfall, values)
    said = load(footfall, f"[columns]\nv = {{ {settings} }}")
    return [value for (value,) in footfall.sql("select v::varchar from t")], said


MONEY = 'as = "money"'
NUMBER = 'as = "number"'
DATE = 'as = "date"'
CONVERSIONS = [
    (MONEY, {"€2.300": "2300.00", "1.234,50 €": "1234.50", "€ 10 EUR": "10.00", "1.200,- €": "1200.00"}),
    (MONEY, {"$1,200": "1200.00", "-$5.25": "-5.25", "($7)": "-7.00", "$.50": "0.50", "$1,234,567.8": "1234567.80"}),
    (MONEY, {"€2.300": "2300.00", "$1,200": "1200.00", "Rs.500": "500.00", "CHF 1'200": "1200.00"}),
    (MONEY, {"1\u202f234,5\u00a0zł": "1234.50", "9 zł (do negocjacji)": "9.00"}),
    (MONEY, {"€1.459": "1.459", "€0.999": "0.999"}),
    (MONEY, {"9.500": "9500.00", "950": "950.00"}),
    (MONEY, {"€5k": None, "€5-10": None, "from €5": None, "€1.23.4": None, "5 km": None, "€": None, "€3": "3.00"}),
    (MONEY, {"12345678901234567890.12": "12345678901234567890.12", "9" * 45: None}),
    (MONEY + ', thousands = ","', {"9.500": "9.500", "1,50": None}),
    (MONEY + ', currency = "EUR", decimals = 0', {"€5": "5", "$5": None, "€5,50": None}),
    (MONEY + ', currency = { EUR = 1, "$" = 0.9 }', {"€5": "5.000", "$5.55": "4.995"}),
    (NUMBER, {"12,000 km": "12000", "850km": "850", "30000": "30000", "007": "7", "5-10 km": None}),
    (NUMBER, {"1,5 m²": "1.500", "2,250 m²": "2.250"}),
    (NUMBER + ', unit = "km"', {"5 KM": "5", "5 mi": None}),
    (NUMBER + ", unit = { km = 1, mi = 1.609 }", {"5 km": "5.000", "10 mi": "16.090"}),
    (NUMBER + ", min = 1911, max = 2020", {"1901": None, "1911": "1911", "2020": "2020", "2021": None}),
    (DATE, {"03/04/2024": "2024-04-03", "25/04/2024": "2024-04-25", "5 Mar 2024": "2024-03-05", "31/02/2024": None}),
    (DATE, {"4 / 2011": "2011-04-01", "Mar 2011": "2011-03-01", "20240305": "2024-03-05", "4 / 11": None}),
    (DATE + ', order = "mdy", max = 2024-12-31', {"03/04/2024": "2024-03-04", "03/04/2025": None}),
    ('as = "time", format = "%Y|%d|%m %Hh %z"', {"2024|05|03 10h +0200": "2024-03-05 08:00:00+00", "soon": None}),
    ('as = "text"', {"007": "007", "9.500": "9.500"}),
    ('trim = true, case = "title"', {"\u00a0bmw   MOTORRAD ": "Bmw Motorrad", "ΟΔΟΣ": "Οδος", "\u00a0": None}),
    ('case = "upper"', {"škoda": "ŠKODA"}),
    ("lookalikes = true", {"Εnduro": "Enduro", "Hоnda ΚΑΙ Αλλο": "Honda ΚΑΙ Αλλο"}),  # noqa: RUF001
    ('null = ["unknown", 999]', {"Unknown": None, "999": None, "x": "x"}),
    ("null = -1", {"-1": None, "4": "4"}),
    ("""sql = "split_part(v, '|', 2)", as = "money" """, {"a|€2.300": "2300.00", "b": None}),
]


@pytest.mark.parametrize(("settings", "cases"), CONVERSIONS)
def test_conversions(footfall, settings, cases):
    assert convert(footfall, settings, list(cases))[0] == list(cases.values())


@pytest.mark.parametrize(
    ("settings", "values", "advice"),
    [
        (MONEY, ["9.500", "1.250"], 'thousands = "." or thousands = ","'),
        (MONEY, ["€9.500", "€12.50"], "'€12.50'"),
        (NUMBER, ["12,000 km"] * 9 + ["4,5 km"], "'4,5 km'"),
        (NUMBER, ["5 km", "6 km", "7 mi"], 'unit = "km"'),
        (NUMBER, ["500", "12k"], "k = 1000"),
        (DATE, ["03/04/2024"], 'order = "dmy" or order = "mdy"'),
        (DATE, ["13/04/2024", "04/13/2024"], "different places"),
    ],
)
def test_what_is_ambiguous_is_refused(footfall, settings, values, advice):
    write_values(footfall, values)
    said = load(footfall, f"[columns]\nv = {{ {settings} }}", status=1)
    assert "r.toml, line 2: " in said
    assert advice in said


def test_the_last_row_settles_the_mark_and_the_decimals(footfall):
    write_values(footfall, ["1.250"] * 300_000 + ["1.000,125"])
    load(footfall, f"columns.v = {{ {MONEY} }}")
    assert footfall.value("select sum(v) from t") == Decimal("375001000.125")


def test_each_rule_reports(footfall):
    values = ["€2.300", " €5", "POA", "poa", "call 555", "€99.999"]
    _, said = convert(footfall, MONEY + ', null = ["POA"], max = 50000', values)
    assert "v: nulled 2 values meaning null, such as 'POA'" in said
    assert "v: converted 3 values, such as '€2.300' to 2300.00, taking thousands = \".\"" in said
    assert "v: could not read 1 value, now null, such as 'call 555'" in said
    assert "v: nulled 1 value out of range, such as '99999.00'" in said
    assert "'call 555'" in load(footfall, f'columns.v = {{ {MONEY}, null = "POA" }}', "in.csv", "--strict", status=1)
    assert "several currencies" in convert(footfall, MONEY, ["€5", "$5"])[1]


DROPS = """
id = "n"
[columns]
price = { from = "v", as = "money" }
double = { sql = "price * 2" }
[[drop]]
where = "price < 100"
reason = "placeholder"
[[drop]]
where = "double < 1000 or v = 'x'"
reason = "cheap"
"""


def test_dropped_rows_are_rejects_but_no_failure(footfall):
    footfall.write("in.csv", 'n,v,note\n1,€1,"two\nlines"\n\n2,€200,\n3,€2.300,\n4,€2,\n5,,\n')
    said = load(footfall, DROPS, "in.csv", "--strict")
    assert "dropped 2 rows: placeholder" in said
    assert "dropped 1 row: cheap" in said
    assert footfall.sql("from t") == [("3", 2300, 4600), ("5", None, None)]
    rejects = footfall.rows("rejects", "t")
    assert [(row["file"], row["line"], row["reason"]) for row in rejects] == [
        ("in.csv", 2, "placeholder"),
        ("in.csv", 5, "cheap"),
        ("in.csv", 7, "placeholder"),
    ]
    assert json.loads(rejects[1]["text"]) == {"n": "2", "price": 200, "double": 400}


def test_a_table_remembers_its_recipe(footfall):
    write_values(footfall, ["€2.300"])
    load(footfall, DROPS)
    (footfall.folder / "r.toml").unlink()
    footfall.write("more.csv", "n,v\n007,€1\n008,€900\n")
    assert footfall.row("load", "t", "more.csv") == {"table": "t", "rows": 1, "rejected": 1, "files": 1}
    assert footfall.sql("select n, price from t") == [("0", 2300), ("008", 900)]


def test_a_recipe_comes_before_where_for_any_source(footfall):
    text = "who;on;paid\na;25.03.2024 10:00;1.200 €\na;25.03.2024 10:05;5 €\nb;25.03.2024 10:00;7 €\n"
    footfall.write("in.csv", text)
    recipe = 'id = "user"\ntime = "at"\n[columns]\nuser = "who"\nat = { from = "on", as = "time" }\npaid.as = "money"'
    footfall.write("r.toml", recipe)
    for source in ["in.csv", "-"]:
        rows = footfall.rows("sessions", source, "--recipe", "r.toml", "--where", "paid > 6", input=text)
        assert [(row["user"], row["hits"]) for row in rows] == [("a", 1), ("b", 1)]


def test_sql_sees_tables_and_keeps_the_order_of_rows(footfall):
    footfall.run("sql", "select range as k, range * 3 as triple from range(5000)", "--into", "rates")
    write_values(footfall, [(n * 7919) % 5000 for n in range(5000)])
    load(footfall, 'keep_rest = true\ncolumns.x.sql = "(select triple from rates where k = v)"')
    assert footfall.value("select count(*) from t where x = 3 * v and v = n * 7919 % 5000") == 5000


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("\nid = ", "line 2: This is not TOML"),
        ('\n[colums]\nv = "v"', "line 2: There is no key 'colums' here. Did you mean 'columns'?"),
        ('[columns]\n\nx = { form = "v" }', "line 3: There is no key 'form'"),
        ('[columns]\nx = "vv"', "line 2: There is no field 'vv'"),
        ('id = "who"', "line 1: There is no field 'who'"),
        ('[columns]\nv.as = "cash"', "line 2: 'as' is one of"),
        ('[columns]\nv.unit = "km"', "line 2: 'unit' goes with"),
        ("[columns]\nv.min = 1", "line 2: 'min' and 'max' are for numbers"),
        ('[columns]\nv = "v"\nV = "n"', "line 3: Each column needs a name of its own"),
        ('[columns]\nx.sql = "nothing + 1"', "line 2: "),
        ('[columns]\nx.sql = "sum(n)"', "aggregate"),
        ('[columns]\nx.sql = "1); drop table t; --"', "line 2: "),
        ('[[drop]]\nwhere = "n > 1"', "line 1: A rule that drops rows needs"),
        ('[[drop]]\nwhere = "n + 1"\nreason = "r"', "line 2: 'where' takes a condition"),
    ],
)
def test_a_wrong_recipe_names_its_line(footfall, recipe, message):
    write_values(footfall, ["a"])
    assert message in load(footfall, recipe, status=2)


def test_failing_sql_names_its_line_and_stores_nothing(footfall):
    write_values(footfall, ["a"])
    assert "r.toml, line 2: " in load(footfall, '[columns]\nx.sql = "v::int"', status=1)
    assert footfall.rows("tables") == []


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["€2.300", "Ask", "€950"], [2300, None, 950]),
        (["12,000 km", "850 km", "n.a."], [12000, 850, None]),
        (['1,250"', '2,500"'], [1250, 2500]),
        (["4 / 2011", "12 / 1999"], ["2011-04-01", "1999-12-01"]),
        (["03/04/2024", "never"], ["2024-04-03", None]),
        (["Honda", "CBR 600"], None),
        (["007", "012"], None),
        (["12 High Street", "3 Low Road", "9 Mill Lane", "1 The Green"], None),
    ],
)
def test_the_line_that_describe_suggests_works(footfall, values, expected):
    footfall.write("in.jsonl", "".join(json.dumps({'a "b"': {"c": value}}) + "\n" for value in values))
    footfall.run("load", "raw", "in.jsonl")
    line = footfall.row("describe", "raw")["recipe"]
    assert (line is None) == (expected is None)
    for recipe in [line, f"[columns]\n{line}"] if line else []:
        load(footfall, recipe, "in.jsonl")
        assert [value for (value,) in footfall.sql("from t")] == expected


def test_lists_and_fields_that_a_later_load_lacks(footfall):
    footfall.write("a.jsonl", '{"tags": [" ABS ", "-"], "km": "5 km"}\n{"tags": null}\n')
    load(footfall, f'[columns]\ntags = {{ trim = true, case = "lower", null = "-" }}\nkm.{NUMBER}', "a.jsonl")
    footfall.run("load", "t", footfall.write("b.jsonl", '{"tags": ["LED"]}\n'))
    assert footfall.sql("from t") == [(["abs", None], 5), (None, None), (["led"], None)]


def test_dirty_listings(footfall, shared):
    ads = shared / "inputs/listings-dirty/ads"
    recipe = 'id = "ad_id"\n[columns]\nprice = { from = "ad.price", as = "money" }\n'
    recipe += 'mileage = { from = "ad.mileage", as = "number" }\n'
    load(footfall, recipe, ads)
    totals = "select count(*), count(price), sum(price), min(price), count(mileage), sum(mileage) from t"
    assert footfall.sql(totals) == [(8, 7, Decimal("31301.50"), 1, 6, 151600)]
    assert len(footfall.rows("rejects", "t")) == 2

    load(footfall, recipe + '[[drop]]\nwhere = "price < 100"\nreason = "placeholder"', ads)
    dropped = [row for row in footfall.rows("rejects", "t") if row["reason"] == "placeholder"]
    assert [(row["file"][-9:], row["line"]) for row in dropped] == [("0007.json", 1)]


def test_three_decimals_beside_whole_numbers_are_not_taken_for_thousands(footfall):
    footfall.write("in.csv", "i,v\n1,1.125 kg\n2,2 kg\n3,3.375 kg\n")
    footfall.write("r.toml", 'columns.v = { as = "number" }')
    assert "thousands or decimals" in footfall.fails("load", "t", "in.csv", "--recipe", "r.toml")


def test_a_number_that_means_null_matches_at_any_scale(footfall):
    footfall.write("in.csv", "i,v\n1,100\n2,-999\n3,7.5\n4,1\n")
    footfall.write("r.toml", "columns.v = { null = [-999, 1] }")
    footfall.run("load", "t", "in.csv", "--recipe", "r.toml")
    assert footfall.sql("select v from t") == [(100,), (None,), (7.5,), (None,)]
