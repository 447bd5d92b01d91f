"""deals, on seeded markets whose true prices are known."""

import json
import math
import random
from statistics import median

import pytest

MODEL = ("--price", "price", "--group", "brand", "--group", "model", "--adjust", "year", "--adjust", "km")


def market(seed, size=3000, noise=0.08):
    """Brands differ in level and in how fast they age. Some models are common and most are rare."""
    draw = random.Random(seed)
    brands = [(draw.gauss(9.5, 0.4), draw.uniform(0.05, 0.1)) for _ in range(8)]
    models = [(n % 8, draw.gauss(0, 0.3)) for n in range(80)]
    ads = []
    for number in range(size):
        model = int(80 * draw.random() ** 2)
        brand, offset = models[model]
        level, ageing = brands[brand]
        age = draw.randrange(16)
        km = int(draw.uniform(2000, 12000) * (age + 0.5))
        worth = math.exp(level + offset - ageing * age - 0.3 * math.sqrt(km / 100_000))
        price = round(worth * math.exp(draw.gauss(0, noise)))
        ads.append(
            {"ad": f"a{number}", "brand": f"B{brand}", "model": f"M{model}", "year": 2020 - age, "km": km}
            | {"price": price, "worth": worth}
        )
    return ads


def store(footfall, ads):
    path = footfall.write("ads.jsonl", "".join(json.dumps(ad) + "\n" for ad in ads))
    footfall.run("sql", f"from read_json('{path}', sample_size = -1)", "--into", "ads", "--replace")


def appraise(footfall, ads, *options):
    store(footfall, ads)
    return {row["ad"]: row for row in footfall.rows("deals", "ads", "--id", "ad", "--all", *(options or MODEL))}


def miss(row, ad):
    return abs(float(row["fair_price"]) / ad["worth"] - 1)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_planted_bargains_come_first_and_junk_is_set_apart(footfall, seed):
    ads = market(seed)
    for ad in ads[:20]:
        ad["price"] = round(ad["worth"] * 0.55)
    for n, ad in enumerate(ads[20:320]):
        ad["price"] = [1, 10, 111, round(ad["worth"] / 10), 0, -5, None, 9_999_999][n % 8]
    rows = appraise(footfall, ads)
    assert median(miss(rows[ad["ad"]], ad) for ad in ads) < 0.025
    for ad in ads[20:320]:
        expected = "No asking" if (ad["price"] or 0) <= 0 else "Too high" if ad["price"] > 1e6 else "Too low"
        assert rows[ad["ad"]]["reason"].startswith(expected)
        assert rows[ad["ad"]]["saving"] is None

    bargains = footfall.rows("deals", "ads", "--id", "ad", *MODEL, "--show", "worth")
    assert list(bargains[0]) == ["ad", "price", "fair_price", "saving", "comparables", "reason", "worth"]
    assert {row["ad"] for row in bargains[:20]} == {ad["ad"] for ad in ads[:20]}
    assert all(0.5 < row["price"] / row["worth"] < 1 for row in bargains)
    assert all(row["saving"] == row["fair_price"] - row["price"] for row in bargains)
    assert list(rows)[: len(bargains)] == [row["ad"] for row in bargains]


@pytest.mark.parametrize("size", [30, 3000])
def test_neither_a_listing_nor_its_reposts_vouch_for_its_price(footfall, size):
    ads = market(4, size)
    rare = {"ad": "rare", "brand": "B0", "model": "Rare", "year": 2015, "km": 30000}

    def fair(price, copies):
        row = appraise(footfall, ads + [rare | {"price": price}] * copies)["rare"]
        assert "other B0 listings (none is a closer match)" in row["reason"]
        return float(row["fair_price"])

    unpriced = fair(None, 1)
    assert fair(round(unpriced * 0.6), 1) == pytest.approx(unpriced, rel=0.02)
    assert fair(round(unpriced * 0.6), 9) == pytest.approx(unpriced, rel=0.02)


def test_placeholders_do_not_vouch_for_one_another(footfall):
    junk = [{"ad": f"j{n}", "brand": "B1", "model": "New", "year": 2010 + n, "km": n, "price": 1} for n in range(9)]
    rows = appraise(footfall, market(5) + junk)
    assert all(rows[ad["ad"]]["reason"].startswith("Too low to be true") for ad in junk)


