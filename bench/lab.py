"""The means to run and time each system. Footfall's jobs are timed as whole processes; a peer's, inside its process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from duckdb import DuckDBPyConnection, connect

BENCH = Path(__file__).parent
BUILD = BENCH.parent / "build"
DATA = BUILD / "bench-data"
FOOTFALL = BUILD / "bin/footfall"


class BenchError(Exception):
    """A system failed or gave a wrong answer."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: int = 0


def timed(work: Callable[[], object]) -> Timing:
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    del result  # Freeing it is not part of the work.
    return Timing(seconds)


def time_process(output: Path, *command: str | Path) -> Timing:
    stopwatch: list[str | Path] = [sys.executable, BENCH / "stopwatch.py", output]
    done = subprocess.run([*stopwatch, *command], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        raise BenchError(f"`{' '.join(map(str, command))}` failed: {done.stderr}")
    seconds, peak_bytes = done.stdout.split()
    return Timing(float(seconds), int(peak_bytes))


def quoted(path: Path) -> str:
    """As an SQL string."""
    return "'" + str(path).replace("'", "''") + "'"


class Conversation(subprocess.Popen[str]):
    """A process that answers each line with a line."""

    def __init__(self, *command: str | Path) -> None:
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, line: str) -> str:
        assert self.stdin and self.stdout
        print(line, file=self.stdin, flush=True)
        if answer := self.stdout.readline():
            return answer
        raise BenchError(f"The process ended without answering: {line}")

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024


class Lab(ExitStack):
    """An empty folder and fresh engines, for one system's runs at one piece of work. Engines start on first use."""

    def __init__(self) -> None:
        super().__init__()
        DATA.mkdir(parents=True, exist_ok=True)
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(dir=DATA)))
        self.store = self.folder / "store"
        self.answer = self.folder / "answer.parquet"

    def footfall(self, *arguments: str | Path) -> Timing:
        return time_process(Path(os.devnull), FOOTFALL, "--store", self.store, *arguments)

    def footfall_to_answer(self, *arguments: str | Path) -> Timing:
        return time_process(self.answer, FOOTFALL, "--store", self.store, *arguments, "-o", "parquet")

    def footfall_resident(self, *arguments: str) -> tuple[Timing, int]:
        """Also gives the number of rows in the result."""
        seconds, rows = self._resident.ask("\t".join(["--store", str(self.store), *arguments])).split()
        return Timing(float(seconds), self._resident.peak_bytes()), int(rows)

    def duckdb(self, statement: str) -> Timing:
        connection = self.duckdb_connection
        return timed(lambda: connection.execute(statement))

    def duckdb_to_answer(self, query: str) -> Timing:
        return self.duckdb(f"copy ({query}) to {quoted(self.answer)} (compression zstd, compression_level 1)")

    def clickhouse(self, statement: str) -> Timing:
        reply = json.loads(self._clickhouse.ask(json.dumps(statement)))
        if "error" in reply:
            raise BenchError(reply["error"])
        return Timing(reply["seconds"])

    def clickhouse_to_answer(self, query: str) -> Timing:
        return self.clickhouse(f"insert into function file({quoted(self.answer)}) {query}")

    def sync_answer(self) -> None:
        with self.answer.open("rb") as file:
            os.fsync(file.fileno())

    @cached_property
    def duckdb_connection(self) -> DuckDBPyConnection:
        connection = connect(config={"preserve_insertion_order": False, "autoinstall_known_extensions": False})
        connection.execute("set enable_progress_bar = false")
        self.callback(connection.close)
        return connection

    @cached_property
    def _resident(self) -> Conversation:
        return self.enter_context(Conversation(BUILD / "bin/footfall-resident"))

    @cached_property
    def _clickhouse(self) -> Conversation:
        process = self.enter_context(Conversation("node", BENCH / "clickhouse.js", self.folder / "clickhouse"))
        settings = f"""set max_insert_threads = {len(os.sched_getaffinity(0))}, engine_file_truncate_on_insert = 1,
            output_format_parquet_compression_method = 'zstd', output_format_compression_level = 1"""
        process.ask(json.dumps(settings))
        return process
