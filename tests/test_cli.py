"""The command line: help, mistakes, output, and what happens on a terminal."""

import os
import pty
import select
import subprocess
import time

import pytest
from logs import line, lines


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        (["sesions", "hits"], "Did you mean 'sessions'?"),
        (["generate", "lgo"], "Did you mean 'generate log'?"),
        (["sessions", "hist"], "Did you mean 'hits'?"),
        (["sessions", "hits", "--first", "pth"], "Did you mean 'path'?"),
        (["sessions", "hits", "--gpa", "1m"], "Did you mean '--gap'?"),
        (["sessions", "hits", "--where", "statsu = 200"], "status"),
        (["sessions", "hits", "--where", "true) or (true"], "syntax error"),
        (["sessions", "hits", "--where", "true", "--where", "false"], "takes it once"),
        (["sessions", "hits", "--gap", "20"], "20m"),
        (["sessions", "hits", "--gap"], "--gap"),
        (["sessions", "hits", "--client", "forwarded"], "is a table"),
        (["sessions", "hits", "--replace"], "--into"),
        (["sessions", "hits", "--into", "my-visits"], "underscores"),
        (["sessions", "hits", "-o", "jsonll"], "Did you mean 'jsonl'?"),
        (["sessions", "hits", "--memory", "lots"], "8GB"),
        (["sessions"], "needs SOURCE"),
        (["load", "a.log"], "needs FILE"),
        (["delete", "hits"], "needs --where"),
        (["delete", "hits", "--where", ""], "is empty"),
        (["sql", "from hist"], "hits"),
        (["sql", "select", "1"], "quotes"),
    ],
)
def test_a_wrong_call_has_status_2_and_a_hint(footfall, words, hint):
    footfall.run("load", "hits", "-", input=line())
    out, said = footfall.run(*words, status=2)
    assert hint in said
    assert out == ""


def test_a_missing_file_is_a_failure_with_a_hint(footfall):
    footfall.write("access.log", line())
    assert "Did you mean access.log?" in footfall.fails("sessions", "acess.log")


def test_help_is_asked_for_either_way(footfall):
    assert footfall.run("help", "generate", "log") == footfall.run("generate", "log", "--help")
    assert "footfall sessions access.log" in footfall.run("sessions", "-h")[0]
    assert "generate profiles" in footfall.run("--help")[0]
    assert "generate profiles" in footfall.run("generate", "--help")[0]


def test_the_store_is_named_by_option_then_environment(footfall):
    footfall.environment["FOOTFALL_STORE"] = "from environment"
    footfall.run("load", "a", "-", input=line())
    footfall.run("--store", "odd [x]*/year=1", "load", "b", "-", input=line())
    assert footfall.row("tables")["table"] == "a"
    assert footfall.row("sql", "select count(*) as n from b", "--store=odd [x]*/year=1") == {"n": 1}


def test_into_needs_replace_for_a_table_that_exists(footfall):
    footfall.run("sql", "select 1 as n", "--into", "t")
    assert "--replace" in footfall.fails("sql", "select 2 as n", "--into", "T")
    footfall.run("sql", "select n + 2 as n from t", "--into", "t", "--replace")
    assert footfall.value("from t") == 3


def test_output_forms(footfall):
    query = "-- a comment first\nselect '=1+1' as formula, null as nothing, 9007199254740993 as big"
    assert footfall.run("sql", query)[0] == "formula\tnothing\tbig\n=1+1\t\t9007199254740993\n"
    assert footfall.run("sql", "-o", "csv", input=query)[0].splitlines()[1] == "'=1+1,,9007199254740993"
    with (footfall.folder / "out.parquet").open("wb") as out:
        footfall.run("sql", query, "-o", "parquet", stdout=out)
    assert footfall.sql("from 'out.parquet'") == [("=1+1", None, 9007199254740993)]


def test_a_closed_pipe_ends_the_program_quietly(footfall):
    script = "footfall generate log --lines 1000M | head -1"
    done = subprocess.run(script, shell=True, env=footfall.environment, capture_output=True, timeout=60)
    assert (done.stdout.count(b"\n"), done.stderr) == (1, b"")


def test_output_that_cannot_be_written_is_a_failure(footfall):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        assert "standard output" in footfall.fails("sql", "select 1", stdout=full)


class Terminal:
    def __init__(self):
        self.keys, self.device = pty.openpty()

    def type(self, text):
        os.write(self.keys, text.encode())

    def wait_for(self, text, meanwhile=lambda: None):
        seen = b""
        deadline = time.monotonic() + 60
        while text.encode() not in seen:
            assert time.monotonic() < deadline, seen
            meanwhile()
            if select.select([self.keys], [], [], 0.05)[0]:
                seen += os.read(self.keys, 1)
                while text.encode() not in seen and select.select([self.keys], [], [], 0)[0]:
                    seen += os.read(self.keys, 1)


@pytest.fixture
def terminal():
    terminal = Terminal()
    yield terminal
    os.close(terminal.keys)
    os.close(terminal.device)


def test_a_terminal_gets_progress_and_a_table(footfall, terminal):
    text = lines(0, 10000).encode()
    with footfall.start("load", "hits", "-", stdout=terminal.device, stderr=terminal.device) as process:
        terminal.wait_for("Reading", meanwhile=lambda: process.stdin.write(text))
        process.stdin.close()
        terminal.wait_for("--------")


def test_the_prompt_completes_and_remembers(footfall, terminal):
    footfall.run("load", "visitors", "-", input=line("c1", path="/some/page"))
    footfall.environment |= {"XDG_STATE_HOME": str(footfall.folder / "state"), "TERM": "xterm"}
    ends = dict.fromkeys(["stdin", "stdout", "stderr"], terminal.device)
    for keys in ("select path from visito\t;\n", "\x1b[A\n"):
        with footfall.start("sql", **ends) as process:
            try:
                terminal.wait_for("> ")
                terminal.type(keys)
                terminal.wait_for("/some/page")
                terminal.wait_for("> ")
                terminal.type("exit\n")
                assert process.wait(timeout=60) == 0
                terminal.wait_for("exit")
            finally:
                process.kill()
