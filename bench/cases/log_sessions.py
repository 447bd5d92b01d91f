"""A raw access log to its sessions, in a zstd Parquet file."""

from bench.lab import Lab, timed
from bench.logs import all_logs
from bench.race import Entry, Race
from bench.sessions import SessionsRace

GAP = 20 * 60


class LogSessions(SessionsRace):
    def footfall(self, lab: Lab) -> Entry:
        file = self.log.file()
        return Entry(lambda _: lab.footfall_to_answer("sessions", file))

    def duckdb(self, lab: Lab) -> Entry:
        # Keeping only the hits that open a session beats both a running sum and sorted lists.
        query = self.duckdb_sessions(f"""
            with opening as (
                select client, time, lag(time) over trail as before, row_number() over trail as place,
                    count(*) over (partition by client) as total, max(time) over (partition by client) as latest
                from ({self.duckdb_hits()})
                window trail as (partition by client order by time)
                qualify before is null or time - before > {GAP})
            select client, time as first, coalesce(lead(before) over trail, latest) as last,
                coalesce(lead(place) over trail, total + 1) - place as hits
            from opening
            window trail as (partition by client order by time)""")
        return Entry(lambda _: lab.duckdb_to_answer(query))

    def clickhouse(self, lab: Lab) -> Entry:
        query = self.clickhouse_sessions(f"({self.clickhouse_trails()})", GAP)
        return Entry(lambda _: lab.clickhouse_to_answer(query))

    def polars(self, lab: Lab) -> Entry:
        def work() -> None:
            self.polars_sessions(self.polars_trails(), GAP).write_parquet(lab.answer, compression_level=1)

        self.log.file()
        return Entry(lambda _: timed(work))


def races(scale: float) -> list[Race]:
    return [LogSessions("raw log", log, with_id, ratio=5) for log in all_logs(scale) for with_id in (True, False)]
