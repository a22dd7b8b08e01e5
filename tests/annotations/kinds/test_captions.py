import json
import re
from collections import Counter

import pytest

from annotations.actions.content import ingest
from annotations.lib.errors import Refused
from annotations.models import Answer, Assignment, Collection, Item, Sentence
from tests import builders, raters
from tests.data import DATA, needs_data


def report(crowd, campaign):
    return json.loads(crowd("report", campaign.name, "--json")[0])


def test_sides_are_swapped_for_each_rater_and_stored_unswapped(collection, tmp_path, crowd):
    campaign = raters.study("compare", collection, tmp_path)
    assert campaign.options["systems"] == ["old", "new"]
    for slot in (s for done in raters.fill(campaign) for s in raters.slots(done) if s.item):
        assert slot.texts[slot.swapped] == slot.item.first.text
    answers = Answer.objects.filter(control=None)
    assert {answer.swapped for answer in answers} == {True, False}
    assert [a.value for a in answers] == [{"preference": 2, "grade_a": 0, "grade_b": 2}] * 30
    figures = report(crowd, campaign)
    assert (figures["n"], figures["gain_sxs"], figures["gain_accept"]) == (10, 100, 100)


@pytest.mark.parametrize("kind", ["compare", "grade"])
def test_captions_are_shown_as_written_and_nonsense_in_their_style(collection, tmp_path, kind):
    for system in ("old", "new"):
        raters.add_sentences(collection, tmp_path, "en", system=system)
    for sentence in Sentence.objects.filter(system="new"):
        sentence.text += ", I think."
        sentence.save()
    systems = "old,new" if kind == "compare" else "new"
    campaign = builders.publish(collection, "en", task=kind, systems=systems)
    slots = raters.slots(raters.complete(campaign))
    assert any(slot.control for slot in slots)
    for slot in slots:
        assert re.fullmatch(r"[A-Z].*, [A-Z]\w* \w+\.", slot.texts[0 if slot.swapped else -1])


@pytest.mark.parametrize("checked", [True, False])
def test_always_picking_the_left_gives_no_gain_beyond_chance(
    db, tmp_path, crowd, settings, checked
):
    settings.SECRET_KEY = "fixed, so that the deal is"
    (tmp_path / "source.tsv").write_text("".join(f"p{n}\tsource {n}\n" for n in range(200)))
    collection = ingest.import_pivots(tmp_path / "source.tsv").collection
    terms = {"source": "en", "per_task": 50, "ignore_signals": "all", "no_controls": not checked}
    campaign = raters.study("compare", collection, tmp_path, reject_failed=True, **terms)
    while builders.open_places(campaign):
        raters.complete(campaign, answer=lambda slot: {"left": 3, "right": 0, "better": -3})
    figures = report(crowd, campaign)
    assert figures["n"] == 200
    # Gain has a standard deviation of 7.1 points; unswapped, it would be -100.
    assert abs(figures["gain_sxs"]) < 25
    assert Assignment.objects.filter(state="excluded").exists() == checked


def test_a_page_of_contradictions_is_held_but_one_slip_is_not(collection, tmp_path):
    campaign = raters.study("compare", collection, tmp_path)

    def contradicting(count):
        wrong = {"left": 3, "right": 1, "better": 1}
        return lambda slot: slot.item and slot.item.position < count and wrong

    assert raters.complete(campaign, answer=contradicting(1)).state == "counted"
    held = raters.complete(campaign, answer=contradicting(2))
    assert (held.state, held.flags[0]["signal"]) == ("held", "contradiction")


def test_grades_come_by_system_and_nonsense_must_be_bad(collection, tmp_path, crowd):
    campaign = raters.study("grade", collection, tmp_path)
    assert raters.complete(campaign, answer=lambda slot: {"grade": 1}).state == "excluded"
    for task in campaign.tasks.all():
        assert len({item.scene_id for item in task.items.all()}) == 10
    raters.fill(campaign)
    conditions = report(crowd, campaign)["conditions"]
    assert {name: each["n"] for name, each in conditions.items()} == {"old": 10, "new": 10}


