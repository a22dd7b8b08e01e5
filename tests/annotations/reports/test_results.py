"""Reports and exports of campaigns."""

import csv
import io
import json
from itertools import count

import pytest
from django.core.management import CommandError
from django.utils import timezone

from annotations.models import Campaign, Collection, Control, Pivot, Sentence, Worker
from annotations.reports.results import judgements, statistics

serial = count()


@pytest.fixture
def collection(db):
    return Collection.objects.create(name="gifs")


def campaign_of(collection, kind, conditions=("",), size=6, name="round", **options):
    """One task, with an item for each condition of each pivot."""
    campaign = Campaign.objects.create(
        collection=collection, name=name, kind=kind, language="hi", reward=0, options=options
    )
    task = campaign.tasks.create(number=1, places=2, open_places=0)
    for n in range(size):
        scene, _ = Pivot.objects.get_or_create(collection=collection, key=f"{n}.gif", frame="")
        for condition in conditions:
            first, second = (
                Sentence.objects.create(pivot=scene, language="hi", text=text, origin="import")
                for text in (f'=एक, "दो" {n}', f"-two {n}")
            )
            position = task.items.count()
            task.items.create(
                position=position, scene=scene, first=first, second=second, condition=condition
            )
    return campaign


def answer(campaign, value, state="counted"):
    """A new worker answers every item with value(item)."""
    task, now = campaign.tasks.get(), timezone.now()
    worker = Worker.objects.create(recruiter="link", remote_id=f"SECRET{next(serial)}", name="Asha")
    work = campaign.assignments.create(
        task=task, worker=worker, state=state, holds_place=True, deadline=now, grace_until=now
    )
    for item in task.items.order_by("position"):
        given = work.answers.create(position=item.position, item=item, value=value(item))
        if "text" in given.value:
            given.sentences.create(language="hi", text=given.value["text"], origin="worker")
    return work


def test_only_counted_answers_to_real_items_count(crowd, collection):
    campaign = campaign_of(collection, "rate", ("gif", "image"))
    work = answer(campaign, lambda item: {"score": 4 if item.condition == "gif" else 2})
    work.answers.create(
        position=99, control=Control.objects.create(expected={}), value={"score": 5}
    )
    work.answers.filter(position=0).update(dropped=True, value={"score": 1})
    for state in ("excluded", "held", "surplus", "submitted"):
        answer(campaign, lambda item: {"score": 1}, state)
    found = json.loads(crowd("report", "round", "--json")[0])
    assert [(c["n"], c["mean"]) for c in found["conditions"].values()] == [(5, 4), (6, 2)]
    assert found["differences"][0]["paired"] == 5
    assert "unfinished: 1 of its 2 assignments" in found["findings"][-1]


VALUES = {
    "rate": lambda n: {"score": 1 + n % 5},
    "compare": lambda n: {"preference": n % 7 - 3, "grade_a": n % 4, "grade_b": n // 2 % 4},
    "grade": lambda n: {"grade": n % 4},
}


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize("kind", VALUES)
def test_an_export_reads_back_to_the_same_report(crowd, collection, tmp_path, kind, suffix):
    campaign = campaign_of(collection, kind, ("=gif", "छवि"), size=8, systems=["old", "+new"])
    answer(campaign, lambda item: VALUES[kind](item.position * 3 // 2))
    answer(campaign, lambda item: VALUES[kind](item.position**2 // 3))
    file, again = tmp_path / f"out.{suffix}", tmp_path / f"again.{suffix}"
    crowd("export_ratings", "round", "--output", file)
    crowd("import_ratings", file, "--task", kind, "--name", "copy")
    original, copy = (json.loads(crowd("report", name, "--json")[0]) for name in ("round", "copy"))
    assert copy | {"name": "round"} == original
    crowd("export_ratings", "copy", "--output", again)
    assert "एक" in again.read_text()
    assert "SECRET" not in file.read_text()
    assert "Asha" not in file.read_text()


def test_an_export_flags_contradictions(crowd, collection):
    campaign = campaign_of(collection, "compare", size=2, systems=["old", "new"])
    answer(campaign, lambda item: {"preference": 2, "grade_a": 1, "grade_b": 2 * item.position})
    rows = csv.DictReader(io.StringIO(crowd("export_ratings", "round")[0]))
    assert [(r["preference"], r["grade_b"], r["contradictory"], r["system_b"]) for r in rows] == [
        ("B", "Bad", "1", "new"),
        ("B", "Good", "0", "new"),
    ]


def test_two_grade_campaigns_are_correlated_by_pivot(crowd, collection):
    for name, grades in (("en", [0, 1, 2, 3]), ("fr", [1, 0, 2, 3])):
        campaign = campaign_of(collection, "grade", size=4, name=name)
        answer(campaign, lambda item, grades=grades: {"grade": grades[item.position]})
    [pair] = json.loads(crowd("report", "en", "--against", "fr", "--json")[0])["correlations"]
    assert (pair["a"], pair["b"], pair["spearman"]) == ("en", "fr", pytest.approx(0.8))
    campaign_of(collection, "rate", name="other")
    with pytest.raises(CommandError, match="en is grade, other is rate"):
        crowd("report", "en", "--against", "other")


def test_the_frame_study_compares_writers_by_frame(crowd, collection):
    study = campaign_of(collection, "describe", ("first", "middle"), 7, frames=["first", "middle"])
    for item in study.tasks.get().items.all():
        item.pivot = item.scene.frames.create(
            collection=collection, key=item.scene.key, frame=item.condition
        )
        item.condition = "image"
        item.save()
    for own in ("one two three four", "five six seven eight"):
        texts = {"first": own, "middle": "a dog runs far"}
        answer(study, lambda item, texts=texts: {"text": texts[item.pivot.frame]})
    answer(study, lambda item: {"text": "rejected words"}, "excluded")
    found = json.loads(crowd("report", "round", "--json")[0])
    bleu = {frame: round(figures["bleu"]) for frame, figures in found["conditions"].items()}
    assert bleu == {"first": 0, "middle": 100}
    assert found["differences"][0]["paired"] == 7
    assert found["differences"][0]["p_value"] == pytest.approx(2 / 2**7, abs=0.005)


def test_sentences_with_one_writer_get_counts_and_lengths(crowd, collection):
    answer(campaign_of(collection, "translate", ("gif",)), lambda item: {"text": "कुत्ता दौड़ता है।"})
    gif = json.loads(crowd("report", "round", "--json")[0])["conditions"]["gif"]
    assert (gif["sentences"], gif["different"], gif["words"], gif["bleu"]) == (6, 1, 3, None)
    with pytest.raises(CommandError, match="export_corpus"):
        crowd("export_ratings", "round")


@pytest.mark.parametrize("size", [2, 20])
def test_queries_do_not_grow_with_the_campaign(collection, django_assert_num_queries, size):
    campaign = campaign_of(collection, "rate", size=size)
    answer(campaign, lambda item: {"score": 3})
    with django_assert_num_queries(9):
        statistics.build("round")
    with django_assert_num_queries(4):
        list(judgements.export(campaign))
