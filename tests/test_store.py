"""The store under real processes: kills, signals, a full disk, several at once, and damaged files."""

import json
import resource
import signal
import time

import pytest
from logs import line, lines, paths


def files(footfall):
    return sorted(path.name for path in (footfall.store / "files").iterdir())


def start_a_long_load(footfall):
    """One that has written to the store and now waits for more input."""
    before = files(footfall)
    process = footfall.start("load", "hits", "-")
    text = lines(100, 20000).encode()
    while files(footfall) == before:
        process.stdin.write(text)
        process.stdin.flush()
        time.sleep(0.01)
    return process


@pytest.fixture
def loaded(footfall):
    footfall.run("load", "hits", footfall.write("first.log", lines(0, 10)))
    return footfall


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_stopped_load_leaves_the_store_as_it_was(loaded, stop):
    before = files(loaded)
    with start_a_long_load(loaded) as process:
        assert loaded.sql("select path from hits") == paths(0, 10)
        process.send_signal(stop)
        assert process.wait(timeout=60) == -stop
    assert loaded.sql("select path from hits") == paths(0, 10)
    if stop == signal.SIGKILL:
        loaded.run("compact")
    assert files(loaded) == before


def test_a_full_disk_leaves_the_store_as_it_was(loaded):
    before = files(loaded)
    loaded.write("big.log", lines(10, 30000))
    limit = (20000, 20000)
    said = loaded.fails("load", "hits", "big.log", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert "Cannot write" in said
    assert files(loaded) == before
    assert loaded.sql("select path from hits") == paths(0, 10)


def test_loads_at_once_all_land_and_readers_see_whole_ones(footfall):
    logs = [footfall.write(f"{n}.log", lines(n * 5000, (n + 1) * 5000)) for n in range(6)]
    footfall.run("load", "hits", logs[0])
    writers = [footfall.start("load", "hits", log) for log in logs[1:]] + [footfall.start("compact") for _ in range(2)]
    while any(writer.poll() is None for writer in writers):
        assert footfall.value("select count(distinct path) from hits") % 5000 == 0
        assert sum(row["hits"] for row in footfall.rows("sessions", "hits")) % 5000 == 0
    said = [writer.communicate()[1] for writer in writers]
    assert [writer.returncode for writer in writers] == [0] * 7, said
    assert sorted(footfall.sql("select path from hits")) == sorted(paths(0, 30000))


def test_first_loads_at_once_both_land(footfall):
    writers = [footfall.start("load", name, footfall.write(f"{name}.log", line(name))) for name in ("a", "b")]
    assert [writer.communicate()[1] for writer in writers] == [b"", b""]
    assert [row["table"] for row in footfall.rows("tables")] == ["a", "b"]


def test_undo_takes_back_one_load(loaded):
    loaded.run("load", "hits", loaded.write("second.log", lines(10, 15) + "junk\n"))
    loaded.run("load", "hits", "second.log")
    assert loaded.row("delete", "hits", "--where", "path in ('/0', '/12')") == {"table": "hits", "rows": 2}
    loaded.run("compact")
    assert loaded.row("undo", "hits") == {"table": "hits", "rows": 9}
    assert loaded.sql("select path from hits") == paths(1, 10)
    assert loaded.rows("rejects", "hits") == []
    assert "already undone" in loaded.fails("undo", "hits")
    assert loaded.row("load", "hits", "second.log")["rows"] == 5


def test_undo_brings_back_a_replaced_table_and_removes_a_new_one(loaded):
    loaded.run("sql", "select 1 as one", "--into", "hits", "--replace")
    loaded.run("sql", "select 1 as one", "--into", "other")
    loaded.run("compact")
    for table in ("hits", "other"):
        loaded.run("undo", table)
    assert [(row["table"], row["rows"]) for row in loaded.rows("tables")] == [("hits", 10)]


def test_drop_and_compact_free_the_space(loaded):
    loaded.run("delete", "hits", "--where", "true")
    loaded.run("compact")
    assert not [name for name in files(loaded) if name.startswith("hits")]
    assert loaded.rows("sessions", "hits") == loaded.rows("sql", "from hits") == []
    loaded.run("load", "hits", "first.log", "--force")
    assert loaded.row("drop", "hits")["rows"] == 10
    assert not [name for name in files(loaded) if name.startswith("hits")]


def test_other_peoples_files_in_the_folder_are_left_alone(loaded):
    notes = loaded.write("footfall-store/files/notes-2024.parquet", "mine")
    loaded.run("drop", "hits")
    assert notes.read_text() == "mine"


def flip_a_byte(footfall, pattern):
    (path,) = footfall.store.glob(pattern)
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    return path.name


@pytest.mark.parametrize("pattern", ["files/*.trails", "files/*.ids"])
def test_check_rebuilds_a_damaged_index(loaded, pattern):
    sessions = loaded.rows("sessions", "hits")
    assert loaded.row("check")["status"] == "ok"
    name = flip_a_byte(loaded, pattern)
    assert name in loaded.fails("sessions", "hits")
    assert loaded.row("check")["status"] == "repaired"
    assert loaded.rows("sessions", "hits") == sessions


@pytest.mark.parametrize("pattern", ["files/*.parquet", "files/*.manifest"])
def test_check_names_a_damaged_file(loaded, pattern):
    name = flip_a_byte(loaded, pattern)
    assert name in loaded.fails("check")
    assert name in loaded.fails("sessions", "hits", "--first", "path")


def test_a_store_that_lost_its_pointer_is_not_taken_for_empty(loaded):
    before = files(loaded)
    (loaded.store / "CURRENT").unlink()
    assert "CURRENT is missing" in loaded.fails("load", "other", "first.log")
    assert files(loaded) == before


def test_a_newer_format_is_refused(loaded):
    (loaded.store / "CURRENT").write_text(json.dumps({"format": 2}))
    assert "newer Footfall" in loaded.fails("tables")


def test_reading_creates_no_store(footfall):
    footfall.run("sessions", footfall.write("a.log", line()), "--where", "bytes > 0")
    for command in (["tables"], ["check"], ["compact"], ["sql", "select 1"]):
        footfall.run(*command)
    footfall.fails("drop", "hits", status=2)
    assert [path.name for path in footfall.folder.iterdir()] == ["a.log"]
