"""`--key`: a later row replaces an earlier one."""

import random

from logs import line


def test_a_later_row_replaces_an_earlier_one_within_and_across_loads(footfall):
    footfall.write("a.csv", "vin,price\n7,10\n007,20\n7,30\nx,40\n")
    footfall.write("b.csv", "vin,price\nx,50\n8,60\n")
    assert "Replaced 1 row" in footfall.run("load", "cars", "a.csv", "--key", "VIN")[1]
    footfall.run("load", "cars", "b.csv")
    assert footfall.sql("from cars") == [("007", 20), ("7", 30), ("x", 50), ("8", 60)]
    assert footfall.row("tables")["id"] == "vin"

    footfall.run("compact")
    footfall.run("undo", "cars")
    assert footfall.sql("from cars") == [("007", 20), ("7", 30), ("x", 40)]


def test_a_keyed_table_skips_nothing(footfall):
    for name, price in [("a.csv", 1), ("b.csv", 2), ("a.csv", 1)]:
        footfall.run("load", "cars", footfall.write(name, f"vin,price\nx,{price}\n"), "--key", "vin")
        assert footfall.sql("from cars") == [("x", price)]


def test_a_row_with_no_key_is_rejected(footfall):
    footfall.write("a.csv", "vin,price\nx,1\n,2\ny,3\n")
    assert "line 3" in footfall.fails("load", "cars", "a.csv", "--key", "vin", "--strict")
    loaded = footfall.row("load", "cars", "a.csv", "--key", "vin")
    assert (loaded["rows"], loaded["rejected"]) == (2, 1)
    reject = footfall.row("rejects", "cars")
    assert (reject["line"], reject["text"]) == (3, '{"vin":null,"price":2}')


def test_a_recipe_names_the_key_and_rejects_keep_their_lines(footfall):
    footfall.write("a.csv", "vin,price\nx,1\ny,0\n,2\nx,3\n")
    footfall.write(
        "r.toml", 'key = "vin"\n[columns]\nprice = "price"\n[[drop]]\nwhere = "price = 0"\nreason = "free"\n'
    )
    footfall.run("load", "cars", "a.csv", "--recipe", "r.toml")
    assert footfall.sql("from cars") == [("x", 3)]
    assert {row["line"]: row["reason"] for row in footfall.rows("rejects", "cars")} == {
        3: "free",
        4: "its key, vin, is missing",
    }


def test_the_key_may_differ_from_the_id_and_sessions_follow(footfall):
    footfall.write("a.csv", "event,who,at\n1,ann,2024-03-05T10:00:00Z\n2,ann,2024-03-05T10:01:00Z\n")
    footfall.write("b.csv", "event,who,at\n2,bob,2024-03-05T10:01:00Z\n")
    options = ["--key", "event", "--id", "who", "--time", "at"]
    for name in ("a.csv", "b.csv"):
        footfall.run("load", "events", name, *options, "--columns", "who")
    sessions = footfall.rows("sessions", "events")
    assert [(row["who"], row["hits"]) for row in sessions] == [("ann", 1), ("bob", 1)]
    assert footfall.rows("sessions", "a.csv", "b.csv", *options) == sessions


def test_a_joined_file_may_have_a_key(footfall):
    footfall.run("load", "hits", "-", input=line("7"))
    footfall.write("people.csv", "client,age\n7,30\n7,31\n")
    assert footfall.row("sessions", "hits", "--join", "people.csv", "--key", "client")["age"] == 31


def test_a_table_cannot_gain_a_key(footfall):
    footfall.run("load", "cars", footfall.write("a.csv", "vin,price\nx,1\nx,2\n"), "--id", "vin")
    assert "--replace" in footfall.fails("load", "cars", "a.csv", "--key", "vin", status=2)


def test_more_keys_than_one_pass_holds(footfall):
    draw = random.Random(1)
    latest = {}
    for load in range(2):
        rows = [(draw.randrange(700_000), load * 500_000 + n) for n in range(500_000)]
        latest |= rows
        footfall.write("a.csv", "k,n\n" + "".join(f"{key},{n}\n" for key, n in rows))
        footfall.run("load", "t", "a.csv", "--key", "k", "--memory", "128MB")
    assert footfall.sql("select count(*), count(distinct k), sum(n) from t") == [
        (len(latest), len(latest), sum(latest.values()))
    ]
