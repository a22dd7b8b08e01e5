"""Nobody is paid twice or left unpaid, and the ledger has all that Prolific paid."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError

from annotations.actions.work import review
from annotations.models import Payment, Sentence
from annotations.models.postings import Posting, Submission
from tests import builders
from tests.annotations.admin.researcher import Researcher, at, said
from tests.recruiting.test_faults import PAY_BONUS

COST = Decimal("1.43")  # of a reward of 1.00


def unrewarded(via, status, **terms):
    """Finished work in that status. Take the `holding` fixture for a rejection."""
    via.publish(limit=1, **terms)
    if status == "REJECTED":
        turn = via.complete()
        via.sync()
        review.reject(via.assignment(turn), actor="test", reason="Copied.")
    else:
        via.give_up(turn := via.start().answer(), status)
    via.sync()
    return turn


@pytest.mark.parametrize("status", ["RETURNED", "TIMED-OUT"])
def test_work_is_paid_by_approval_where_prolific_allows_it(prolific, status):
    prolific.market.approves_timed_out = True
    turn = unrewarded(prolific, status)
    review.approve(prolific.assignment(turn), actor="test")
    prolific.sync()
    prolific.sync()
    assert (prolific.status(turn), prolific.received(turn)) == ("approved", 1)
    assert (prolific.books(), prolific.free_places(), prolific.problems()) == (COST, 0, "")


@pytest.mark.parametrize(
    ("status", "reversals"), [("REJECTED", "refused"), ("REJECTED", "ignored"), ("TIMED-OUT", "")]
)
def test_a_reward_that_went_as_a_bonus_and_is_approved_too_shows_twice(
    prolific, crowd, holding, status, reversals
):
    prolific.market.reversals = reversals
    turn = unrewarded(prolific, status)
    review.approve(assignment := prolific.assignment(turn), actor="test")
    crowd("close_hits", prolific.campaign)
    prolific.sync()
    assert (prolific.bonuses(turn), prolific.books()) == ([1], COST)

    prolific.on_the_site(turn, "unreject")
    prolific.sync()
    assert prolific.received(turn) == 1 and "will pay them again" in prolific.problems()
    prolific.on_the_site(turn, "approve")
    prolific.sync()
    prolific.sync()
    assert (prolific.received(turn), prolific.books()) == (2, 2 * COST)
    assert prolific.campaign.committed == 2 * COST
    assert f"approval on the marketplace: {assignment.pk}." in prolific.problems()


def test_a_lost_bonus_is_not_resent_once_its_work_is_approved(prolific, crowd):
    turn = unrewarded(prolific, "TIMED-OUT")
    review.approve(prolific.assignment(turn), actor="test")
    prolific.wire.fail(PAY_BONUS, "500")
    prolific.sync()
    prolific.wire.heal()
    prolific.on_the_site(turn, "approve")
    prolific.sync()
    with pytest.raises(CommandError, match="bonus is cancelled"):
        crowd("resend_bonus", Payment.objects.get(state="unknown").pk)
    prolific.sync()
    assert (prolific.received(turn), prolific.books(), prolific.problems()) == (1, COST, "")


def test_a_rejection_that_is_undone_on_the_site_is_not_made_again(prolific, holding):
    turn = unrewarded(prolific, "REJECTED", budget=COST)  # which sync then holds for it
    prolific.on_the_site(turn, "unreject")
    prolific.sync()
    assert prolific.status(turn) == "submitted" and "undone" in prolific.problems()
    review.approve(prolific.assignment(turn), actor="test")
    prolific.sync()
    assert (prolific.received(turn), prolific.books()) == (1, COST)


@pytest.mark.parametrize("status", ["RETURNED", "TIMED-OUT"])
def test_finished_work_that_lapsed_is_put_before_the_owner_and_paid_in_a_week(prolific, status):
    owner, turn = Researcher(), unrewarded(prolific, status)
    assert "returned or timed out, unpaid: 1" in said(owner.open(at("index")))
    assert "Review it" in said(owner.open(at("campaign", prolific.campaign.pk)))
    assert "on the marketplace" in said(owner.open(at("review")))
    assert prolific.free_places() == (status == "RETURNED")
    builders.age(prolific.assignment(turn), days=7)
    prolific.sync()
    assert (prolific.received(turn), prolific.books()) == (1, COST)
    assert not Sentence.objects.usable().filter(language="ta").exists()


@pytest.mark.parametrize(("cents", "cost"), [(80, "1.15"), (150, "2.15")])
def test_a_draft_published_with_another_reward_is_booked_at_that(prolific, cents, cost):
    campaign = prolific.publish(live=False)
    prolific.study["reward"] = cents
    prolific.market.move(prolific.study, "PUBLISH")
    turn = prolific.complete()
    prolific.sync()
    assert campaign.reward == Payment.objects.get().amount == prolific.received(turn)
    assert (prolific.books(), campaign.committed) == (Decimal(cost), 2 * Decimal(cost))
    assert f"from 1.00 to {cents / 100:.2f} USD" in prolific.problems()


def test_a_raise_that_passes_the_budget_pauses_the_study_until_it_is_covered(prolific, crowd):
    campaign = prolific.publish(budget=2 * COST)
    prolific.complete()
    prolific.sync()
    prolific.study["reward"] = 300
    prolific.sync()
    assert (prolific.study["status"], prolific.books()) == ("PAUSED", Decimal("4.29"))
    assert "passed the budget by 1.43" in prolific.problems()
    assert "nobody new is hired. Raise it by at least 5.72 USD." in prolific.problems()
    assert (campaign.budget, campaign.committed) == (2 * COST, 3 * COST)
    crowd("change_campaign", campaign, "--budget", "8.58")
    turn = prolific.complete()
    prolific.sync()
    assert (prolific.received(turn), prolific.books()) == (3, campaign.budget)
    assert "passed the budget" not in prolific.problems()


def test_a_bonus_on_the_site_past_the_budget_is_committed_and_buys_nothing(prolific):
    campaign = prolific.publish(limit=1, budget=COST)
    turn = prolific.complete()
    prolific.sync()
    prolific.market.submissions[turn.remote_id]["bonus_payments"].append(100)
    review.exclude(prolific.assignment(turn), actor="test", reason="Not usable.")
    prolific.sync()
    assert (prolific.books(), campaign.committed, campaign.budget) == (2 * COST, 2 * COST, COST)
    assert prolific.listings() == [1]
    assert "passed the budget by 1.43" in said(Researcher().open(at("index")))


def test_work_that_is_returned_after_it_counted_leaves_the_data_and_is_paid(prolific):
    prolific.publish(limit=1)
    turn = prolific.complete()
    prolific.wire.fail("POST /submissions/ID/transition/ APPROVE", "500", times=1)
    prolific.sync()
    prolific.give_up(turn)
    prolific.sync()
    assert (prolific.assignment(turn).state, prolific.received(turn)) == ("held", 1)


def test_excluding_returned_work_pays_it_or_says_why_not(prolific, crowd):
    turn = unrewarded(prolific, "RETURNED", budget=COST)
    review.leave_out(assignment := prolific.assignment(turn), actor="test", reason="As in 0.2.0.")
    exclude = ["review_work", prolific.campaign, "--exclude", assignment.pk]
    with pytest.raises(CommandError, match="Raise the budget"):
        crowd(*exclude)
    crowd("change_campaign", prolific.campaign, "--budget", 2 * COST)
    crowd(*exclude)
    prolific.sync()
    assert (prolific.assignment(turn).state, prolific.received(turn)) == ("excluded", 1)
    assert (prolific.books(), prolific.free_places(), prolific.problems()) == (COST, 1, "")


def test_a_second_payment_that_an_earlier_version_missed_is_booked(prolific):
    turn = unrewarded(prolific, "TIMED-OUT")
    review.approve(prolific.assignment(turn), actor="test")
    prolific.sync()
    prolific.on_the_site(turn, "approve")
    Submission.objects.update(status="approved", fills_place=True)
    Posting.objects.update(read_at=None)
    prolific.sync()
    assert prolific.books() == 2 * COST and "paid twice" in prolific.problems()


def test_bonuses_and_empty_submissions_paid_on_the_site_count(prolific, crowd):
    campaign = prolific.publish()
    turn, empty = prolific.complete(), prolific.accept(prolific.new_worker())
    prolific.sync()
    crowd("pay_bonus", campaign, "--worker", turn.worker, "--amount", 1, "--yes")
    prolific.market.submissions[turn.remote_id]["bonus_payments"].append(100)
    prolific.on_the_site(empty, "approve")
    prolific.sync()
    assert (prolific.books(), campaign.committed) == (4 * COST, 5 * COST)
    assert "marketplace's site: 1.00 USD" in prolific.problems()


def test_underpaying_is_shown_by_prolifics_word_or_by_our_clock(prolific, crowd):
    campaign = prolific.publish(limit=1)
    turn = prolific.complete()
    prolific.sync()
    assignment = prolific.assignment(turn)
    assignment.time_worked = timedelta(minutes=10)
    assignment.save()
    assert "6.00 USD an hour, under the marketplace's minimum of 8" in crowd("status")[0]
    crowd("pay_bonus", campaign, "--hourly", 8, "--yes")
    assert prolific.problems() == ""

    prolific.study.update(is_underpaying=True, average_reward_per_hour=545.4)
    Posting.objects.update(read_at=None)
    prolific.sync()
    assert "underpays, at 5.45 USD an hour" in crowd("status")[0]
    assert "it underpays" in said(Researcher().open(at("index")))
