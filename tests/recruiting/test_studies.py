from decimal import Decimal

from annotations.actions.studies import creating, launching, steering, survey
from annotations.actions.work import review
from annotations.models import Campaign
from annotations.models.postings import Posting
from tests.recruiting.test_language_test import sit


def launched(market, spare=0, **terms):
    terms |= {"via": market.name, "live": True, "reward": {"": "1.00"}, "ignore_signals": "all"}
    study = creating.create(actor="test", plan="own-pictures", lang=["ta"], top=5, **terms)
    study.stages.filter(step__in=["rewrite", "rate"]).update(skipped=True)
    study.budget = survey.of(study).estimate + spare
    study.save()
    launching.agree(study, actor="test", agreed=study.budget)
    market.campaign = Campaign.objects.get()
    market.sync()
    return study


def test_a_study_runs_on_a_marketplace_within_its_estimate(market):
    study = launched(market)
    market.complete()
    market.sync()
    found = survey.of(study)
    assert found.finished
    assert found.spent == study.budget == market.campaign.place_cost > Decimal(1)
    assert study.stage("ta-release").corpus.pairs.count() == 5


def test_a_raise_past_a_studys_budget_changes_no_budget_and_does_not_stop_sync(prolific):
    study = launched(prolific, review="all")
    turn = prolific.complete()
    prolific.sync()
    prolific.study["reward"] = 200
    prolific.sync()
    review.approve(prolific.assignment(turn), actor="test")
    prolific.sync()
    assert (prolific.received(turn), prolific.books()) == (2, 2 * study.budget)
    assert prolific.campaign.budget == study.budget
    steering.change(study, actor="test", budget=Decimal(3))
    assert "passed the budget" not in prolific.problems()


def test_a_studys_budget_covers_unused_screen_outs_when_a_place_reopens(prolific):
    launched(prolific, spare=100, language_test=True)
    prolific.hand_in(turn := sit(prolific, prolific.start(), right=5).answer())
    prolific.sync()
    Posting.objects.update(slots=25)  # as 100 places leave them
    review.exclude(prolific.assignment(turn), actor="test", reason="Not usable.")
    prolific.sync()
    assert (prolific.free_places(), prolific.problems()) == (1, "")
