"""Fixtures for the tests of the program, which run build/bin/footfall as a user does."""

import json
import os
import subprocess
from decimal import Decimal
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "bin" / "footfall"


class Footfall:
    """The program, in a folder of its own that also holds its store."""

    def __init__(self, folder):
        self.folder = folder
        self.store = folder / "footfall-store"
        self.environment = {name: value for name, value in os.environ.items() if name != "FOOTFALL_STORE"}
        self.environment["PATH"] = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"

    def start(self, *words, **options):
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.Popen([PROGRAM, *map(str, words)], cwd=self.folder, env=self.environment, **options)

    def run(self, *words, input=b"", status=0, **options):
        """Gives standard output and standard error as text, having checked the exit status."""
        process = self.start(*words, **options)
        out, err = process.communicate(input.encode() if isinstance(input, str) else input, timeout=120)
        out, err = (out or b"").decode(), err.decode()
        assert process.returncode == status, err
        return out, err

    def fails(self, *words, status=1, **options):
        """Gives the message."""
        return self.run(*words, status=status, **options)[1]

    def rows(self, *words, **options):
        """The result as dictionaries. Numbers with a fraction are Decimals, so that comparing them is exact."""
        out, _ = self.run(*words, "-o", "jsonl", **options)
        return [json.loads(line, parse_float=Decimal) for line in out.split("\n") if line]

    def row(self, *words, **options):
        (row,) = self.rows(*words, **options)
        return row

    def sql(self, query):
        """The result as tuples."""
        return [tuple(row.values()) for row in self.rows("sql", query)]

    def value(self, query):
        ((value,),) = self.sql(query)
        return value

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path


@pytest.fixture
def footfall(tmp_path):
    return Footfall(tmp_path)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data (data/) and awkward files (inputs/), which is not part of the repository."""
    folder = Path(os.environ.get("FOOTFALL_TEST_DATA", ROOT.parent / "shared")).resolve()
    if not (folder / "data").is_dir():
        pytest.skip("FOOTFALL_TEST_DATA names no folder of test data")
    return folder
