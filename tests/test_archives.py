"""Archives, lists of files and bzip2."""

import bz2
import gzip
import io
import lzma
import random
import resource
import signal
import struct
import tarfile
import zipfile

import pyarrow as pa
import pytest


def csv(first, last):
    return ("id,name\n" + "".join(f"{n},name {n}\n" for n in range(first, last + 1))).encode()


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(members, **options):
    """A member's content may instead be the type and target of a link."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", **options) as archive:
        for name, content in members.items() if isinstance(members, dict) else members:
            entry = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                (entry.type, entry.linkname), content = content, b""
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def oldest_tar(members):
    """Of one member, with no 'ustar' in its header."""
    data = bytearray(tarred(members, format=tarfile.USTAR_FORMAT))
    data[257:512] = bytes(255)
    data[148:156] = b" " * 8
    data[148:155] = b"%06o\0" % sum(data[:512])
    return bytes(data)


PACKINGS = {
    "zip": zipped,
    "stored zip": lambda members: zipped(members, zipfile.ZIP_STORED),
    "zip.gz": lambda members: gzip.compress(zipped(members)),
    "tar": tarred,
    "gnu tar": lambda members: tarred(members, format=tarfile.GNU_FORMAT),
    "tar.gz": lambda members: gzip.compress(tarred(members)),
    "tar.bz2": lambda members: bz2.compress(tarred(members)),
    "tar.xz": lambda members: lzma.compress(tarred(members)),
    "tar.zst": lambda members: pa.compress(tarred(members), "zstd", asbytes=True),
}
packings = pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
both_kinds = pytest.mark.parametrize("pack", [zipped, tarred])
TWO = {"d/b.csv.gz": gzip.compress(csv(4, 5)), "d/a.csv": csv(1, 3)}


def ids(footfall):
    return [number for (number,) in footfall.sql("select id from t")]


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def pasted(message):
    """The path that a message offers."""
    return message.split("such as just '")[1].split("'")[0]


@packings
def test_an_archive_is_known_by_content_and_read_in_name_order(footfall, pack):
    footfall.write("download.bin", pack(TWO))
    assert footfall.row("load", "t", "download.bin") == {"table": "t", "rows": 5, "rejected": 0, "files": 2}
    assert ids(footfall) == [1, 2, 3, 4, 5]


def test_the_oldest_kind_of_tar_is_known_and_text_is_not_taken_for_one(footfall):
    footfall.write("old.tar", oldest_tar({"a.csv": csv(1, 3)}))
    footfall.write("spice.csv", "id,name\n4," + "x" * 246 + "mustard\n" + "5,y\n" * 100)
    assert footfall.row("load", "t", "old.tar", "spice.csv")["rows"] == 104


@both_kinds
def test_standard_input_may_be_an_archive_and_skips_nothing(footfall, pack):
    for _ in range(2):
        assert footfall.row("load", "t", "-", input=gzip.compress(pack(TWO)))["rows"] == 5


@both_kinds
def test_an_archive_is_a_source(footfall, pack):
    footfall.write("a.x", pack({"1.csv": b"u,t\n7,2024-01-01T10:00:00Z\n", "2.csv": b"u,t\n7,2024-01-01T10:05:00Z\n"}))
    session = footfall.row("sessions", "a.x", "--id", "u", "--time", "t")
    assert (session["hits"], session["seconds"]) == (2, 300)


@both_kinds
def test_a_reject_names_its_member(footfall, pack):
    footfall.write("a.x", pack({"./dir/größe ✓.jsonl": b'{"id":1}\n{"id":2}\n{"id" oops}\n{"id":3}\n'}))
    footfall.run("load", "t", "a.x")
    reject = footfall.row("rejects", "t")
    assert (reject["file"], reject["line"]) == ("a.x/dir/größe ✓.jsonl", 3)


@both_kinds
def test_each_member_has_its_own_encoding(footfall, pack):
    marked = "id,name\n2,ü\n".encode("utf-16")
    footfall.write("a.x", pack({"a.csv": "id,name\n1,é\n".encode("cp1252"), "b.csv": marked}))
    footfall.run("load", "t", "a.x", "--encoding", "cp1252")
    assert footfall.sql("select name from t") == [("é",), ("ü",)]


def test_a_member_may_be_parquet(footfall):
    footfall.write("a.csv", csv(1, 3))
    footfall.run("load", "first", "a.csv")
    parquet, _ = footfall.start("sql", "from first", "-o", "parquet").communicate()
    footfall.write("a.zip", zipped({"a.parquet": parquet}))
    assert footfall.row("load", "t", "a.zip")["rows"] == 3


@both_kinds
def test_members_and_loose_files_repeat_each_other(footfall, pack):
    def added(name, content):
        footfall.write(name, content)
        return footfall.row("load", "t", name)["rows"]

    assert added("a.csv", csv(1, 3)) == 3
    assert added("a.x", pack(TWO)) == 2
    assert added("a.x", pack(TWO)) == 0
    assert added("b.csv", csv(4, 5)) == 0
    assert added("grown.x", pack({"in.zip": zipped({"b.csv": csv(4, 9)})})) == 4
    assert added("earlier.csv", csv(4, 7)) == 0
    assert ids(footfall) == list(range(1, 10))


def test_many_repeated_members_are_summed_up(footfall):
    footfall.write("a.zip", zipped({f"{n}.csv": csv(n, n) for n in range(100)}))
    footfall.run("load", "t", "a.zip")
    _, said = footfall.run("load", "t", "a.zip")
    assert said.count("Skipped") == 21 and "80 more files" in said


def test_archives_in_a_folder_and_in_each_other(footfall):
    footfall.write("in/1.csv", csv(1, 3))
    footfall.write("in/2.zip", zipped({"copy.csv": csv(1, 3), "more.tgz": gzip.compress(tarred({"x.csv": csv(4, 6)}))}))
    footfall.write("in/3.xlsx", zipped({"[Content_Types].xml": "<Types/>"}))
    _, said = footfall.run("load", "t", "in")
    assert ids(footfall) == [1, 2, 3, 4, 5, 6]
    assert "in/2.zip/copy.csv" in said and "in/3.xlsx" in said
    assert footfall.row("load", "u", "in/2.zip/more.tgz/x.csv")["rows"] == 3


def test_archives_nested_without_end_are_refused(footfall):
    content = csv(1, 1)
    for _ in range(6):
        content = zipped({"a": content})
    footfall.write("a.zip", content)
    assert "too many" in footfall.fails("load", "t", "a.zip")


@both_kinds
def test_what_is_not_data_is_skipped_and_named(footfall, pack):
    junk = {"__MACOSX/d/a.csv": csv(8, 8), "d/._a.csv": b"\0\5\26\7", ".git/x.csv": csv(9, 9), "logo.png": b"\x89PNG\0"}
    footfall.write("a.x", pack(TWO | junk))
    _, said = footfall.run("load", "t", "a.x")
    assert ids(footfall) == [1, 2, 3, 4, 5]
    assert all(f"a.x/{name}" in said for name in junk)
    assert footfall.row("load", "u", "a.x/.git/x.csv")["rows"] == 1


def test_names_and_links_never_reach_the_disk(footfall):
    outside = footfall.write("outside.csv", csv(9, 9))
    members = {"../up.csv": csv(1, 1), f"{footfall.folder}/in/full.csv": csv(2, 2)}
    footfall.write("in/a.tar", tarred(members | {"link.csv": (tarfile.SYMTYPE, str(outside))}))
    _, said = footfall.run("load", "t", "in/a.tar")
    assert sorted(ids(footfall)) == [1, 2]
    assert "a.tar/link.csv" in said
    assert names_in(footfall.folder) == ["footfall-store", "in", "outside.csv"]
    assert names_in(footfall.folder / "in") == ["a.tar"]


def test_a_tar_reads_as_it_would_unpack(footfall):
    first = tarred([("a.csv", csv(1, 1)), ("a.csv", csv(2, 2)), ("b.csv", (tarfile.LNKTYPE, "a.csv"))])
    footfall.write("a.tar", first + tarred({"c.csv": csv(3, 3)}))
    assert "later version: a.tar/a.csv" in footfall.run("load", "t", "a.tar", "--force")[1]
    assert ids(footfall) == [2, 2, 3]


@both_kinds
def test_different_tables_are_a_message_whose_advice_works(footfall, pack):
    archive = pack({"x y/a.csv": csv(1, 3), "z/b.csv": b"city\tyear\nRome\t1\n", "z/c.csv": b"city\tyear\nOslo\t2\n"})
    footfall.write("a.x", archive)
    assert footfall.row("load", "t", pasted(footfall.fails("load", "t", "a.x")))["rows"] == 3
    assert (
        footfall.row("load", "u", pasted(footfall.fails("load", "u", "-", input=archive)), input=archive)["rows"] == 3
    )
    assert footfall.row("load", "v", "a.x/z/")["rows"] == 2


def test_picks_keep_their_order_and_a_wrong_one_gets_a_hint(footfall):
    footfall.write("a.zip", zipped(TWO))
    footfall.write("a.csv", csv(1, 1))
    footfall.run("load", "t", "a.zip/d/b.csv.gz", "a.zip/d/a.csv")
    assert ids(footfall) == [4, 5, 1, 2, 3]
    assert "Did you mean a.zip/d/a.csv?" in footfall.fails("load", "t", "a.zip/a.csv")
    assert "neither a folder nor an archive" in footfall.fails("load", "t", "a.csv/b.csv")


@packings
def test_a_cut_archive_loads_nothing(footfall, pack):
    whole = pack({"a.csv": csv(1, 3000), "b.csv": csv(3001, 6000)})
    for size in (len(whole) // 3, len(whole) * 3 // 4, len(whole) - 5):
        footfall.write("cut.x", whole[:size])
        assert "cut.x ends early" in footfall.fails("load", "t", "cut.x")
    assert footfall.rows("tables") == []


def test_a_tar_that_is_cut_between_members_ends_early(footfall):
    footfall.write("cut.tar", tarred({"a.csv": csv(1, 3), "b.csv": csv(4, 5)})[:1024])
    assert "cut.tar ends early" in footfall.fails("load", "t", "cut.tar")


def test_a_cut_zip_is_not_taken_for_a_zip_inside_it(footfall):
    whole = zipped({"a.zip": zipped({"a.csv": csv(1, 3)}), "b.csv": csv(4, 900)}, zipfile.ZIP_STORED)
    footfall.write("cut.zip", whole[:1000])
    assert "cut.zip ends early" in footfall.fails("load", "t", "cut.zip")


def test_a_zip_with_64_bit_offsets(footfall, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 4)
    footfall.write("a.zip", zipped(TWO))
    assert footfall.row("load", "t", "a.zip")["rows"] == 5


def test_damage_names_the_archive(footfall):
    members = {"a.csv": csv(1, 3), "b.csv": csv(4, 5)}
    packed = gzip.compress(tarred(members))
    for name, content, named in [
        ("a.zip", zipped(members, zipfile.ZIP_STORED).replace(b"name 5", b"name 6"), "a.zip/b.csv"),
        ("a.tar", tarred(members).replace(b"b.csv", b"c.csv"), "a.tar"),
        ("a.tgz", packed[:-8] + bytes(4) + packed[-4:], "a.tgz"),
        ("b.zip", zipped({"a.csv.gz": gzip.compress(csv(1, 3))[:-3]}), "b.zip/a.csv.gz"),
    ]:
        footfall.write(name, content)
        assert named in footfall.fails("load", "t", name)
    assert footfall.rows("tables") == []


def test_what_cannot_be_read_says_what_to_do(footfall):
    locked = bytearray(zipped({"a.csv": csv(1, 30)}))
    locked[6] |= 1
    locked[locked.index(b"PK\1\2") + 8] |= 1
    for name, content, advice in [
        ("locked.zip", bytes(locked), "Unpack it with its password"),
        ("book.xlsx", zipped({"xl/workbook.xml": "<workbook/>", "[Content_Types].xml": "<Types/>"}), "as CSV"),
        ("book.ods", zipped({"mimetype": "application/vnd.oasis", "META-INF/manifest.xml": "<m/>"}), "as CSV"),
        ("empty.zip", zipped({}), "has no files"),
        ("junk.zip", zipped({".DS_Store": "x"}), "has no files"),
    ]:
        footfall.write(name, content)
        message = footfall.fails("load", "t", name)
        assert name in message and advice in message


@pytest.fixture(scope="module")
def large_zip():
    """It expands to 40 MB, and its last row changes a column's type, so it is read twice."""
    return zipped({"a.csv": b"id,name\n" + (b"1," + b"x" * 197 + b"\n") * 200_000 + b"2.5,y\n"})


