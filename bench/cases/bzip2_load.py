"""A bzip2 access log into storage, synced.

None of the peers, as built for this benchmark, reads bzip2, so DuckDB reads it through a pipe from `bzip2 -dc`, which
runs beside it. The row also says how many cores Footfall keeps busy, and how long `bzip2 -dc` takes alone.
"""

import bz2
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bench import logs
from bench.cases.log_load import LogLoad
from bench.lab import Lab, Timing, time_process
from bench.race import Entry, Race


class Bzip2Log(logs.Log):
    def __str__(self) -> str:
        return f"{super().__str__()}, bzip2"

    def file(self) -> Path:
        """One stream of 900 KB blocks, as the bzip2 program writes it."""
        plain = super().file()
        path = plain.with_suffix(".log.bz2")
        if not path.exists():
            partial = path.with_suffix(".partial")
            with plain.open("rb") as text, bz2.open(partial, "wb") as packed:
                shutil.copyfileobj(text, packed)
            partial.rename(path)
        return path


@dataclass(frozen=True, kw_only=True)
class PipedLog(logs.Log):
    pipe: Path

    def file(self) -> Path:
        return self.pipe


def processor_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


class Bzip2Load(Race):
    def __init__(self, log: Bzip2Log) -> None:
        self.load = LogLoad(log)
        self.work = self.load.work
        self.columns = self.load.columns

    def footfall(self, lab: Lab) -> Entry:
        entry = self.load.footfall(lab)
        serial = time_process(Path(os.devnull), "bzip2", "-dc", self.load.log.file())
        cores: list[float] = []

        def work(number: int) -> Timing:
            before = processor_seconds()
            timing = entry.run(number)
            cores.append((processor_seconds() - before) / timing.seconds)
            self.work = f"{self.load.work} ({max(cores):.1f} cores busy; `bzip2 -dc` takes {serial.seconds:#.3g} s)"
            return timing

        return Entry(work, entry.export)

    def duckdb(self, lab: Lab) -> Entry:
        pipe = lab.folder / "log"
        os.mkfifo(pipe)
        entry = LogLoad(PipedLog(self.load.log.lines, pipe=pipe)).duckdb(lab)

        def work(number: int) -> Timing:
            feeder = subprocess.Popen(["sh", "-c", 'exec bzip2 -dc "$0" > "$1"', self.load.log.file(), pipe])
            try:
                return entry.run(number)
            finally:
                feeder.kill()
                feeder.wait()

        return Entry(work)


def races(scale: float) -> list[Race]:
    return [Bzip2Load(Bzip2Log(round(2_400_000 * scale)))]
