"""The load path: compression, rejects, repeats and options."""

import bz2
import gzip
import lzma
import os
import subprocess

import pytest
from logs import line, lines, paths


def zstd(data):
    return subprocess.run(["zstd", "--long=31", "-c"], input=data, capture_output=True, check=True).stdout


COMPRESSORS = {"gzip": gzip.compress, "bzip2": bz2.compress, "xz": lzma.compress, "zstd": zstd}


def loaded_paths(footfall):
    return footfall.sql("select path from hits")


@pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)
def test_compression_is_known_by_content_and_may_have_many_members(footfall, compress):
    text = lines(0, 20000).encode()
    footfall.write("misnamed.log", compress(text[:1001]) + compress(b"") + compress(text[1001:]))
    footfall.run("load", "hits", "misnamed.log")
    assert loaded_paths(footfall) == paths(0, 20000)


@pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)
@pytest.mark.parametrize("kept", [20, -2000, -1])
def test_a_file_that_ends_early_fails_the_load_by_name(footfall, compress, kept):
    footfall.write("good.log", lines(0, 5))
    footfall.write("cut.log.z", compress(lines(5, 20000).encode())[:kept])
    assert "cut.log.z ends early" in footfall.fails("load", "hits", "good.log", "cut.log.z")
    assert footfall.rows("tables") == []


@pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)
def test_damage_inside_a_compressed_file_fails_the_load(footfall, compress):
    packed = bytearray(compress(lines(0, 20000).encode()))
    packed[len(packed) // 2] ^= 0x10
    footfall.write("bad.z", bytes(packed))
    assert "bad.z" in footfall.fails("load", "hits", "bad.z")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_names_the_encoding(footfall, encoding):
    footfall.write("a.log", "".join(line(path=f"/é🙂{n}") for n in range(3000)).encode(encoding))
    footfall.run("load", "hits", "a.log")
    assert footfall.sql("select client, path from hits") == [("192.0.2.1", f"/é🙂{n}") for n in range(3000)]


def test_standard_input_skips_nothing_but_is_remembered(footfall):
    for _ in range(2):
        assert footfall.row("load", "hits", "-", input=gzip.compress(lines(0, 9).encode()))["rows"] == 9
    assert footfall.row("load", "hits", footfall.write("a.log", lines(0, 10)))["rows"] == 1


def test_a_named_pipe_is_read_once(footfall):
    os.mkfifo(footfall.folder / "pipe.log")
    process = footfall.start("load", "hits", "pipe.log")
    footfall.write("pipe.log", lines(0, 3000))
    assert process.communicate()[0].endswith(b"hits\t3000\t0\t1\n")


def test_a_folder_skips_what_is_no_log_and_says_so(footfall):
    footfall.write("logs/deep/a.log", lines(0, 3))
    footfall.write("logs/error.log", "2024/03/05 12:00:06 [warn] 7#7: something\n")
    footfall.write("logs/.hidden/b.log", lines(3, 6))
    _, said = footfall.run("load", "hits", "logs")
    assert "error.log" in said
    assert loaded_paths(footfall) == paths(0, 3)


def test_rejects_have_file_line_reason_and_text(footfall):
    footfall.write("a.log", lines(0, 30000).encode() + b"\nnot a \xff hit\n" + lines(30000, 30002).encode())
    out, said = footfall.run("load", "hits", "a.log")
    assert out.endswith("hits\t30002\t1\t1\n")
    assert "Rejected 1 line" in said
    reject = footfall.row("rejects", "hits")
    assert (reject["file"], reject["line"], reject["text"]) == ("a.log", 30002, "not a \\xFF hit")
    assert reject["reason"] in said


def test_strict_or_too_many_rejects_fail_the_load(footfall):
    footfall.write("half.log", line() + "junk\n")
    footfall.write("most.log", line() + "junk\nmore junk\n")
    assert "half.log, line 2" in footfall.fails("load", "hits", "half.log", "--strict")
    assert "most.log, line 2" in footfall.fails("load", "hits", "most.log")
    assert footfall.rows("tables") == []
    assert footfall.row("load", "hits", "half.log")["rejected"] == 1


def test_a_line_past_the_limit_is_refused(footfall):
    footfall.write("long.log.gz", gzip.compress(line().encode() + b"x" * (65 << 20), 1))
    assert "more than 64 MB" in footfall.fails("load", "hits", "long.log.gz")


def test_a_renamed_and_compressed_file_adds_only_what_it_gained(footfall):
    footfall.run("load", "hits", footfall.write("access.log", lines(0, 20000)))
    footfall.write("access.log.1.gz", gzip.compress((lines(0, 20002) + "junk\n").encode()))
    footfall.write("access.log", lines(20002, 20005))
    assert footfall.row("load", "hits", "access.log.1.gz", "access.log")["rows"] == 5
    assert footfall.row("rejects", "hits")["line"] == 20003
    out, said = footfall.run("load", "hits", "access.log.1.gz", "access.log")
    assert out.endswith("hits\t0\t0\t0\n")
    assert "Skipped access.log.1.gz" in said
    assert loaded_paths(footfall) == paths(0, 20005)
    assert footfall.row("load", "hits", "access.log", "--force")["rows"] == 3


@pytest.mark.parametrize("shared_lines", [1, 2, 3000])
@pytest.mark.parametrize("own_lines", [1, 5, 9])
def test_a_file_that_only_begins_alike_is_no_repeat(footfall, shared_lines, own_lines):
    footfall.run("load", "hits", footfall.write("a.log", lines(0, shared_lines) + lines(5000, 5005)))
    other = footfall.write("b.log", lines(0, shared_lines) + lines(6000, 6000 + own_lines))
    assert footfall.row("load", "hits", other)["rows"] == shared_lines + own_lines


@pytest.mark.parametrize("names", [("whole.log", "start.log", "twin.gz"), ("twin.gz", "start.log", "whole.log")])
@pytest.mark.parametrize("together", [True, False])
def test_copies_count_once_in_any_order(footfall, names, together):
    footfall.write("whole.log", lines(0, 3000))
    footfall.write("start.log", lines(0, 2000)[:-5])
    footfall.write("twin.gz", gzip.compress(lines(0, 3000).encode()))
    for files in [names] if together else zip(names):
        footfall.run("load", "hits", *files)
    assert loaded_paths(footfall) == paths(0, 3000)
    assert footfall.rows("sessions", *names) == footfall.rows("sessions", "hits")


def test_a_file_caught_at_any_byte_ends_up_whole(footfall):
    text = lines(0, 4)
    for size in [*range(len(lines(0, 2)) + 3, len(text), 11), len(text) - 1, len(text)]:
        footfall.write("access.log", text[:size])
        footfall.run("load", "hits", "access.log")
    assert footfall.sql("select path, bytes from hits") == [(f"/{n}", 100) for n in range(4)]
    assert footfall.rows("rejects", "hits") == []


def test_a_table_remembers_its_options(footfall):
    footfall.write("a.log", line(path="/a") + line(path="/a.png") + line(path="/x", size=1))
    footfall.write("b.log", line(path="/b.css") + line(path="/b") + line(path="/y", size=1))
    first = footfall.row("load", "hits", "a.log", "--humans", "--where", "bytes > 1", "--columns", "PATH")
    assert (first["rows"], first["rejected"]) == (1, 0)
    assert "--humans" in footfall.run("load", "hits", "b.log")[1]
    assert footfall.sql("from hits") == [("192.0.2.1", "2024-03-05T10:00:00Z", path) for path in ("/a", "/b")]
    assert footfall.row("load", "hits", "b.log", "--replace")["rows"] == 3


def test_a_later_load_may_add_columns(footfall):
    footfall.run("load", "hits", footfall.write("a.log", line()))
    footfall.write("b.log", "0.25 " + line("b"))
    layout = '$request_time $remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent'
    footfall.run("load", "hits", "b.log", "--log-format", layout)
    assert footfall.sql("select client, request_time from hits") == [("192.0.2.1", None), ("b", 0.25)]
    sessions = footfall.rows("sessions", "hits", "--first", "request_time")
    assert [row["first_request_time"] for row in sessions] == [None, 0.25]


def test_another_id_needs_another_table(footfall):
    footfall.run("load", "hits", footfall.write("a.log", line()))
    assert "--replace" in footfall.fails("load", "hits", footfall.write("b.log", line("b")), "--id", "user", status=2)


def test_another_condition_for_loaded_files_is_refused_rather_than_skipped(footfall):
    footfall.write("a.log", line(size=1) + line(size=2))
    footfall.run("load", "hits", "a.log", "--where", "bytes = 1")
    assert "--force" in footfall.fails("load", "hits", "a.log", "--where", "bytes = 2")
    footfall.run("load", "hits", "a.log", "--where", "bytes = 2", "--force")
    assert footfall.sql("select bytes from hits") == [(1,), (2,)]


def test_a_live_log_may_gain_mostly_junk_but_not_a_new_layout(footfall):
    for text in (lines(0, 500), lines(0, 500) + "junk\n" * 2 + lines(500, 501)):
        footfall.run("load", "hits", footfall.write("a.log", text))
    footfall.write("a.log", text + "junk\n" * 200)
    assert "more than half" in footfall.fails("load", "hits", "a.log")


def test_a_log_that_was_just_rotated_may_hold_half_a_line(footfall):
    for text in (lines(0, 3), lines(3, 4)[:20], lines(3, 5)):
        footfall.run("load", "hits", footfall.write("a.log", text))
    assert loaded_paths(footfall) == paths(0, 5)
    assert footfall.rows("rejects", "hits") == []


def test_an_earlier_copy_is_known_after_its_original_was_rotated(footfall):
    footfall.run("load", "hits", footfall.write("access.log", lines(0, 20)))
    footfall.write("access.log.2.gz", gzip.compress(lines(0, 21).encode()))
    footfall.write("access.log", lines(21, 50))
    assert footfall.row("load", "hits", footfall.write("copy.log", lines(0, 10)))["rows"] == 0


ERROR_LOGS = [
    '2024/03/05 10:00:0{} [error] 12#12: *1 open() "/x" failed, client: 192.0.2.1, server: a, request: "GET /x"\n',
    "[Tue Mar 05 10:00:0{}.123 2024] [core:error] [pid 7] [client 192.0.2.1:5] AH00126: Invalid URI, referer: /a\n",
]


@pytest.mark.parametrize("error", ERROR_LOGS)
def test_error_logs_beside_an_access_log_are_never_a_table(footfall, error):
    footfall.write("logs/access.log", lines(0, 9))
    for n in range(3):
        footfall.write(f"logs/error.log.{n}", "".join(error.format(n + 3 * i) for i in range(3)))
    assert "error.log.0" in footfall.run("load", "hits", "logs", "--strict")[1]
    assert loaded_paths(footfall) == paths(0, 9)
    loaded = footfall.row("load", "named", "logs/access.log", "logs/error.log.0")
    assert (loaded["rows"], loaded["rejected"]) == (9, 3)


def test_a_log_and_a_table_are_not_loaded_together(footfall):
    footfall.write("a.log", lines(0, 9))
    footfall.write("b.csv", "name,age\nann,30\n")
    assert "not one table" in footfall.fails("load", "hits", "a.log", "b.csv")


def test_an_access_log_of_an_unknown_layout_in_a_folder_is_rejected_line_by_line(footfall):
    footfall.write("logs/access.log", lines(0, 9))
    footfall.write("logs/odd.log", '[05/Mar/2024:10:00:01 +0000] 192.0.2.1 TLSv1.3 AES "GET / HTTP/1.1" 5\n' * 2)
    assert "odd.log, line 1" in footfall.fails("load", "hits", "logs", "--strict")
    assert footfall.row("load", "hits", "logs")["rejected"] == 2


def test_a_folder_includes_linked_folders_once(footfall):
    footfall.write("logs/a.log", lines(0, 3))
    footfall.write("elsewhere/b.log", lines(3, 6))
    (footfall.folder / "logs/linked").symlink_to("../elsewhere")
    (footfall.folder / "logs/loop").symlink_to(".")
    footfall.run("load", "hits", "logs", "--force")
    assert loaded_paths(footfall) == paths(0, 6)


def test_an_empty_file_neither_shapes_a_table_nor_fails_a_load(footfall):
    footfall.write("empty.csv", "")
    footfall.write("some.csv", "name,status\nann,new\n")
    for name in ("empty.csv", "some.csv", "empty.csv"):
        footfall.run("load", "people", name)
    assert footfall.rows("sql", "from people") == [{"name": "ann", "status": "new"}]


def test_json_files_of_unlike_records_in_a_folder_are_not_one_table(footfall):
    footfall.write("dump/users.json", '{"id":1,"name":"a"}\n{"id":2,"name":"b"}\n')
    footfall.write("dump/more_users.json", '{"id":3,"age":5}\n{"id":4}\n')
    assert footfall.row("load", "users", "dump")["rows"] == 4
    footfall.write("dump/orders.json", '{"sku":3,"amount":5}\n{"sku":4,"amount":5}\n')
    assert "not one table" in footfall.fails("load", "all_of_it", "dump")