def test_three_systems_make_one_balanced_campaign_and_one_ranking(collection, tmp_path, crowd):
    builders.fill(builders.publish(collection, name="crowd"))
    raters.add_sentences(collection, tmp_path)
    raters.add_sentences(collection, tmp_path, system="model")
    terms = {"systems": "crowd,model,human", "redundancy": 1, "per_task": 15}
    campaign = builders.publish(collection, task="compare", **terms)
    items = Item.objects.filter(task__campaign=campaign)
    pairs = Counter(items.values_list("first__origin", "second__origin"))
    assert pairs == {("worker", "model"): 10, ("worker", "import"): 10, ("model", "import"): 10}
    raters.fill(campaign)
    found = report(crowd, campaign)
    ranked = [(each["system"], each["score"], each["cluster"]) for each in found["ranking"]]
    assert ranked == [("human", 100, 1), ("model", 50, 2), ("crowd", 0, 3)]
    assert [found["grades"][name]["mean"] for name in ("human", "model", "crowd")] == [2, 1, 0]
    crowd("export_ratings", campaign.name, "--output", tmp_path / "out.csv")
    crowd("import_ratings", tmp_path / "out.csv", "--task", "compare", "--name", "again")
    again = json.loads(crowd("report", "again", "--json")[0])
    assert (again["ranking"], again["pairs"]) == (found["ranking"], found["pairs"])


def test_an_empty_output_is_judged_until_the_system_writes_one(collection, tmp_path, crowd):
    raters.add_sentences(collection, tmp_path, "en", system="old")
    path = tmp_path / "new.tsv"
    path.write_text("g000.gif\tA dog is running.\ng001.gif\t\ng002.gif\t\n")
    flags = path, "--lang", "en", "--system", "new"
    assert "wrote nothing for 2 pivots" in crowd("import_sentences", *flags)[1]
    path.write_text("g002.gif\tA cat is sitting.\n")
    crowd("import_sentences", *flags)
    campaign = builders.publish(collection, "en", task="compare")
    shown = [slot.texts for slot in raters.slots(raters.complete(campaign))]
    assert (len(shown), sum("(nothing was written)" in texts for texts in shown)) == (4, 1)


def test_a_campaigns_own_sentences_are_a_system(collection, tmp_path):
    written = builders.publish(collection, limit=5, name="crowd")
    writer = builders.complete(written).worker
    raters.add_sentences(collection, tmp_path, system="model")
    for systems, message in [
        ("model", "two systems"),
        ("model,x", "by x"),
        ("model,model", "twice"),
    ]:
        with pytest.raises(Refused, match=message):
            builders.publish(collection, task="compare", systems=systems)
    campaign = builders.publish(collection, task="compare", systems="model,crowd")
    items = Item.objects.filter(task__campaign=campaign)
    assert [(i.first.origin, i.second.origin) for i in items] == [("model", "worker")] * 5
    with pytest.raises(Refused, match="no_work"):
        raters.complete(campaign, writer)


def test_translations_are_shown_with_the_source_of_the_test_set(collection, tmp_path):
    raters.add_sentences(collection, tmp_path, system="mt")
    with pytest.raises(Refused, match="exactly one English source"):
        builders.publish(collection, task="grade", source="en")
    builders.fill(raters.study("translate", collection, tmp_path))
    campaign = builders.publish(collection, task="compare", source="en")
    assert campaign.options["systems"] == ["human", "mt"]
    slots = raters.slots(raters.complete(campaign))
    assert len(slots) == 5
    assert all(slot.source and not slot.pivot for slot in slots)
    assert all(slot.source == slot.item.first.source.text for slot in slots if slot.item)


@needs_data
def test_tgifs_model_captions_run_against_its_human_descriptions(db, tmp_path, crowd):
    tgif, lent = DATA / "tgif", tmp_path / "lent"
    crowd("import_pivots", tgif / "three-descriptions.tsv")
    best = [line.split(",")[0] for line in crowd("export_pivots")[0].splitlines()[1:4]]
    lent.mkdir()
    gifs = sorted((DATA / "gifs").glob("*.gif"), key=lambda path: path.stat().st_size)
    for key, gif in zip(best, gifs, strict=False):
        (lent / key.rpartition("/")[2]).write_bytes(gif.read_bytes())
    crowd("import_pivots", tgif / "three-descriptions.tsv", "--media", lent)
    crowd("import_sentences", tgif / "model-captions.tsv", "--lang", "en", "--system", "lstm")
    collection = Collection.objects.get()
    assert all(pivot.source for pivot in collection.scenes()[:3])  # or they would be downloaded
    campaign = builders.publish(collection, "en", task="compare", limit=3)
    assert campaign.options["systems"] == ["human", "lstm"]
    for done in raters.fill(campaign):
        assert all(s.pivot.preview for s in raters.slots(done))
    assert report(crowd, campaign)["n"] == 3
