"""The sessions of a stored log, resident, with another gap at each run.

Each peer starts from its best layout: in memory, with every client's times already together and in order.
"""

from bench.lab import Lab, Timing, timed
from bench.logs import combined_log, common_log
from bench.race import Entry, Race
from bench.sessions import SessionsRace


def gap(run: int) -> int:
    return (20 + run) * 60


class StoredSessions(SessionsRace):
    def footfall(self, lab: Lab) -> Entry:
        def command(run: int) -> list[str]:
            return ["sessions", "hits", "--gap", f"{gap(run)}s"]

        lab.footfall("load", "hits", self.log.file())
        return Entry(lambda run: lab.footfall_resident(*command(run))[0], lambda: lab.footfall_to_answer(*command(0)))

    def duckdb(self, lab: Lab) -> Entry:
        def query(run: int) -> str:
            return self.duckdb_sessions(f"""
                with cut as (
                    select client, times,
                        list_filter(range(1, len(times) + 1), lambda i: i = 1 or times[i] - times[i - 1] > {gap(run)})
                            as opens,
                        list_append(list_transform(opens[2:], lambda i: i - 1), len(times)) as closes
                    from trails)
                select client, unnest(list_select(times, opens)) as first, unnest(list_select(times, closes)) as last,
                    unnest(closes) - unnest(opens) + 1 as hits
                from cut""")

        def work(run: int) -> Timing:
            lab.duckdb("drop table if exists result")
            return lab.duckdb(f"create temp table result as {query(run)}")

        # A row group is the work of one thread, and a default one would hold most of the clients.
        lab.duckdb("attach ':memory:' as stored (row_group_size 4096); use stored")
        trails = f"select client, list_sort(list(time)) as times from ({self.duckdb_hits()}) group by client"
        lab.duckdb(f"create table trails as {trails}")
        return Entry(work, lambda: lab.duckdb_to_answer(query(0)))

    def clickhouse(self, lab: Lab) -> Entry:
        # Small blocks stay in the cache and are shared evenly among the threads.
        lab.clickhouse("set min_insert_block_size_rows = 1000")
        lab.clickhouse(f"create table trails engine = Memory as {self.clickhouse_trails()}")
        return Entry(
            lambda run: lab.clickhouse(f"{self.clickhouse_sessions('trails', gap(run))} format Null"),
            lambda: lab.clickhouse_to_answer(self.clickhouse_sessions("trails", gap(0))),
        )

    def polars(self, lab: Lab) -> Entry:
        trails = self.polars_trails().rechunk()
        return Entry(
            lambda run: timed(lambda: self.polars_sessions(trails, gap(run))),
            lambda: self.polars_sessions(trails, gap(0)).write_parquet(lab.answer),
        )


def races(scale: float) -> list[Race]:
    logs = [common_log(scale), combined_log(scale)]
    return [StoredSessions("stored log", log, with_id, ratio=3) for log in logs for with_id in (True, False)]
