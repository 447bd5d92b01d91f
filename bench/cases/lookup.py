"""One client's rows from a stored table of sessions, by SQL, resident. A run is the median over other clients."""

import random
import statistics

from bench.lab import BenchError, Lab, Timing, quoted
from bench.logs import Log, common_log
from bench.race import Entry, Race, Target

CLIENTS_A_RUN = 200


class Lookup(Race):
    columns = ("session_id",)

    def __init__(self, log: Log, seconds: float | None = None) -> None:
        self.target = Target(seconds=seconds)
        self.log = log
        self.work = f"look up one client in the sessions of {log}"

    def footfall(self, lab: Lab) -> Entry:
        lab.footfall("load", "hits", self.log.file())
        lab.footfall("sessions", "hits", "--into", "visits")
        lab.footfall_to_answer("sessions", "hits")
        query = f"select client, count(*) from read_parquet({quoted(lab.answer)}) group by all order by all"
        counts = lab.duckdb_connection.execute(query).fetchall()

        def look_up(client: str, expected: int) -> Timing:
            timing, rows = lab.footfall_resident("sql", f"select * from visits where client = {client}")
            if rows != expected:
                raise BenchError(f"Client {client} has {expected} sessions, but looking it up gave {rows}.")
            return timing

        def work(run: int) -> Timing:
            timings = [look_up(*count) for count in random.Random(run).choices(counts, k=CLIENTS_A_RUN)]
            return Timing(statistics.median(timing.seconds for timing in timings), timings[-1].peak_bytes)

        return Entry(work)


def races(scale: float) -> list[Race]:
    # The target is for a million sessions, which this share of the log has.
    return [Lookup(common_log(scale * 0.4), seconds=0.005), Lookup(common_log(scale))]
