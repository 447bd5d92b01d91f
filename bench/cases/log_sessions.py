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
        query = self.duckdb_sessions(f"({self.duckdb_trails()})", GAP)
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
