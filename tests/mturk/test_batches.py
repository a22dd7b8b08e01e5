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


def written(folder, *rows):
    path = folder / "batch.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def test_a_reviewed_file_with_no_status_and_answers_in_json(collection, crowd, tmp_path):
    said = [builders.sentence("hi") for _ in range(2)]
    answers = json.dumps([{"text2": said[1], "text1": said[0], "comments": "thank you"}])
    path = written(
        tmp_path,
        ["HITId", "WorkerId", "Input.gif1", "Input.gif2", "Answer.taskAnswers", "Reject"],
        ["1", "", "g000.gif", "g001.gif", answers, ""],
        ["2", "7", "g002.gif", "g003.gif", answers, "Copied"],
    )
    columns = [*COLUMNS[:3], "sentence=Answer.taskAnswers"]
    assert "1 rejected (line 3)" in crowd("import_batch", path, "--lang", "hi", *columns)[1]
    found = Sentence.objects.filter(language="hi").values_list("pivot__key", "text")
    assert sorted(found) == [("g000.gif", said[0]), ("g001.gif", said[1])]
    with path.open("a", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(["3", "7", "g004.gif", "g005.gif", answers[:-5], ""])
    with pytest.raises(CommandError, match=r"line 4: Answer\.taskAnswers is not valid JSON"):
        crowd("import_batch", path, "--lang", "hi", *columns)


def buttons(score):
    return {str(n): n == score for n in range(1, 6)}


@pytest.mark.parametrize(
    ("where", "answers"),
    [
        ("Answer.q*", {f"q{n}.{k}": v for n in (1, 2) for k, v in buttons(2 * n).items()}),
        ("Answer.score", {f"score.{k}": v for k, v in buttons(3).items()}),
        ("Answer.*", {f"{k}.on": v for k, v in buttons(3).items()}),
        ("Answer.taskAnswers", {"taskAnswers": json.dumps([{"score": buttons(3), "age": 40}])}),
    ],
)
def test_radio_buttons_give_one_rating_a_group(crowd, tmp_path, where, answers):
    header = ["HITId", "WorkerId", *(f"Answer.{name}" for name in answers)]
    path = written(tmp_path, header, ["H", "W", *answers.values()])
    crowd("import_batch", path, "--task", "rate", "--name", "old", "--column", f"score={where}")
    [result] = json.loads(crowd("report", "old", "--json")[0])["conditions"].values()
    assert result["mean"] == 3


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


def test_turkles_anonymous_raters_count_one_by_one(db, crowd, tmp_path):
    path = tmp_path / "turkle.csv"
    path.write_text("HITId,WorkerId,Answer.score,Turkle.Username\n1,,4,\n1,,5,\n1,7,3,asha\n")
    flags = ["--task=rate", "--name=r", "--column", "score=Answer.score"]
    assert "Imported 3 ratings" in crowd("import_batch", path, *flags)[1]
