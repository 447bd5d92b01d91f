"""Users' Parquet files, through the same load path as any other."""

import gzip
from decimal import Decimal

import pytest

CARS = """
    select 7::int as vin, {'fuel': 'gas', 'size': {'litres': 1.5}} as engine, ['abs'] as extras,
        timestamp_ns '2024-03-05 10:00:01' as seen, 18446744073709551615::ubigint as serial
    union all select 8, null, [], null, 1"""
ROWS = [
    {
        "vin": "7",
        "engine.fuel": "gas",
        "engine.size.litres": Decimal("1.5"),
        "extras": ["abs"],
        "seen": "2024-03-05T10:00:01Z",
        "serial": 2**64 - 1,
    },
    {"vin": "8", "engine.fuel": None, "engine.size.litres": None, "extras": [], "seen": None, "serial": 1},
]


def parquet(footfall, name, query):
    with (footfall.folder / name).open("wb") as file:
        footfall.run("sql", query, "-o", "parquet", stdout=file)
    return (footfall.folder / name).read_bytes()


@pytest.mark.parametrize("source", ["cars.data", "cars.gz", "-"])
def test_structs_are_flattened_and_types_made_canonical(footfall, source):
    content = parquet(footfall, "cars.data", CARS)
    footfall.write("cars.gz", gzip.compress(content))
    footfall.run("load", "t", source, "--id", "vin", input=content if source == "-" else b"")
    assert footfall.rows("sql", "from t") == ROWS


def test_repeats_and_later_loads(footfall):
    content = parquet(footfall, "a.parquet", "select range::int as n from range(1500000)")
    assert footfall.row("load", "t", "a.parquet")["rows"] == 1_500_000
    footfall.write("copy.gz", gzip.compress(content, 1))
    assert footfall.row("load", "t", "copy.gz")["rows"] == 0
    footfall.run("load", "t", footfall.write("more.csv", "n,v\n0.5,x\n"))
    assert footfall.value("select sum(n) from t") == sum(range(1_500_000)) + Decimal("0.5")


def test_as_a_source(footfall):
    parquet(footfall, "hits.parquet", "select 7 as who, 1709632800 + 60 * range as time from range(3)")
    row = footfall.row("sessions", "hits.parquet", "--id", "who", "--time", "time")
    assert (row["who"], row["hits"], row["seconds"]) == ("7", 3, 120)


def test_a_damaged_file_stores_nothing(footfall):
    footfall.write("cut.parquet", parquet(footfall, "cars.parquet", CARS)[:-20])
    assert "cut.parquet" in footfall.fails("load", "t", "cars.parquet", "cut.parquet", "--force")
    assert footfall.rows("tables") == []


def test_nanoseconds_are_not_rounded(footfall):
    footfall.run("sql", "copy (select timestamp_ns '2024-03-05 10:00:01.123456789' as seen) to 'a.parquet'")
    assert "'seen'" in footfall.fails("load", "t", "a.parquet")
