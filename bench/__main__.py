"""Times Footfall beside its peers and prints a Markdown table. Fails if any two answers differ."""

import argparse
import importlib
import os
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path

from bench import cases, report
from bench.lab import BENCH, FOOTFALL, BenchError, Lab, time_process
from bench.race import SYSTEMS, Race, measure

NAMES = [module.name.replace("_", "-") for module in pkgutil.iter_modules(cases.__path__)]


def parse_options() -> argparse.Namespace:
    systems = [system.lower() for system in SYSTEMS]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(NAMES)} (default: all)")
    parser.add_argument("--scale", type=float, default=1, help="size of the data; the targets are for 1 (default)")
    parser.add_argument("--runs", type=int, default=5, help="take the best of this many runs (default: 5)")
    parser.add_argument("--system", action="append", choices=systems, help="run only this one; may be repeated")
    parser.add_argument("--only", default="", metavar="TEXT", help="run only the rows whose work contains this text")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no benchmark {min(unknown)}; choose from {', '.join(NAMES)}")
    if options.scale <= 0 or options.runs <= 0:
        parser.error("--scale and --runs must be above zero")
    options.systems = [system for system in SYSTEMS if system.lower() in (options.system or systems)]
    return options


def races(options: argparse.Namespace) -> Iterator[Race]:
    for name in options.names or NAMES:
        case = importlib.import_module(f"bench.cases.{name.replace('-', '_')}")
        yield from (race for race in case.races(options.scale) if options.only in race.work)


def start_up_seconds(system: str) -> float:
    with Lab() as lab:
        commands: dict[str, list[str | Path]] = {
            "Footfall": [FOOTFALL, "--help"],
            "DuckDB": [sys.executable, "-c", "import duckdb; duckdb.connect()"],
            "ClickHouse": ["node", BENCH / "clickhouse.js", lab.folder],
            "Polars": [sys.executable, "-c", "import polars"],
        }
        return min(time_process(Path(os.devnull), *commands[system]).seconds for _ in range(3))


def main() -> int:
    options = parse_options()
    print(f"Best of {options.runs} on {len(os.sched_getaffinity(0))} cores, at scale {options.scale:g}.\n")
    print(report.heading(), flush=True)
    status = 0
    for race in races(options):
        results = {system: result for system in options.systems if (result := measure(race, system, options.runs))}
        if not results:
            continue
        print(report.row(race, results), flush=True)
        if not report.agree(results):
            status = 1
            for system, result in results.items():
                print(f"{race.work}: {system} gave {result.answer}", file=sys.stderr)

    embedded = [system for system in options.systems if system != "MongoDB"]
    start_ups = ", ".join(f"{system} {start_up_seconds(system):.3f} s" for system in embedded)
    print(
        "\nThe ratio is the fastest peer's time over Footfall's. Where the work reads a file, Footfall is timed as a "
        "whole process, but a peer only inside its running process, which favours the peer. "
        f"Starting and stopping take: {start_ups}."
    )
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as error:
        sys.exit(f"bench: {error}")
