from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps

from annotations.actions.campaigns import planning, publishing
from annotations.actions.content import selection
from annotations.actions.money import bonuses
from annotations.actions.work import review
from annotations.corpora.pairs import Pairs
from annotations.corpora.recipes import Recipe
from annotations.lib.errors import Refused
from annotations.models import Campaign, Cover
from annotations.registry import KINDS
from annotations.reports.campaigns import overview
from annotations.reports.results import judgements, statistics, written
from tests import builders, raters


def upgrade():
    """Forget what 0.2.0 did not store, and work it out as the migration does."""
    Campaign.objects.update(capped=False)
    Cover.objects.all().delete()
    import_module("annotations.migrations.0019_caps_and_cover").fill(apps, None)


def test_a_cap_changes_only_when_the_owner_changes_it(collection):
    capped = builders.publish(collection, limit=5, budget="0.30")
    assert builders.publish(collection).budget == Decimal("0.30")
    builders.publish(collection, "ta", limit=5)
    upgrade()
    assert builders.publish(collection, "ta", redundancy=2).budget == Decimal("0.84")
    with pytest.raises(Refused, match=r"costs 0.48 USD, over the budget of 0.30"):
        builders.publish(collection, redundancy=2)
    assert builders.publish(collection, redundancy=2, budget="0.48") == capped


def test_a_closed_campaign_takes_a_budget_only_for_unpaid_work(collection):
    campaign = builders.publish(collection)
    work = builders.complete(campaign)
    publishing.change(campaign, actor="test", state="closed")
    assert overview.money([campaign]) == {"USD": (Decimal("0.12"),) * 2}
    with pytest.raises(Refused, match="closed and no work waits"):
        publishing.change(campaign, actor="test", budget=Decimal(9))
    assert bonuses.pay(
        campaign, actor="test", worker=work.worker, amount=Decimal(2), reason="Thanks"
    )
    review.reject(work, actor="test", reason="Off the scene")
    publishing.change(campaign, actor="test", budget=Decimal(9))
    assert campaign.budget == 9


def test_a_closed_campaigns_cap_can_be_raised_for_a_bonus(collection):
    work = builders.complete(campaign := builders.publish(collection, budget="0.24"))
    publishing.change(campaign, actor="test", state="closed")
    bonus = {"actor": "test", "worker": work.worker, "amount": Decimal(2), "reason": "Thanks"}
    with pytest.raises(Refused, match=r"change_campaign .*2\.12"):
        bonuses.pay(campaign, **bonus)
    publishing.change(campaign, actor="test", budget=Decimal("2.12"))
    assert bonuses.pay(campaign, **bonus)


def test_the_plan_says_when_the_link_changes_or_nobody_can_start(collection):
    def said(**terms):
        return " ".join(planning.plan(collection, {"lang": "hi", **terms}).summary())

    assert "none can be held out" in said()
    campaign = builders.publish(collection, limit=5)
    assert "another link, because hi-gif has other terms (reward)" in said(reward="0.20")
    assert "another link" not in said() + said(pivot="image")
    publishing.change(campaign, actor="test", state="paused")
    assert "hi-gif is paused" in said()
    publishing.change(campaign, actor="test", state="closed")
    assert "another link, because hi-gif is closed" in said()


def test_a_frame_study_counts_its_cover_and_stays_out_of_the_corpus(collection):
    selection.select(collection, top=5)
    for language in ("hi", "en"):
        builders.fill(builders.publish(collection, language, pivot="image"))
    study = builders.publish(collection, position="both")
    assert len(builders.fill(study)) == 3
    for again in (lambda: None, upgrade):
        again()
        conditions = statistics.build(study.name).figures["conditions"]
        assert {name: each["n"] for name, each in conditions.items()} == {"first": 5, "middle": 5}
    pairs = Pairs(collection, Recipe(("hi", "en")))
    assert len(list(pairs)) == 5
    assert "publish_hits" not in pairs.summary()
    assert planning.plan(collection, {"lang": "hi", "pivot": "image", "redundancy": 2}).places == 1


@pytest.mark.parametrize("kind", KINDS)
def test_what_counts_as_cover_counts_in_the_report(collection, tmp_path, kind):
    first = raters.study(kind, collection, tmp_path, per_task=2, redundancy=1, limit=4)
    raters.complete(first)
    publishing.change(first, actor="test", state="closed")
    source = {"source": "ta"} if kind == "rewrite" else {}
    second = builders.publish(collection, task=kind, redundancy=1, limit=4, **source)
    raters.fill(second)
    rows = list((written if KINDS[kind].writes else judgements).rows(second))
    assert len(rows) == len({row.item for row in rows}) == (8 if kind == "grade" else 4)
    assert f"the work of {first}" in " ".join(statistics.build(second.name).findings)


def test_imported_sentences_that_were_not_bought_again_count_too(collection, tmp_path):
    raters.add_sentences(collection, tmp_path, keys=["g000.gif", "g009.gif"])
    campaign = builders.publish(collection, limit=5)
    builders.fill(campaign)
    assert statistics.build(campaign.name).figures["sentences"] == 5