def test_a_discount_counts_for_more_where_prices_agree(footfall):
    draw = random.Random(6)
    ads = [
        {"ad": f"{kind}{n}", "kind": kind, "price": 5000 * math.exp(draw.gauss(0, noise))}
        for kind, noise in [("tight", 0.03), ("loose", 0.4)]
        for n in range(300)
    ]
    ads += [{"ad": "sure", "kind": "tight", "price": 3900}, {"ad": "unsure", "kind": "loose", "price": 3400}]
    rows = appraise(footfall, ads, "--price", "price", "--group", "kind")
    assert next(iter(rows)) == "sure"
    assert rows["sure"]["reason"] == "22% below the fair price, judged by 300 other tight listings."
    assert "no sure bargain" in rows["unsure"]["reason"]


def test_missing_and_junk_details(footfall):
    ads = market(7)
    for n, ad in enumerate(ads[:300]):
        ad |= [{"km": 9_999_999}, {"year": 1901}, {"km": None}, {"year": None}, {"model": None}, {"brand": None}][n % 6]
    rows = appraise(footfall, ads)
    assert rows["a0"]["reason"].endswith("and its year. Its km is not believable.")
    assert rows["a1"]["reason"].endswith("Its year is not believable.")
    assert rows["a2"]["reason"].endswith("Its km is not given.")
    assert median(miss(rows[ad["ad"]], ad) for ad in ads[:300]) < 0.15
    assert median(miss(rows[ad["ad"]], ad) for ad in ads[300:]) < 0.025


def test_titles_that_begin_alike_are_compared(footfall):
    ads = [ad | {"model": f"{ad['model'].lower()} like new {ad['ad']}"} for ad in market(8)]
    rows = appraise(footfall, ads)
    assert median(miss(rows[ad["ad"]], ad) for ad in ads) < 0.03


def test_equal_prices_of_plain_goods_all_count(footfall):
    ads = [{"ad": f"a{n}", "price": 100} for n in range(20)] + [{"ad": "cheap", "price": 60}]
    rows = appraise(footfall, ads, "--price", "price")
    assert (rows["cheap"]["fair_price"], rows["cheap"]["comparables"]) == (100, 20)
    assert rows["a0"]["reason"].startswith("At the fair price")


def test_evaluate_finds_the_noise(footfall):
    store(footfall, market(9, noise=0.1))
    row = footfall.row("deals", "ads", *MODEL, "--evaluate")
    assert (row["listings"], row["held_out"]) == (3000, 3000)
    # Half of a normal variable's values lie within 0.674 deviations.
    assert 0.064 < row["median_error"] < 0.076


def test_threads_change_nothing(footfall):
    store(footfall, market(10, 40_000))
    assert len({footfall.run("deals", "ads", *MODEL, "--all", "--threads", n)[0] for n in (1, 2, 5)}) == 1


def test_tiny_sources_without_an_id(footfall):
    store(footfall, market(11, 1))
    row = footfall.row("deals", "ads", *MODEL, "--all")
    assert (row["row"], row["fair_price"], row["comparables"]) == (1, None, 0)
    assert footfall.rows("deals", "ads", *MODEL, "--all", "--where", "false") == []
    assert "at least 5" in footfall.fails("deals", "ads", *MODEL, "--evaluate")


def test_dates_and_flags_adjust(footfall):
    store(footfall, market(12))
    dated = (
        "select * replace (make_date(year, 1, 1) as year, km > 40000 as km, price::decimal(12, 2) as price) from ads"
    )
    footfall.run("sql", dated, "--into", "dated")
    assert footfall.row("deals", "dated", *MODEL, "--evaluate")["median_error"] < 0.08


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--price", "prise"), "'price'"),
        (("--price", "brand"), "recipe"),
        (("--price", "price", "--adjust", "model"), "--adjust can't take 'model'"),
        (("--price", "price", "--adjust", "PRICE"), "is the price"),
        (("--price", "price", "--evaluate", "--all"), "neither"),
    ],
)
def test_wrong_calls(footfall, options, message):
    store(footfall, market(13, 10))
    assert message in footfall.fails("deals", "ads", *options, status=2)
