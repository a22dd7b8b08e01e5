import csv
import json

import pytest
from django.core.management import CommandError

from annotations.models import Sentence
from tests import builders
from tests.data import DATA, needs_data

COLUMNS = ["--column", "pivot=Input.gif*", "--column", "sentence=Answer.text*"]


@pytest.fixture
def batch(tmp_path):
    """Ten GIFs a HIT, with the answers sorted as text and the last two cells missing."""
    answers = sorted(range(1, 11), key=str)
    said = {n: builders.sentence("hi") for n in answers} | {3: "{}"}
    header = ["HITId", "WorkerId", "AssignmentStatus", *(f"Input.gif{n}" for n in range(1, 11))]
    header += [*(f"Answer.text{n}" for n in answers), "Approve", "Reject"]
    gifs = [f"g{n:03}.gif" for n in range(10)]
    rows = [
        ["H1", "A1", "Approved", *gifs, *(said[n] for n in answers)],
        ["H1", "A2", "Rejected", *gifs, *["बकवास"] * 10],
    ]
    path = tmp_path / "Batch_1_batch_results.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([header, *rows])
    return path, {gifs[n - 1]: text for n, text in said.items() if n != 3}


def test_sentences_meet_their_own_pivots_once(collection, crowd, batch):
    path, expected = batch
    assert "left out 1 rejected" in crowd("import_batch", path, "--lang", "hi", *COLUMNS)[1]
    crowd("import_batch", path, "--lang", "hi", *COLUMNS)
    found = Sentence.objects.filter(language="hi").values_list("pivot__key", "text")
    assert sorted(found) == sorted(expected.items())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], r"--column sentence=HEADING.*Input\.gif1"),
        (COLUMNS[2:], "--column pivot="),
        (["--column", "pivot=Input.gif1*", *COLUMNS[2:]], "2 columns for pivot but 10"),
        (["--column", "sentence=Answer.caption"], "No column is headed"),
    ],
)
def test_unclear_columns_are_refused(collection, crowd, batch, flags, message):
    with pytest.raises(CommandError, match=message):
        crowd("import_batch", batch[0], "--lang", "hi", *flags)


@needs_data
def test_a_real_batch_becomes_ratings(crowd):
    path = DATA / "mturk-batches" / "Batch_4041196_batch_results.anon.csv"
    with path.open(encoding="utf-8") as file:
        labels = [row["Answer.semantic-similarity.label"] for row in csv.DictReader(file)]
    scores = dict(zip(sorted(set(labels)), [5, 3, 1], strict=True))
    command = ["import_batch", path, "--task", "rate", "--name", "old"]
    command += ["--column", "score=Answer.*", "--column", "source=Input.text1"]
    with pytest.raises(CommandError, match="--label"):
        crowd(*command)
    crowd(*command, *(f"--label={label}={score}" for label, score in scores.items()))
    [result] = json.loads(crowd("report", "old", "--json")[0])["conditions"].values()
    assert (result["n"], result["mean"]) == (126, pytest.approx((22 * 5 + 18 * 3 + 86) / 126))
