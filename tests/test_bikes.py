"""examples/bikes, held to the published answers for the real ads."""

import csv
import subprocess

import pytest
from conftest import ROOT, Footfall


@pytest.fixture(scope="module")
def answer(shared, tmp_path_factory):
    """Gives the rows under the one question that has these words."""
    footfall = Footfall(tmp_path_factory.mktemp("bikes"))
    script = [ROOT / "examples/bikes/questions.sh", shared / "data/bikes/bikes.tar.zst"]
    done = subprocess.run(script, env=footfall.environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "could not read" not in done.stderr
    sections = [section.splitlines() for section in done.stdout.split("\n# ")[1:]]

    def rows(words):
        (lines,) = [lines for question, *lines in sections if words in question]
        return [tuple(row) for row in csv.reader(lines[1:], delimiter="\t", quoting=csv.QUOTE_NONE)]

    return rows


def numbers(rows):
    (row,) = rows
    return [float(cell) for cell in row]


def test_counts(answer):
    assert answer("for sale") == [("29701",)]
    assert answer("How many are negotiable") == [("1348",)]
    assert answer("have ABS") == [("4025",)]


def test_prices(answer):
    assert numbers(answer("mean price")) == [2962.70, 29145, 556]
    assert numbers(answer("sensible")) == [3030.62, 28490, 100, 89000]
    assert [(brand, float(mean), ads) for brand, mean, ads in answer("dearest")] == [("Semog", 15600, "1")]


def test_negotiable_by_brand(answer):
    shares = {brand: (int(some), int(ads)) for brand, some, ads, _ in answer("each brand")}
    assert (shares["Adiva"], shares["Zuendapp"], shares["Honda"]) == ((4, 5), (3, 7), (247, 6190))


def test_oldest_models(answer):
    models = [(model, float(age)) for model, age in answer("oldest")]
    assert len(models) >= 10
    assert sorted({age for _, age in models}, reverse=True)[:5] == [88, 85, 84, 83, 81]
    assert {("Bmw R 12", 85), ("Norton H16", 83)} <= set(models)


def test_mileage(answer):
    assert numbers(answer("mean mileage")) == [30125.70, 1135, 1086]


def test_colours(answer):
    rows = answer("colours")
    scooters = [row[1:] for row in rows if row[0] == "Bike - Roller/Scooter"]
    assert scooters == [("Black", "1748"), ("Black (Metallic)", "1219"), ("White", "1050")]
    assert {"Bike - Enduro", "Bike - Buggy"} <= {row[0] for row in rows}


def test_deals(answer):
    deals = answer("best deals")
    assert len(deals) == 20
    for _, price, fair, _, comparables, reason, *_ in deals:
        assert 100 <= float(price) < float(fair) < 3 * float(price)
        assert int(comparables) > 0
        assert "below the fair price" in reason
    listings, held_out, error = numbers(answer("far off"))
    assert listings == held_out == 28490
    assert error <= 0.15
