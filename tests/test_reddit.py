"""Pushshift's dumps, whose types drift from year to year."""

import json

import pytest


def comment(**fields):
    usual = {
        "id": "c1",
        "author": "a",
        "subreddit": "s",
        "link_id": "t3_x",
        "parent_id": "t3_x",
        "created_utc": 1500000000,
    }
    return json.dumps(usual | fields) + "\n"


def test_drifting_types_are_made_one(footfall, shared):
    assert footfall.row("load", "c", shared / "inputs/reddit-mixed-types/RC_sample.ndjson")["rejected"] == 0
    assert footfall.sql("select created_utc from c") == [(f"2015-01-01T00:00:0{i}Z",) for i in range(1, 7)]
    assert footfall.sql("select sum(score), count(score), count_if(edited) from c") == [(7, 5, 3)]
    assert footfall.sql("select epoch(edited_utc) from c where edited_utc is not null") == [
        (1420074000,),
        (1420075000,),
    ]


def test_parents_and_deleted_authors(footfall, shared):
    footfall.run("load", "c", shared / "inputs/reddit-parents-deleted/RC_sample.ndjson")
    assert footfall.sql("select count(*), count(distinct author) from c") == [(10, 4)]
    assert footfall.value("select list(id) from c where parent_id = link_id") == ["c01", "c04", "c07", "c0a"]
    assert footfall.value("select parent_id from c where id = 'c03'") == "t1_c01"


@pytest.mark.parametrize("name", ["bzip2-multi-stream/RC_sample.bz2", "zstd-long-window/RC_sample.zst"])
def test_compressed_dumps(footfall, shared, name):
    assert footfall.row("load", "c", shared / "inputs" / name)["rejected"] == 0
    query = "select count(*), count(distinct author), sum(score), list(distinct body) from c"
    assert footfall.sql(query) == [(900, 9, 405450, ["καλημέρα 🙂"])]


def test_the_first_months_of_reddit(footfall, shared):
    assert footfall.row("load", "c", shared / "data/reddit") == {"table": "c", "rows": 27695, "rejected": 0, "files": 4}
    query = "select count(distinct subreddit), count(distinct author), count_if(author is null) from c"
    assert footfall.sql(query) == [(21, 3204, 7464)]
    narrow = ["--where", "subreddit = 'programming' and created_utc >= '2006-03-01'", "--columns", "link_id"]
    footfall.run("load", "p", shared / "data/reddit", *narrow)
    assert footfall.sql("select count(*), count(distinct author), count(distinct link_id) from p") == [(1068, 344, 216)]
    assert list(footfall.rows("sql", "from p")[0]) == ["author", "created_utc", "link_id"]


def test_years_join_one_table(footfall):
    old = comment(created_utc="1200000000", score="5", edited=True, id=123, author=77, distinguished=None)
    new = comment(created_utc=1.7e9, score=6.0, edited=1700000100.5, distinguished="moderator", gildings={"gid_1": 1})
    for name, content in {"old.json": old, "new.json": new, "older.json": old.replace("123", "124")}.items():
        footfall.run("load", "c", footfall.write(name, content))
    assert footfall.sql("select id, author, year(created_utc), score, edited, edited_utc, gildings.gid_1 from c") == [
        ("123", "77", 2008, 5, True, None, None),
        ("c1", "a", 2023, 6, True, "2023-11-14T22:15:00.500Z", 1),
        ("124", "77", 2008, 5, True, None, None),
    ]


def test_numbers_with_exponents(footfall):
    line = comment(created_utc="C", edited="E", score="S").replace('"C"', "1.5e9").replace('"E"', "1.6E+9")
    footfall.run("load", "c", footfall.write("RC.json", line.replace('"S"', "1e1")))
    assert footfall.sql("select epoch(created_utc), epoch(edited_utc), score from c") == [(1.5e9, 1.6e9, 10)]


def test_submissions(footfall):
    post = {"author": "[deleted]", "subreddit": "s", "created_utc": "1500000000", "title": 1984}
    footfall.run("load", "s", footfall.write("RS.json", json.dumps(post | {"media_metadata": {"x1": {"e": "Image"}}})))
    assert footfall.sql("select author, title, media_metadata from s") == [(None, "1984", '{"x1":{"e":"Image"}}')]


def test_late_keys_and_first_values_are_kept(footfall):
    early = comment(distinguished=None, edited=False) * 30_000
    late = comment(subreddit="t", distinguished="admin", edited=1500000009, rare=[1])
    footfall.write("RC.json", early + late + early)
    for options in ([], ["--where", "subreddit = 't'"]):
        footfall.run("load", "c", "RC.json", "--replace", *options)
        assert footfall.sql("select distinguished, second(edited_utc), rare from c where edited") == [("admin", 9, [1])]


def test_a_comment_without_a_readable_time_is_rejected(footfall):
    footfall.run("load", "c", footfall.write("RC.json", comment() * 2 + comment(created_utc="soon")))
    assert footfall.row("rejects", "c")["reason"] == "created_utc is not a time"
