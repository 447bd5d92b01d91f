"""29,701 real ads, one JSON file each: into storage, synced, and then questions about them, resident.

The ads are in FOOTFALL_TEST_DATA, and without it there is no race. No system has an index on the fields asked about.
"""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from bench.lab import BENCH, DATA, Lab, Timing, quoted, timed
from bench.mongo import Mongo
from bench.race import Entry, Race

ARCHIVE = Path(os.environ.get("FOOTFALL_TEST_DATA", BENCH.parent.parent / "shared")) / "data/bikes/bikes.tar.zst"


def folder() -> Path:
    """Unpacks it on first use."""
    path = DATA / "bikes"
    if not path.exists():
        partial = path.with_suffix(".partial")
        partial.mkdir(exist_ok=True)
        subprocess.run(["tar", "-xf", ARCHIVE.resolve()], cwd=partial, check=True)
        partial.rename(path)
    return path


@dataclass(frozen=True)
class Question:
    """Each gives rows of a `label` and a `number`. The SQL is the same for Footfall and DuckDB."""

    name: str
    sql: str
    pipeline: list[dict[str, Any]]


def grouped(label: str, number: object) -> list[dict[str, Any]]:
    return [{"$group": {"_id": label, "number": number}}, {"$project": {"_id": 0, "label": "$_id", "number": 1}}]


EVERY_AD = Question(
    "",
    "select ad_id || title as label, len(extras) as number from ads",
    [{"$project": {"_id": 0, "label": {"$concat": ["$ad_id", "$title"]}, "number": {"$size": "$extras"}}}],
)
QUESTIONS = [
    Question(
        "negotiable ads by brand",
        """select metadata.brand as label, count(*) as number
        from ads where metadata.model like '%Negotiable%' group by 1""",
        [{"$match": {"metadata.model": {"$regex": "Negotiable"}}}, *grouped("$metadata.brand", {"$sum": 1})],
    ),
    Question(
        "ads with ABS by category",
        "select ad_data.Category as label, count(*) as number from ads where list_contains(extras, 'ABS') group by 1",
        [{"$match": {"extras": "ABS"}}, *grouped("$ad_data.Category", {"$sum": 1})],
    ),
    Question(
        "highest price by brand",
        """select metadata.brand as label, max(replace(ad_data.Price[2:], '.', '')::bigint) as number
        from ads where ad_data.Price like '€%' group by 1""",
        [
            {"$match": {"ad_data.Price": {"$regex": "^€"}}},
            *grouped(
                "$metadata.brand",
                {
                    "$max": {
                        "$toLong": {
                            "$replaceAll": {
                                "input": {"$substrCP": ["$ad_data.Price", 1, 99]},
                                "find": ".",
                                "replacement": "",
                            }
                        }
                    }
                },
            ),
        ],
    ),
]


def footfall_load(lab: Lab) -> Timing:
    shutil.rmtree(lab.store, ignore_errors=True)
    return lab.footfall("load", "ads", folder(), "--id", "ad_id")


def duckdb_files() -> str:
    """Without these settings, DuckDB leaves out the keys that its first 32 files lack."""
    files = quoted(folder() / "**/*.json")
    return f"read_json({files}, sample_size = -1, maximum_sample_files = -1, field_appearance_threshold = 0)"


def mongo_to_answer(lab: Lab, mongo: Mongo, question: Question) -> None:
    pl.DataFrame(list(mongo.collection.aggregate(question.pipeline))).write_parquet(lab.answer)


class Load(Race):
    work = "load, 29,701 small JSON files"
    columns = ("label::varchar", "number::bigint")

    def footfall(self, lab: Lab) -> Entry:
        return Entry(lambda _: footfall_load(lab), lambda: lab.footfall_to_answer("sql", EVERY_AD.sql))

    def duckdb(self, lab: Lab) -> Entry:
        query = f"from {duckdb_files()}"

        def export() -> None:
            lab.duckdb(f"create table ads as from {quoted(lab.answer)}")
            lab.duckdb_to_answer(EVERY_AD.sql)

        return Entry(lambda _: Timing(lab.duckdb_to_answer(query).seconds + timed(lab.sync_answer).seconds), export)

    def mongodb(self, lab: Lab) -> Entry:
        mongo, files = Mongo(lab), folder()

        def work(_: int) -> Timing:
            mongo.collection.drop()
            return timed(lambda: mongo.import_files(files))

        return Entry(work, lambda: mongo_to_answer(lab, mongo, EVERY_AD))


class Ask(Race):
    columns = Load.columns

    def __init__(self, question: Question) -> None:
        self.question = question
        self.work = f"{question.name}, 29,701 ads"

    def footfall(self, lab: Lab) -> Entry:
        footfall_load(lab)
        query = " ".join(self.question.sql.split())
        return Entry(lambda _: lab.footfall_resident("sql", query)[0], lambda: lab.footfall_to_answer("sql", query))

    def duckdb(self, lab: Lab) -> Entry:
        lab.duckdb(f"create table ads as from {duckdb_files()}")
        connection, query = lab.duckdb_connection, self.question.sql
        return Entry(lambda _: timed(lambda: connection.execute(query).fetchall()), lambda: lab.duckdb_to_answer(query))

    def mongodb(self, lab: Lab) -> Entry:
        mongo = Mongo(lab)
        mongo.import_files(folder())
        return Entry(
            lambda _: timed(lambda: list(mongo.collection.aggregate(self.question.pipeline))),
            lambda: mongo_to_answer(lab, mongo, self.question),
        )


def races(scale: float) -> list[Race]:
    return [Load(), *map(Ask, QUESTIONS)] if ARCHIVE.exists() else []
