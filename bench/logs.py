"""The generated access logs, and each peer's fastest way to read one.

The peers rely on what is true of these files: every line is well formed and every zone is +0000. They read only the
fields that the work needs, and keep integer clients as integers. Footfall checks every line and assumes nothing.
"""

import gzip
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from bench.lab import DATA, FOOTFALL, quoted, time_process

TIME_FORMAT = "[%d/%b/%Y:%H:%M:%S"


@dataclass(frozen=True)
class Log:
    lines: int
    combined: bool = False  # Its clients are then addresses, not integers.
    gzipped: bool = False

    def __str__(self) -> str:
        return f"{self.lines / 1e6:g}M {self.format} lines{', gzip' if self.gzipped else ''}"

    @property
    def format(self) -> str:
        return "combined" if self.combined else "common"

    def file(self) -> Path:
        """Makes it on first use."""
        path = DATA / f"{self.format}-{self.lines}.log{'.gz' if self.gzipped else ''}"
        if not path.exists():
            partial = path.with_suffix(".partial")
            self._write(partial)
            partial.rename(path)
        return path

    def _write(self, path: Path) -> None:
        if self.gzipped:
            with replace(self, gzipped=False).file().open("rb") as text, gzip.open(path, "wb", 6) as packed:
                shutil.copyfileobj(text, packed)
            return
        shape = f"--lines {self.lines} --clients 200000 --visit-hits 1 --seed 1 --format {self.format}"
        kind = "address" if self.combined else "number"
        time_process(path, FOOTFALL, "generate", "log", *shape.split(), "--client-kind", kind)


def common_log(scale: float) -> Log:
    """The one that the targets are for."""
    return Log(round(14e6 * scale))


def combined_log(scale: float, gzipped: bool = False) -> Log:
    return Log(round(5e6 * scale), combined=True, gzipped=gzipped)


def all_logs(scale: float) -> list[Log]:
    return [common_log(scale), combined_log(scale), combined_log(scale, gzipped=True)]


def duckdb_fields(log: Log) -> str:
    """The log as CSV with spaces, which beats a regular expression."""
    client = "varchar" if log.combined else "integer"
    more = ", referrer: 'varchar', agent: 'varchar'" if log.combined else ""
    return f"""
        read_csv({quoted(log.file())}, delim = ' ', header = false, auto_detect = false, nullstr = '-',
            escape = '', timestampformat = '{TIME_FORMAT}',
            columns = {{client: '{client}', ident: 'varchar', "user": 'varchar', time: 'timestamp', zone: 'varchar',
                request: 'varchar', status: 'smallint', bytes: 'bigint'{more}}})"""


def polars_fields(log: Log) -> pl.LazyFrame:
    text = pl.String()
    schema: dict[str, pl.DataType] = {"client": text if log.combined else pl.UInt32()}
    schema |= dict.fromkeys(["ident", "user", "time", "zone", "request"], text)
    schema |= {"status": pl.UInt16(), "bytes": pl.UInt32()}
    schema |= dict.fromkeys(["referrer", "agent"] if log.combined else [], text)
    fields = pl.scan_csv(log.file(), separator=" ", has_header=False, null_values="-", schema=schema)
    return fields.with_columns(pl.col("time").str.to_datetime(TIME_FORMAT))


def clickhouse_lines(log: Log) -> str:
    """Whole lines, cut with string functions, which beats its CSV reader."""
    return f"file({quoted(log.file())}, LineAsString)"


def clickhouse_client(log: Log, text: str) -> str:
    return text if log.combined else f"toUInt32({text})"


def clickhouse_time(text: str) -> str:
    """LowCardinality has each distinct text parsed only once."""
    time_format = TIME_FORMAT.replace("%M", "%i")
    return f"parseDateTimeOrZero(toLowCardinality({text}), '{time_format}', 'UTC')::DateTime('UTC')"
