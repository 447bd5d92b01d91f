"""`sessions`, `generate` and `sql` as a user meets them. The property test is src/cli/sessions_test.cpp."""

from logs import line


def test_a_session_ends_after_a_pause_longer_than_the_gap(footfall):
    footfall.write("a.log", line(second=2401, path="/c") + line(second=0, path="/a") + line(second=1200, path="/b"))
    rows = footfall.rows("sessions", "a.log", "--first", "path", "--last", "PATH")
    assert list(rows[0]) == ["client", "started", "ended", "hits", "seconds", "session_id", "first_path", "last_path"]
    assert [(row["hits"], row["seconds"], row["first_path"], row["last_path"]) for row in rows] == [
        (2, 1200, "/a", "/b"),
        (1, 0, "/c", "/c"),
    ]
    assert footfall.row("sessions", "a.log", "--gap", "1201s")["hits"] == 3


def test_the_documented_session_id(footfall):
    row = footfall.row("sessions", "-", input='946628 - - [15/Jun/1998:22:00:01 +0000] "GET / HTTP/1.0" 200 1\n')
    assert (row["started"], row["session_id"]) == ("1998-06-15T22:00:01Z", "e3cb966ad21c3032")


def test_each_line_has_its_own_zone(footfall):
    row = footfall.row("sessions", "-", input=line(second=7200, zone="+0200") + line(second=60))
    assert (row["started"], row["ended"]) == ("2024-03-05T10:00:00Z", "2024-03-05T10:01:00Z")


def test_rows_left_out_are_counted(footfall):
    out, said = footfall.run("sessions", "-", input=line() + line("-") + line("-") + "junk\n")
    assert out.count("\n") == 2
    assert "Left out 2 rows" in said
    assert "Left out 1 line" in said


def test_any_columns_can_be_the_id_and_the_time(footfall):
    values = "(7, 1709632800), (7, 1709632860000), (7, 1709632920000000), (8, null)"
    footfall.run("sql", f"from (values {values}) t(who, moment)", "--into", "events")
    assert "--id" in footfall.fails("sessions", "events", status=2)
    row = footfall.row("sessions", "events", "--id", "who", "--time", "moment")
    assert (row["who"], row["started"], row["seconds"]) == ("7", "2024-03-05T10:00:00Z", 120)


def test_profiles_join_to_sessions_and_answer_sql(footfall):
    footfall.run("load", "hits", "-", input=line("946628") + line("41") + line("0946628") + line("example.org"))
    assert "made up" in footfall.run("generate", "profiles", "--from", "hits", "--into", "profiles")[1]
    footfall.run("delete", "profiles", "--where", "client = 'example.org'")
    assert footfall.row("sessions", "hits", "--join", "profiles", "--into", "visits") == {"table": "visits", "rows": 4}
    assert footfall.sql("select age, is_male from visits where client = 946628") == [(48, 0)]
    assert footfall.sql("select age, is_male from visits where client in (41, 'example.org')") == [
        (21, 1),
        (None, None),
    ]
    assert [(row["id"], row["time"]) for row in footfall.rows("tables")][-1] == ("client", "started")


def test_a_join_matches_integers_to_ids_and_renames_clashes(footfall):
    footfall.run("sql", "select 7 as client, [1, 2] as hits", "--into", "extra")
    rows = footfall.rows("sessions", "-", "--join", "extra", input=line("7") + line("07"))
    assert [(row["client"], row["hits"], row["hits_2"]) for row in rows] == [("07", 1, None), ("7", 1, [1, 2])]


def test_a_join_needs_one_row_an_id(footfall):
    footfall.run("load", "hits", "-", input=line() * 2)
    assert "several rows for the id '192.0.2.1'" in footfall.fails("sessions", "hits", "--join", "hits")


def test_humans_are_pages_not_asked_for_by_bots(footfall):
    def hit(client, path, agent):
        return line(client, path=path)[:-1] + f' "-" "{agent}"\n'

    log = hit("a", "/", "Mozilla/5.0 Firefox/120.0") + hit("b", "/", "Googlebot/2.1") + hit("c", "/x.CSS?v=1", "Safari")
    footfall.run("load", "hits", footfall.write("a.log", log))
    for source in ("hits", "a.log"):
        assert footfall.row("sessions", source, "--humans")["client"] == "a"


def test_a_generated_log_repeats_and_loads_whole(footfall):
    words = ["generate", "log", "--lines", "30k", "--format", "combined", "--client-kind", "address"]
    log, _ = footfall.run(*words)
    assert footfall.run(*words, "--threads", "1")[0] == log != footfall.run(*words, "--seed", "2")[0]
    assert footfall.row("load", "hits", "-", "--strict", input=log)["rows"] == 30000
