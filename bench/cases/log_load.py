"""An access log into storage, synced.

Footfall also derives is_page, is_bot and referrer_host, and builds its indexes. The peers only store the log's fields:
DuckDB and Polars in zstd Parquet and ClickHouse in an unsorted MergeTree, the faster choice for each.
"""

import shutil

import polars as pl

from bench import logs
from bench.lab import Lab, Timing, timed
from bench.race import Entry, Race, Target


class LogLoad(Race):
    def __init__(self, log: logs.Log) -> None:
        self.log = log
        self.work = f"load, {log}"
        self.target = Target() if log.combined else Target(ratio=2, peak_bytes=10**9)
        self.more = ["referrer", "agent"] if log.combined else []
        texts = ["client", "user", "method", "path", "query", "protocol", *self.more]
        self.columns = [*(f'"{name}"::varchar' for name in texts), "epoch_us(time)", "status::bigint", "bytes::bigint"]

    def footfall(self, lab: Lab) -> Entry:
        def work(_: int) -> Timing:
            shutil.rmtree(lab.store, ignore_errors=True)
            return lab.footfall("load", "hits", self.log.file())

        return Entry(work, lambda: lab.footfall_to_answer("sql", "select * from hits"))

    def duckdb(self, lab: Lab) -> Entry:
        query = f"""
            select client, time, "user", words[1] as method,
                if(contains(words[2], '?'), split_part(words[2], '?', 1), words[2]) as path,
                if(contains(words[2], '?'), substr(words[2], strpos(words[2], '?') + 1), null) as query,
                words[3] as protocol, status, bytes, {", ".join(self.more)}
            from (select *, string_split(request, ' ') as words from {logs.duckdb_fields(self.log)})"""
        return Entry(lambda _: Timing(lab.duckdb_to_answer(query).seconds + timed(lab.sync_answer).seconds))

    def clickhouse(self, lab: Lab) -> Entry:
        more = ", nullIf(quotes[4], '-') as referrer, nullIf(quotes[6], '-') as agent" if self.more else ""
        statement = f"""
            create table hits engine = MergeTree order by tuple()
                settings fsync_after_insert = 1, max_bytes_to_merge_at_max_space_in_pool = 0
            as with splitByChar(' ', line, 10) as words, splitByChar('"', line) as quotes
            select {logs.clickhouse_client(self.log, "words[1]")} as client, {logs.clickhouse_time("words[4]")} as time,
                nullIf(words[3], '-') as user, substring(words[6], 2) as method, cutQueryString(words[7]) as path,
                nullIf(queryString(words[7]), '') as query, left(words[8], -1) as protocol,
                toUInt16(words[9]) as status, toUInt32OrNull(words[10]) as bytes {more}
            from {logs.clickhouse_lines(self.log)}"""

        def work(_: int) -> Timing:
            lab.clickhouse("drop table if exists hits sync")
            return lab.clickhouse(statement)

        export = "select * replace (toDateTime64(time, 0, 'UTC') as time) from hits"
        return Entry(work, lambda: lab.clickhouse_to_answer(export))

    def polars(self, lab: Lab) -> Entry:
        words = pl.col("request").str.split_exact(" ", 2).struct.rename_fields(["method", "target", "protocol"])
        target = pl.col("target").str.splitn("?", 2).struct.rename_fields(["path", "query"])
        hits = logs.polars_fields(self.log).drop("ident", "zone")
        hits = hits.with_columns(words).unnest("request").with_columns(target).unnest("target")

        def work() -> None:
            hits.sink_parquet(lab.answer, compression_level=1, maintain_order=False)
            lab.sync_answer()

        return Entry(lambda _: timed(work))


def races(scale: float) -> list[Race]:
    return [LogLoad(log) for log in logs.all_logs(scale)]
