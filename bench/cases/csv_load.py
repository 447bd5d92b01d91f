"""CSV files into storage, synced.

Footfall finds the dialect and the types itself, and keeps the id as text. The peers are told both, with the narrowest
types that hold the data: DuckDB and Polars write zstd Parquet and ClickHouse an unsorted MergeTree.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from bench.lab import DATA, Lab, Timing, quoted, timed
from bench.race import Entry, Race, Target


@dataclass(frozen=True)
class Kind:
    """A column's type in each peer."""

    duckdb: str
    clickhouse: str
    polars: pl.DataType


SMALL = Kind("utinyint", "UInt8", pl.UInt8())
INTEGER = Kind("uinteger", "UInt32", pl.UInt32())
MONEY = Kind("decimal(9, 2)", "Decimal(9, 2)", pl.Decimal(9, 2))
DAY = Kind("date", "Date32", pl.Date())
TEXT = Kind("varchar", "String", pl.String())


@dataclass(frozen=True)
class Csv:
    name: str
    rows: int
    # Each column's type, and DuckDB's expression for its value in row i. The id is UserID.
    columns: dict[str, tuple[Kind, str]]

    def file(self) -> Path:
        """Makes it on first use."""
        path = DATA / f"{self.name}-{self.rows}.csv"
        if not path.exists():
            values = ", ".join(f"{value} as {name}" for name, (_, value) in self.columns.items())
            with Lab() as lab:
                lab.duckdb(f"copy (select {values} from range({self.rows}) t(i)) to {quoted(lab.folder / 'new.csv')}")
                (lab.folder / "new.csv").rename(path)
        return path


def pick(limit: int, salt: int | str) -> str:
    """A random number below the limit."""
    return f"(hash(hash(i) // 64 + {salt}) % {limit})::bigint"


def emails(rows: int) -> Csv:
    return Csv(
        "emails",
        rows,
        {
            "EmailID": (INTEGER, "i"),
            "UserID": (INTEGER, pick(rows // 3, 1)),
            "MonthID": (SMALL, f"1 + {pick(3, 2)}"),
            "EmailOpened": (SMALL, pick(2, 3)),
        },
    )


def reviews(rows: int) -> Csv:
    """The bodies are quoted, and some hold quotes and line breaks."""
    word = f"left(md5(({pick(2000, '10 + n')} * {pick(2000, '100 + n')} // 2000)::varchar), 2 + n % 7)"
    ending = f"['.', ', thanks.', ', \"really\".', ',' || chr(10) || 'bye'][1 + {pick(4, 6)}]"
    return Csv(
        "reviews",
        rows,
        {
            "UserID": (TEXT, f"'u' || hex({pick(rows // 10, 1)} * 7919)"),
            "Day": (DAY, f"date '2020-01-01' + {pick(1500, 2)}::int"),
            "City": (TEXT, f"'São ' || left(md5({pick(500, 3)}::varchar), 7)"),
            "Price": (MONEY, f"({pick(100000, 4)} * 0.01)::decimal(9, 2)"),
            "Body": (TEXT, f"array_to_string([{word} for n in range(5 + {pick(50, 5)})], ' ') || {ending}"),
        },
    )


class CsvLoad(Race):
    def __init__(self, csv: Csv, shape: str, target: Target) -> None:
        self.csv = csv
        self.kinds = {name: kind for name, (kind, _) in csv.columns.items()}
        self.work = f"load CSV, {csv.rows / 1e6:g}M rows, {shape}"
        self.target = target
        self.columns = [f"{name}::varchar" for name in self.kinds]

    def footfall(self, lab: Lab) -> Entry:
        def work(_: int) -> Timing:
            shutil.rmtree(lab.store, ignore_errors=True)
            return lab.footfall("load", "t", self.csv.file(), "--id", "UserID")

        return Entry(work, lambda: lab.footfall_to_answer("sql", "select * from t"))

    def duckdb(self, lab: Lab) -> Entry:
        types = ", ".join(f"{name}: '{kind.duckdb}'" for name, kind in self.kinds.items())
        query = f"""from read_csv({quoted(self.csv.file())}, header = true, auto_detect = false, escape = '"',
            columns = {{{types}}})"""
        return Entry(lambda _: Timing(lab.duckdb_to_answer(query).seconds + timed(lab.sync_answer).seconds))

    def clickhouse(self, lab: Lab) -> Entry:
        types = ", ".join(f"{name} {kind.clickhouse}" for name, kind in self.kinds.items())
        statement = f"""
            create table t engine = MergeTree order by tuple()
                settings fsync_after_insert = 1, max_bytes_to_merge_at_max_space_in_pool = 0
            as select * from file({quoted(self.csv.file())}, CSVWithNames, '{types}')"""

        def work(_: int) -> Timing:
            lab.clickhouse("drop table if exists t sync")
            return lab.clickhouse(statement)

        return Entry(work, lambda: lab.clickhouse_to_answer("select * from t"))

    def polars(self, lab: Lab) -> Entry:
        rows = pl.scan_csv(self.csv.file(), schema={name: kind.polars for name, kind in self.kinds.items()})

        def work() -> None:
            rows.sink_parquet(lab.answer, compression_level=1, maintain_order=False)
            lab.sync_answer()

        return Entry(lambda _: timed(work))


def races(scale: float) -> list[Race]:
    return [
        CsvLoad(emails(round(30e6 * scale)), "4 integers", Target(ratio=1)),
        CsvLoad(reviews(round(2e6 * scale)), "mostly text", Target()),
    ]
