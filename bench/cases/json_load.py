"""Reddit-shaped JSON into storage, synced.

The peers are told the keys and their types, and only store the rows: DuckDB and Polars in zstd Parquet and ClickHouse
in an unsorted MergeTree. Footfall finds the keys and types, and builds its indexes.
"""

import shutil

import polars as pl

from bench import comments
from bench.lab import Lab, Timing, quoted, timed
from bench.race import Entry, Race, Target


class JsonLoad(Race):
    target = Target(ratio=1.5)

    def __init__(self, count: int) -> None:
        self.count = count
        self.work = f"load, {count / 1e6:g}M Reddit-shaped comments"
        others = (f"{key}::{kind}" for key, kind in comments.KEYS.items() if key != "created_utc")
        self.columns = ["epoch_us(created_utc)", *others]

    def footfall(self, lab: Lab) -> Entry:
        file = comments.file(self.count)

        def work(_: int) -> Timing:
            shutil.rmtree(lab.store, ignore_errors=True)
            return lab.footfall("load", "comments", file)

        return Entry(work, lambda: lab.footfall_to_answer("sql", "select * from comments"))

    def duckdb(self, lab: Lab) -> Entry:
        query = f"""
            select * replace (nullif(author, '[deleted]') as author, to_timestamp(created_utc) as created_utc)
            from read_ndjson({quoted(comments.file(self.count))}, columns = {comments.KEYS})"""
        return Entry(lambda _: Timing(lab.duckdb_to_answer(query).seconds + timed(lab.sync_answer).seconds))

    def clickhouse(self, lab: Lab) -> Entry:
        kinds = {"varchar": "String", "bigint": "Int32", "boolean": "Bool"}
        structure = {key: kinds[kind] for key, kind in comments.KEYS.items()} | {"distinguished": "Nullable(String)"}
        columns = ", ".join(map(" ".join, structure.items()))
        statement = f"""
            create table comments engine = MergeTree order by tuple()
                settings fsync_after_insert = 1, max_bytes_to_merge_at_max_space_in_pool = 0
            as select * replace (nullIf(author, '[deleted]') as author, toDateTime(created_utc) as created_utc)
            from file({quoted(comments.file(self.count))}, JSONEachRow, '{columns}')"""

        def work(_: int) -> Timing:
            lab.clickhouse("drop table if exists comments sync")
            return lab.clickhouse(statement)

        export = "select * replace (toDateTime64(created_utc, 0, 'UTC') as created_utc) from comments"
        return Entry(work, lambda: lab.clickhouse_to_answer(export))

    def polars(self, lab: Lab) -> Entry:
        kinds = {"varchar": pl.String, "bigint": pl.Int64, "boolean": pl.Boolean}
        rows = pl.scan_ndjson(
            comments.file(self.count), schema={key: kinds[kind] for key, kind in comments.KEYS.items()}
        )
        author = pl.when(pl.col("author") != "[deleted]").then("author")
        rows = rows.with_columns(author, pl.from_epoch("created_utc"))

        def work() -> None:
            rows.sink_parquet(lab.answer, compression_level=1, maintain_order=False)
            lab.sync_answer()

        return Entry(lambda _: timed(work))


def races(scale: float) -> list[Race]:
    return [JsonLoad(round(3_000_000 * scale))]
