import csv
import io
import json

import pyarrow.parquet
import pytest
from django.core.management import CommandError

from annotations.actions.work import intake
from annotations.lib import small_groups
from tests import builders


@pytest.mark.parametrize(
    ("groups", "total", "expected"),
    [
        ({"a": 9, "b": 6}, 15, ([("a", 9), ("b", 6)], 0)),
        ({"a": 9, "b": 6, "c": 1}, 16, ([("a", 9)], 7)),
        ({"a": 9, "b": 6}, 17, ([("a", 9)], 8)),
        ({"a": 9, "b": 3, "c": 2}, 14, ([("a", 9)], 5)),
        ({"a": 9, "b": 1}, 10, ([], 10)),
        ({}, 3, ([], 3)),
    ],
)
def test_no_small_group_can_be_read_or_subtracted(groups, total, expected):
    assert small_groups.hide(groups, total) == expected


def test_a_release_gives_totals_and_pseudonyms_of_its_own(crowd, collection, tmp_path):
    ask = ["age,gender,dialect", "Your phone number?"]
    campaign = builders.publish(collection, per_task=1, redundancy=2, ask=ask, ignore_signals="all")
    for n in range(11):
        builders.complete(campaign, worker := builders.worker())
        replies = {
            "age": "60+" if n < 6 else "18–29",
            "gender": "woman" if n else "man",
            "dialect": "Awadhi" if n < 4 else "awadhi" if n == 4 else f"rare {n}",
            "Your phone number?": "12345",
        }
        intake.keep(campaign, worker, replies)
    builders.complete(campaign, worker)

    def release(name, *more):
        folder = tmp_path / name
        crowd("export_corpus", "--pair", "hi-en", "--format", "release", "--output", folder, *more)
        crowd("rebuild_release", folder)
        return [*map(json.loads, (folder / "data/gif/train.jsonl").read_text().splitlines())]

    assert "writers" not in release("plain")[0]
    card = (tmp_path / "plain/README.md").read_text().partition("## Data statement")[2]
    assert "**Hindi:** 11 speakers." in card
    assert [line for line in card.splitlines() if line.startswith("| ")][1:] == [
        "| age | 18–29 | 5 |",
        "| age | 60+ | 6 |",
        "| gender | other, not given or not shown | 11 |",
        "| dialect | Awadhi | 5 |",
        "| dialect | other, not given or not shown | 6 |",
    ]
    first, second = ([row["writers"] for row in release(name, "--writers")] for name in "ab")
    names = {each["hi"] for each in first}
    assert (len(first), len(names), first[0]["en"]) == (12, 11, None)
    assert names.isdisjoint(each["hi"] for each in second)
    for which, column in {("--pair", "hi-en"): "hi_writer", ("--lang", "hi"): "writer"}.items():
        rows = csv.DictReader(io.StringIO(crowd("export_corpus", *which, "--writers")[0]))
        assert len({row[column] for row in rows} - names) == 11
        with pytest.raises(CommandError, match="no place for writers"):
            crowd("export_corpus", *which, "--writers", "--format", "text")
    words = "export_corpus", "--pair", "hi-en", "--writers", "--output"
    for ending in ("parquet", "tmx", "xlsx"):
        crowd(*words, tmp_path / f"c.{ending}")
    assert pyarrow.parquet.read_table(tmp_path / "c.parquet").to_pylist()[0]["writers"]["hi"]
    assert (tmp_path / "c.tmx").read_text().count("x-hi-writer") == 12
