"""Access logs that nginx wrote as JSON."""

import json
from decimal import Decimal

import pytest

NGINX = {
    "time_local": "05/Mar/2024:10:00:01 +0000",
    "remote_addr": "2001:DB8:0::1",
    "request": "GET /a?b=1 HTTP/1.1",
    "status": "200",
    "body_bytes_sent": "12",
    "http_referer": "https://example.org/",
    "http_user_agent": "Googlebot/2.1",
}
SHORT = {"ip": "2001:db8::1", "method": "GET", "status": 200, "bytes": 12, "referrer": "https://example.org/"}
SPELLINGS = [
    NGINX,
    SHORT | {"@timestamp": "2024-03-05T10:00:01+00:00", "path": "/a?b=1", "userAgent": "Googlebot/2.1"},
    SHORT | {"msec": 1709632801.000, "uri": "/a", "args": "b=1", "agent": "Googlebot/2.1"},
]


@pytest.mark.parametrize("hit", SPELLINGS)
def test_usual_spellings_give_the_columns_of_an_access_log(footfall, hit):
    footfall.run("load", "hits", footfall.write("access.log", json.dumps(hit) + "\n"))
    query = "select client, time, method, path, query, status, bytes, referrer_host, is_page, is_bot from hits"
    assert footfall.sql(query) == [
        ("2001:db8::1", "2024-03-05T10:00:01Z", "GET", "/a", "b=1", 200, 12, "example.org", True, True)
    ]
    assert footfall.row("sessions", "access.log", "--client", "forwarded")["client"] == "2001:db8::1"


def test_other_keys_are_further_columns(footfall):
    hits = [NGINX | {"request_time": "0.25", "is_bot": "no"}] * 9000 + [
        NGINX | {"request_time": "-", "geo": {"city": "X"}}
    ]
    footfall.run("load", "hits", footfall.write("access.log", "".join(json.dumps(hit) + "\n" for hit in hits)))
    query = "select sum(request_time), count(request_time), max(is_bot_2), max(geo.city) from hits"
    assert footfall.sql(query) == [(Decimal(2250), 9000, "no", "X")]


def test_raw_bytes_lose_no_hit_and_a_bad_time_does(footfall):
    line = json.dumps(NGINX).encode() + b"\n"
    footfall.write("access.log", line + line.replace(b"Googlebot", b"\xff") + line.replace(b"Mar", b"Foo"))
    assert footfall.row("load", "hits", "access.log")["rejected"] == 1
    assert footfall.sql("select agent from hits") == [("Googlebot/2.1",), ("\\xFF/2.1",)]


def test_text_and_json_logs_share_a_table(footfall):
    footfall.write("logs/access.log.1", '192.0.2.1 - - [04/Mar/2024:10:00:01 +0000] "GET / HTTP/1.1" 404 5\n')
    footfall.write("logs/access.log", json.dumps(NGINX) + "\n")
    footfall.run("load", "hits", "./logs")
    assert footfall.sql("select status from hits order by time") == [(404,), (200,)]


def test_other_events_keep_their_keys(footfall):
    event = {"ip": "192.0.2.1", "time": "2024-03-05T10:00:01Z", "url": "/a", "status": "paid"}
    footfall.run("load", "events", footfall.write("events.json", json.dumps(event)))
    assert footfall.rows("sql", "from events") == [event]


def test_escapes_and_error_lines(footfall, shared):
    footfall.run("load", "hits", shared / "inputs/log-nginx-json/access.log")
    query = "select count(*), sum(bytes), count_if(status = 200), count_if(status = 502), min(time) from hits"
    assert footfall.sql(query) == [(6, 900, 5, 1, "2024-03-05T10:00:01Z")]
    assert footfall.row("rejects", "hits")["line"] == 6
    assert footfall.sql("select agent from hits offset 3") == [('Slate 8" Reader',), ("CaféApp/1",), ("Tool\\x22",)]