def test_a_member_larger_than_memory_goes_through_a_nameless_file(footfall, large_zip):
    footfall.write("a.zip", large_zip)
    (footfall.folder / "scratch").mkdir()
    footfall.environment["TMPDIR"] = str(footfall.folder / "scratch")
    footfall.run("load", "t", "a.zip", "--memory", "128MB")
    assert footfall.sql("select count(*), sum(id) from t") == [(200_001, 200_002.5)]
    assert names_in(footfall.folder / "scratch") == []


def test_too_little_scratch_space_fails_by_name(footfall, large_zip):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    footfall.write("a.zip", large_zip)
    message = footfall.fails("load", "t", "a.zip", "--memory", "128MB", preexec_fn=limit_files)
    assert "a.zip is too large to unpack" in message and "TMPDIR" in message

    entry = tarfile.TarInfo("a.csv")
    entry.size = 1 << 55
    footfall.write("vast.tar", entry.tobuf(tarfile.GNU_FORMAT) + csv(1, 100))
    assert "Set TMPDIR" in footfall.fails("load", "t", "vast.tar")


def test_a_member_that_understates_its_size_fails(footfall):
    content = csv(1, 300)
    footfall.write("a.zip", zipped({"a.csv": content}).replace(struct.pack("<I", len(content)), struct.pack("<I", 20)))
    assert "a.zip/a.csv" in footfall.fails("load", "t", "a.zip")


