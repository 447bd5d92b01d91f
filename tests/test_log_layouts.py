"""A log line gives its hit to the right client, or is a reject."""

import pytest

COMBINED = '%h %l %u %t "%r" %>s %b "%{Referer}i" "%{User-Agent}i"'
NGINX = '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent'


def line(origin="192.0.2.1 - -", vhost="", tail=""):
    return f'{origin} [05/Mar/2024:10:00:01 +0000] {vhost}"GET / HTTP/1.1" 200 5 "-" "Slate"{tail}'


def load(footfall, lines, *options):
    """Gives the numbers of rows and rejects."""
    report = footfall.row("load", "hits", footfall.write("a.log", "\n".join(lines) + "\n"), *options)
    return report["rows"], report["rejected"]


@pytest.mark.parametrize("layout", [COMBINED, NGINX])
def test_a_format_takes_users_with_spaces_but_no_field_too_many(footfall, layout):
    users = ["Test User", "Test User Two", "Sales - North", "tester [admin]"]
    misfits = [f"example.com 192.0.2.2 {rest}" for rest in ("- -", "- tester", "ident tester")]
    origins = [f"192.0.2.1 - {user}" for user in users] + misfits
    assert load(footfall, map(line, origins), "--log-format", layout) == (len(users), len(misfits))
    assert footfall.sql('select client, "user" from hits') == [("192.0.2.1", user) for user in users]


@pytest.mark.parametrize(
    ("layout", "whole"),
    [
        (COMBINED, line()),
        (COMBINED, line("192.0.2.1 - tester")),
        (NGINX, line("192.0.2.1 - tester")),
        ('$remote_addr $time_iso8601 "$request" $status', '192.0.2.1 2024-03-05T10:00:01Z "GET / HTTP/1.1" 200'),
        ("$remote_addr|$msec|$request|$status", "192.0.2.1|1709632801.250|GET / HTTP/1.1|200"),
    ],
)
def test_a_format_rejects_a_line_torn_anywhere_after_its_client(footfall, layout, whole):
    torn = [whole[:cut] + whole.replace("192.0.2.1", "192.0.2.2") for cut in range(len("192.0.2.1 "), len(whole))]
    assert load(footfall, [whole] * 1000 + torn, "--log-format", layout) == (1000, len(torn))


@pytest.mark.parametrize("whole", [line("192.0.2.1 - tester"), line(vhost="example.com ")])
def test_a_usual_line_torn_anywhere_after_its_user_is_a_reject(footfall, whole):
    torn = [whole[:cut] + whole for cut in range(whole.index("[") + 1, len(whole))]
    assert load(footfall, [whole] * 1000 + torn) == (1000, len(torn))


def test_the_client_is_told_from_what_stands_beside_it(footfall):
    cases = {
        line("192.0.2.1 example.com - -"): ("example.com", None),
        line('192.0.2.1 "example.com:443" - tester'): ("example.com", None),
        line("example.com 192.0.2.1 - -"): ("example.com", None),
        line("192.0.2.1 unknown - -"): (None, "unknown"),
        line("192.0.2.1 (203.0.113.9) - -"): (None, "203.0.113.9"),
        line("192.0.2.1 (203.0.113.9, 192.0.2.7) - tester"): (None, "203.0.113.9, 192.0.2.7"),
        line("192.0.2.1 (-) - -"): (None, None),
        line("example.com 192.0.2.1 (203.0.113.9) - -"): ("example.com", "203.0.113.9"),
        line(vhost="example.com "): ("example.com", None),
        line(vhost="- "): (None, None),
    }
    misfits = [line("192.0.2.1 a=b - -"), line(vhost="TLSv1.3 "), line(vhost="0.003 ")]
    assert load(footfall, [*cases, *misfits]) == (len(cases), len(misfits))
    assert footfall.sql("select client, vhost, forwarded_for from hits") == [
        ("192.0.2.1", *columns) for columns in cases.values()
    ]


def test_a_later_forwarded_list_is_taken_where_it_can_be_nothing_else(footfall):
    clients = {
        '0.123 "203.0.113.9"': "203.0.113.9",
        '"HIT" rt="-" "unknown, 2001:db8::9, 192.0.2.7" 7': "2001:db8::9",
        '0.123 "192.0.2.7:8080"': "192.0.2.1",
        '0.123 upstream="192.0.2.7"': "192.0.2.1",
        '0.123 "-" "192.0.2.7"': "192.0.2.1",
        '0.123 "via 192.0.2.7"': "192.0.2.1",
    }
    load(footfall, [line(tail=" " + tail) for tail in clients], "--client", "forwarded")
    assert footfall.sql("select extra, client from hits") == list(clients.items())
