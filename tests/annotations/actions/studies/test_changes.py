"""A study whose owner changes things while it runs."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from annotations.actions.campaigns import planning, publishing
from annotations.actions.content import exclusion
from annotations.actions.studies import creating, final_report, launching, steering, survey
from annotations.actions.work import offers
from annotations.lib.errors import Refused
from annotations.models import Campaign
from annotations.models.skips import Skip
from tests import builders, raters

BY = {"actor": "mira"}


def create(plan="own-pictures", **given):
    return creating.create(plan=plan, lang=["hi"], ignore_signals="all", **given, **BY)


def launch(study, stage="", **pilot):
    return launching.launch(study, agreed=Decimal(99), stage=stage, **pilot, **BY)


def status(study, name):
    return next(each for each in survey.of(study).stages if each.stage.name == name)


@pytest.fixture
def collection(collection):
    """With nothing to encode, which is slow."""
    collection.pivots.update(preview="ready.mp4", width=32, height=24)
    return collection


@pytest.fixture
def study(collection):
    """Selected, with a pilot of one task."""
    made = create(top=10, max_per_worker=1)
    launch(made)
    launch(made, "hi-describe", limit=5)
    return made


def test_bad_terms_are_refused_and_close_nothing(study):
    with pytest.raises(Refused, match="no signal slow"):
        steering.change(study, ignore_signals="slow", **BY)
    with pytest.raises(Refused, match="adds a control"):
        steering.change_stage(study, stage="hi-rate", mismatch=True, no_controls=True, **BY)
    assert Campaign.objects.get().state == "open"


def test_checks_and_a_cap_that_are_set_on_a_campaign_hold(study):
    publishing.change(Campaign.objects.get(), review="all", budget=Decimal("0.24"), **BY)
    launch(study, "hi-describe")
    campaign = Campaign.objects.get()
    assert (campaign.tasks.count(), campaign.options["review"]) == (2, "all")
    builders.complete(campaign)
    steering.skip(study, stage="hi-describe", **BY)
    assert Campaign.objects.get().budget == Decimal("0.24")


def test_new_terms_give_no_worker_a_fresh_allowance(study):
    work = builders.complete(Campaign.objects.get())
    steering.change(study, reward={"": "0.20"}, budget=Decimal(99), **BY)
    launch(study, "hi-describe")
    assert offers.refusal(Campaign.objects.latest("pk"), work.worker) == "had_enough"
    answer = work.answers.first()
    Skip.objects.create(answer=answer, scene=answer.item.scene, reason="upsetting")
    assert "skipped 1 pivot" in status(study, "hi-describe").notes[0]


def test_a_workers_first_tasks_are_read_once_for_each_kind_and_language(collection):
    terms = {"plan": "gif-paper", "lang": ["hi", "ta"], "top": 10, "hold_out": 0}
    study = creating.create(**terms, ignore_signals="all", review="first:1", **BY)
    launch(study)
    asha = builders.worker()

    def state(stage, **pilot):
        launch(study, stage, **pilot)
        return builders.complete(study.stage(stage).campaigns.latest("pk"), asha).state

    steering.change(study, budget=Decimal(99), **BY)
    for stage in ("hi-gifs", "ta-gifs", "hi-frames"):
        steering.change_stage(study, stage=stage, per_task=1, **BY)
    assert state("hi-gifs", limit=1) == "held"
    steering.change(study, reward={"hi": "0.20"}, **BY)
    later = [state(stage, limit=5) for stage in ("hi-gifs", "hi-frames", "ta-gifs")]
    assert later == ["counted", "counted", "held"]
    assert Campaign.objects.count() == 4


@pytest.mark.parametrize(
    "change",
    [
        lambda study: launching.hold(study, **BY),
        lambda study: steering.skip(study, stage="hi-describe", **BY),
        lambda study: steering.change(study, review="all", **BY),
    ],
)
def test_what_is_decided_while_media_is_prepared_counts(collection, monkeypatch, change):
    study, prepare = create(), publishing._prepare

    def slowly(*given):
        change(collection.studies.get())
        return prepare(*given)

    monkeypatch.setattr(publishing, "_prepare", slowly)
    assert "changed meanwhile" in launching.agree(study, agreed=study.budget, **BY)[-1]
    assert not Campaign.objects.exists()


def test_a_launch_that_failed_is_tried_again_an_hour_later(db, tmp_path, monkeypatch):
    builders.collection(tmp_path / "gifs", 1)
    study = create()
    (in_the_way := tmp_path / "stored-media").touch()
    assert "could not be launched" in launching.agree(study, agreed=study.budget, **BY)[-1]
    launching.advance_all()
    in_the_way.unlink()
    later = timezone.now() + timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert launching.advance_all()["stages launched"] == 1


def test_pivots_that_are_imported_before_the_selection_count(collection, tmp_path):
    study = create()
    builders.collection(tmp_path / "more", 20)
    assert "Selected 16 of 20" in launch(study)[0]


def test_a_system_that_is_imported_later_does_not_join(collection, tmp_path):
    for system in ("old", "new"):
        raters.add_sentences(collection, tmp_path, system=system)
    estimate = survey.of(create("compare-systems")).estimate
    raters.add_sentences(collection, tmp_path, system="newest")
    assert survey.of(collection.studies.get()).estimate == estimate


def test_rewriting_is_planned_only_after_a_change_and_reported_whole(
    collection, tmp_path, monkeypatch
):
    raters.add_sentences(collection, tmp_path)
    raters.teach("hi", "en")
    study = create(top=9, budget=Decimal(99))
    launch(study)
    launch(study, "hi-rewrite")
    raters.complete(Campaign.objects.get())
    with monkeypatch.context() as patch:
        price = planning.price
        patch.setattr(planning, "price", lambda c, t, s: s.step != "rewrite" and price(c, t, s))
        assert status(study, "hi-rewrite").state == "running"
    steering.change(study, reward={"en": "0.90"}, **BY)
    launch(study, "hi-rewrite")
    raters.fill(Campaign.objects.latest("pk"))
    assert status(study, "hi-rewrite").state == "done"
    assert final_report.build(study).figures["stages"]["hi-rewrite"]["certainty"]["sure"] == 9
    exclusion.exclude(collection.scenes().first(), "", "mira")
    assert status(study, "hi-rewrite").tasks == 1
