"""The real logs and the awkward ones of the test data give their known answers."""

import shutil

import pytest


def load(footfall, shared, name, *options):
    loaded = footfall.row("load", "hits", shared / "inputs" / name, *options)
    return loaded["rows"], loaded["rejected"]


def column(footfall, name):
    return [value for (value,) in footfall.sql(f"select {name} from hits")]


def test_apache_combined(footfall, shared):
    log = shared / "data/weblogs/apache_combined.log"
    assert footfall.row("load", "hits", log) == {"table": "hits", "rows": 10000, "rejected": 0, "files": 1}
    assert footfall.sql("select count(distinct client), sum(bytes) from hits") == [(1753, 2747282740)]
    sessions = footfall.rows("sessions", "hits")
    assert len(sessions) == 3052
    assert footfall.rows("sessions", log) == sessions


@pytest.mark.parametrize("name", ["test_log.gz", "test_log.txt"])
def test_world_cup(footfall, shared, name):
    footfall.run("load", "hits", shared / "data/weblogs/worldcup" / name)
    assert footfall.sql("select count(*), sum(bytes), count(distinct client) from hits") == [(1000, 5410216, 140)]
    assert len(footfall.rows("sessions", "hits")) == 141


def test_world_cup_binary_and_text_agree(footfall, shared):
    footfall.run("load", "packed", shared / "data/weblogs/worldcup/test_log.gz")
    footfall.run("load", "plain", shared / "data/weblogs/worldcup/test_log.txt")
    assert footfall.sql("select * exclude (object, server) from packed") == footfall.sql("from plain")


def test_cut_last_line(footfall, shared):
    for step in ("step1", "step2"):
        shutil.copy(shared / "inputs/log-cut-last-line" / step / "access.log", footfall.folder / f"{step}.log")
        footfall.run("load", "hits", f"{step}.log")
    assert footfall.sql("select count(*), sum(bytes), count_if(bytes = 51) from hits") == [(7, 51834, 0)]


@pytest.mark.parametrize("name", ["no-final-newline.log", "copytruncate.log"])
def test_odd_ends(footfall, shared, name):
    assert load(footfall, shared, f"log-cut-last-line/{name}") == (3, 0)


def test_dashes_and_extra_fields(footfall, shared):
    assert load(footfall, shared, "log-dash-extra/access.log") == (9, 1)
    assert footfall.row("rejects", "hits")["line"] == 11
    assert footfall.value("select sum(bytes) from hits") == 5000000310
    rows = footfall.rows("sql", "from hits")
    assert [(row["method"], row["path"], row["status"]) for row in rows[:2]] == [(None, None, 408), (None, None, 400)]
    assert [rows[3]["path"], rows[4]["path"]] == ["/old", "/my file.pdf"]
    assert len(f"{rows[7]['path']}?{rows[7]['query']}") == 7005
    assert rows[5]["agent"] == rows[8]["agent"] == "ExampleBrowser/1.0"


def test_leading_forwarded_list(footfall, shared):
    assert load(footfall, shared, "log-forwarded-for/leading.log", "--client", "forwarded") == (5, 0)
    assert column(footfall, "client") == ["203.0.113.5", "203.0.113.5", "2001:db8::5", "203.0.113.9", None]
    assert column(footfall, "vhost") == [None] * 5


def test_trailing_forwarded_list(footfall, shared):
    assert load(footfall, shared, "log-forwarded-for/trailing.log") == (4, 0)
    assert column(footfall, "client") == ["192.0.2.1"] * 4
    load(footfall, shared, "log-forwarded-for/trailing.log", "--client", "forwarded", "--replace")
    assert column(footfall, "client") == ["203.0.113.5", "203.0.113.6", "203.0.113.6", "192.0.2.1"]


def test_quotes_and_users(footfall, shared):
    assert load(footfall, shared, "log-quotes-users/access.log") == (8, 0)
    rows = footfall.rows("sql", "from hits")
    assert sum(row["bytes"] for row in rows) == 255
    assert {rows[i]["agent"] for i in (0, 1, 7)} == {'Slate 8" Reader/2.0'}
    assert (rows[2]["path"], rows[2]["query"], rows[3]["referrer"]) == ("/find", 'q="red"', "C:\\saved\\")
    assert [row["user"] for row in rows if row["user"] is not None] == ["Test User Two", "tester@example.com"]
    assert rows[5]["status"] == 401


def test_rotation(footfall, shared):
    totals = []
    for step in ("step1", "step2", "step2"):
        assert load(footfall, shared, f"log-rotated-reimport/{step}")[1] == 0
        totals.append(footfall.value("select count(*) from hits"))
    assert totals == [6, 17, 17]
    counts = "count_if(path = '/p3'), count_if(path = '/p7'), count_if(path like '/o%')"
    assert footfall.sql(f"select {counts} from hits") == [(2, 1, 3)]


def test_vhosts_and_address_spellings(footfall, shared):
    assert load(footfall, shared, "log-vhost-ipv6/access.log") == (8, 0)
    assert column(footfall, "vhost") == ["shop.example.com"] * 4 + ["blog.example.org"] * 4
    others = ["2001:db8:0:1::443", "crawler-3.example.net", "2001:db8::8", "198.51.100.4"]
    assert column(footfall, "client") == ["2001:db8::7"] * 2 + ["192.0.2.10"] * 2 + others