def test_the_course_archives(footfall, shared):
    actions = shared / "data/actions/RECORDED_ACTIONS.zip"
    assert footfall.row("load", "emails", pasted(footfall.fails("load", "emails", actions)))["rows"] == 40_148
    assert footfall.row("load", "edits", actions / "RECORDED_ACTIONS/modified_listings.csv")["rows"] == 59_997
    bikes = footfall.row("load", "bikes", shared / "data/bikes/bikes.tar.zst")
    assert bikes == {"table": "bikes", "rows": 29_701, "rejected": 0, "files": 29_701}


def test_a_list_names_files_here_or_beside_it(footfall):
    footfall.write("a.csv", csv(1, 1))
    footfall.write("in/a.csv", csv(9, 9))
    footfall.write("in/sub/b b.csv", csv(2, 2))
    footfall.write("in/sub/c.csv", csv(3, 3))
    footfall.write("in/d.zip", zipped(TWO))
    footfall.write("in/list.txt", "\ufeffa.csv\r\n\r\n  \r\nsub/b b.csv\r\nsub\\c.csv\r\nd.zip/d/b.csv.gz")
    footfall.run("load", "t", "--files-from", "in/list.txt")
    assert ids(footfall) == [1, 2, 3, 4, 5]

    (footfall.folder / "in/list.txt").unlink()
    assert footfall.row("load", "t", "in/a.csv")["files"] == 1


