"""A race is one piece of work that every system does, timed, with a digest of each one's answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bench.lab import Lab, Timing, quoted

PEERS = ["DuckDB", "ClickHouse", "Polars", "MongoDB"]
SYSTEMS = ["Footfall", *PEERS]


@dataclass(frozen=True)
class Entry:
    """One system, made ready for the work."""

    # Takes the number of the run, by which a query varies its parameters.
    run: Callable[[int], Timing]
    # Writes the lab's answer file, untimed, where the runs have not.
    export: Callable[[], object] = lambda: None


@dataclass(frozen=True)
class Target:
    ratio: float | None = None  # The fastest peer's time over ours: at least this.
    seconds: float | None = None
    peak_bytes: int | None = None


@dataclass(frozen=True)
class Answer:
    rows: int
    digest: int


@dataclass(frozen=True)
class Result:
    best: Timing
    answer: Answer


class Race(ABC):
    """A peer takes part if its method is overridden. What a method does before it returns is not timed."""

    work: str
    target = Target()
    # DuckDB expressions that give each column of an answer in one type, whichever system wrote it.
    columns: Sequence[str]

    @abstractmethod
    def footfall(self, lab: Lab) -> Entry: ...

    def duckdb(self, lab: Lab) -> Entry | None:
        return None

    def clickhouse(self, lab: Lab) -> Entry | None:
        return None

    def polars(self, lab: Lab) -> Entry | None:
        return None

    def mongodb(self, lab: Lab) -> Entry | None:
        return None


def read_answer(lab: Lab, columns: Sequence[str]) -> Answer:
    """A sum of row hashes does not depend on the order of the rows."""
    query = f"select count(*), sum(hash({', '.join(columns)})) from read_parquet({quoted(lab.answer)})"
    return Answer(*lab.duckdb_connection.execute(query).fetchall()[0])


def measure(race: Race, system: str, runs: int) -> Result | None:
    with Lab() as lab:
        entry: Entry | None = getattr(race, system.lower())(lab)
        if entry is None:
            return None
        timings = [entry.run(number) for number in range(runs)]
        entry.export()
        best = Timing(min(timing.seconds for timing in timings), max(timing.peak_bytes for timing in timings))
        return Result(best, read_answer(lab, race.columns))
