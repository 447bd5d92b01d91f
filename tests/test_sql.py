"""SQL and conditions: what goes wrong must be said plainly, and what DuckDB gets wrong must not show."""

import pytest

LOG = "".join(f'192.0.2.1 - - [05/Mar/2024:10:00:0{i} +0000] "GET /{i} HTTP/1.1" 200 5\n' for i in range(4))


@pytest.fixture
def loaded(footfall):
    footfall.run("load", "hits", footfall.write("a.log", LOG))
    return footfall


@pytest.mark.parametrize("command", [("sessions", "hits"), ("sessions", "a.log"), ("delete", "hits")])
@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("count(*) over (partition by client) > 2", "window functions"),
        ("no_such_column_anywhere > 2", "no_such_column_anywhere"),
        ("client in (from no_such_table)", "There is no table 'no_such_table'"),
    ],
)
def test_a_condition_that_does_not_bind_is_a_wrong_call(loaded, command, condition, message):
    assert message in loaded.fails(*command, "--where", condition, status=2)
    assert loaded.value("select count(*) from hits") == 4


def test_a_bad_end_of_a_transaction_is_a_wrong_call(footfall):
    assert "syntax error" in footfall.fails("sql", "commit all that was done so far", status=2)


@pytest.mark.parametrize("keep", [("--into", "spans"), ("-o", "parquet")])
def test_an_interval_is_refused_with_advice_that_works(loaded, keep):
    spans = "select client, max(time) - min(time) d from hits group by 1"
    assert loaded.fails("sql", spans, *keep) == (
        "footfall: Tables and Parquet files cannot hold the column 'd' of type INTERVAL. "
        "Select epoch(d) for its length in seconds, or cast it to VARCHAR.\n"
    )
    loaded.run("sql", f"select epoch(d) as seconds from ({spans})", "--into", "spans")
    assert loaded.value("from spans") == 3


@pytest.mark.parametrize("command", [("sql", "from hits"), ("delete", "hits", "--where", "path like '%1'")])
@pytest.mark.parametrize("state", ["missing", "damaged"])
def test_a_lost_part_is_named(loaded, command, state):
    (part,) = loaded.store.rglob("*.parquet")
    content = part.read_bytes()
    part.unlink()
    if state == "damaged":
        part.write_bytes(content[:100])
    assert loaded.fails(*command) == f"footfall: {part}, a part of 'hits', is {state}. Run 'footfall check'.\n"


@pytest.mark.parametrize(
    "query",
    [
        "select min(s), max(s) from 'own.parquet'",
        "create view own as from 'own.parquet'; select min(s), max(s) from own",
    ],
)
def test_min_and_max_of_text_in_a_users_file_are_whole(footfall, query):
    footfall.run("sql", "copy (select 'abcdefghijkl' || i s from range(3) t(i)) to 'own.parquet'")
    assert footfall.sql(query) == [("abcdefghijkl0", "abcdefghijkl2")]