@pytest.mark.parametrize("listed", ["2.csv\n", "2.csv\0"])
def test_a_list_from_standard_input_adds_to_a_source(footfall, listed):
    footfall.write("1.csv", "u,t\n7,2024-01-01T10:00:00Z\n")
    footfall.write("2.csv", "u,t\n7,2024-01-01T10:05:00Z\n")
    sessions = ("sessions", "--files-from", "-", "--id", "u", "--time", "t")
    assert footfall.row(*sessions, input=listed)["hits"] == 1
    assert footfall.row(*sessions, "1.csv", input=listed)["hits"] == 2


def test_a_wrong_list_is_a_message(footfall):
    footfall.write("a.csv", csv(1, 1))
    load = ("load", "t", "--files-from", "-")
    assert "Line 3 of standard input names b.csv" in footfall.fails(*load, input="a.csv\n\nb.csv\n")
    assert "names no files" in footfall.fails(*load, input="\n")
    assert "both" in footfall.fails(*load, "-", status=2)
    assert "leave out the table" in footfall.fails("sessions", "t", "--files-from", "-", status=2)
    assert "needs FILE" in footfall.fails("load", "t", status=2)


def test_the_scraped_list(footfall, shared):
    assert footfall.row("load", "t", "--files-from", shared / "inputs/listings-dirty/ads/files_list.txt")["rows"] == 1


@pytest.mark.parametrize("threads", [1, 4])
def test_bzip2_of_many_blocks_and_streams(footfall, threads):
    noise = random.Random(1)
    text = b"id,name\n" + b"".join(b"%d,x%x\n" % (n, noise.getrandbits(64)) for n in range(150_000))
    packed = bz2.compress(text[:3_000_000], 1) + bz2.compress(text[3_000_000:], 2)
    load = ("load", "t", "a.bz2", "--threads", threads)

    footfall.write("a.bz2", packed[:-3])
    assert "a.bz2 ends early" in footfall.fails(*load)
    footfall.write("a.bz2", packed[:900_000] + bytes([packed[900_000] ^ 4]) + packed[900_001:])
    assert "a.bz2: its bzip2 data is damaged" in footfall.fails(*load)
    footfall.write("a.bz2", packed)
    footfall.run(*load)
    assert footfall.run("sql", "from t", "-o", "csv")[0].replace("\r", "").encode() == text
