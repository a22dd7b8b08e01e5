"""Where the marketplace's record and ours differ."""

import pytest
from django.core.management import CommandError

from annotations.actions.work import erasure, review
from annotations.models import Assignment, Payment
from annotations.models.postings import Arrival
from mturk.sandbox.market import DAY
from tests import builders


def hand_in_nothing(via):
    turn = via.accept(via.new_worker())
    if via.name == "mturk":
        via.market.submit({"assignmentId": turn.remote_id, "receipt": "0" * 32})
    else:
        via.market.complete(via.market.submissions[turn.remote_id], "GUESS")
    via.sync()
    return turn


@pytest.mark.parametrize(
    ("flags", "status", "places"), [(["--pay"], "approved", 2), (["--reject", "No"], "rejected", 1)]
)
def test_a_submission_with_no_answers_waits_for_a_person(market, crowd, flags, status, places):
    campaign = market.publish(limit=1)
    turn = hand_in_nothing(market)
    assert market.status(turn) == "submitted"
    assert f"no answers here: {turn.remote_id}." in crowd("status")[0]
    assert campaign.committed == 2 * campaign.place_cost

    crowd("settle_submission", turn.remote_id, *flags)
    assert market.status(turn) == status
    assert market.problems() == ""
    assert campaign.committed == places * campaign.place_cost or market.name == "prolific"
    assert market.free_places() >= 1
    with pytest.raises(CommandError, match="No submission"):
        crowd("settle_submission", turn.remote_id, *flags)


def test_empty_submissions_cannot_pass_the_budget(market):
    campaign = market.publish(limit=1)
    for _ in range(int(campaign.budget / campaign.place_cost)):
        hand_in_nothing(market)
    assert (market.free_places(), campaign.committed) == (0, campaign.budget)


def test_a_rejection_that_mturk_had_already_approved_is_recorded_as_paid(mturk, holding):
    campaign = mturk.publish(limit=1)
    turn = mturk.complete()
    mturk.sync()
    review.reject(mturk.assignment(turn), actor="test", reason="Copied.")
    mturk.skip(11 * DAY)
    mturk.sync()
    assert (Assignment.objects.get().state, Payment.objects.get().state) == (
        "excluded",
        "confirmed",
    )
    assert "approved on the marketplace against the decision here" in mturk.problems()
    assert campaign.committed == 2 * campaign.place_cost


def test_a_rejection_on_prolifics_site_is_followed(prolific, holding):
    prolific.publish(limit=1)
    turn = prolific.complete()
    prolific.sync()
    prolific.market.review(
        prolific.market.submissions[turn.remote_id],
        {"action": "REJECT", "message": "x" * 100, "rejection_category": "OTHER"},
    )
    prolific.sync()
    assert (Assignment.objects.get().state, Payment.objects.get().state) == ("excluded", "refused")
    assert "rejected on the marketplace" in prolific.problems()
    assert prolific.listings() == [1]


def test_an_overturn_is_paid_and_withdraws_the_place_that_was_posted_again(market, holding):
    market.publish(limit=1)
    turn = market.complete()
    market.sync()
    review.reject(market.assignment(turn), actor="test", reason="Copied.")
    market.sync()
    assert market.free_places() == 1
    review.approve(market.assignment(turn), actor="test")
    market.sync()
    market.sync()
    assert (market.received(turn), market.free_places()) == (1, 0)
    assert (market.status(turn), market.bonuses(turn)) == ("approved", [])


def test_an_overturn_after_mturks_thirty_days_is_paid_as_a_bonus(mturk, holding):
    mturk.publish(limit=1)
    turn = mturk.complete()
    mturk.sync()
    review.reject(mturk.assignment(turn), actor="test", reason="Copied.")
    mturk.sync()
    mturk.skip(31 * DAY)
    builders.age(mturk.assignment(turn), days=31)
    review.approve(mturk.assignment(turn), actor="test")
    mturk.sync()
    assert (mturk.status(turn), mturk.bonuses(turn)) == ("rejected", [1])


def test_rejecting_work_that_is_paid_only_collects_it_again(market):
    market.publish(limit=1)
    turn = market.complete()
    market.sync()
    review.reject(market.assignment(turn), actor="test", reason="Copied.")
    market.sync()
    assert (market.received(turn), market.free_places(), market.problems()) == (1, 1, "")


def test_answers_that_come_after_the_study_ended_are_paid_in_the_end(prolific, crowd):
    campaign = prolific.publish(limit=1)
    turn = prolific.start()
    prolific.give_up(turn, "TIMED-OUT")
    crowd("close_hits", campaign)
    prolific.sync()
    assert campaign.postings.get().finished
    turn.answer()
    prolific.sync()
    builders.age(prolific.assignment(turn), days=7)
    prolific.sync()
    assert prolific.received(turn) == 1


def test_timed_out_work_that_is_approved_on_prolifics_site_is_not_paid_twice(prolific, crowd):
    campaign = prolific.publish(limit=1)
    turn = prolific.start().answer()
    prolific.give_up(turn, "TIMED-OUT")
    crowd("close_hits", campaign)
    prolific.sync()
    prolific.give_up(turn, "APPROVED")
    review.approve(prolific.assignment(turn), actor="test")
    prolific.sync()
    assert (prolific.received(turn), Payment.objects.get().state) == (1, "confirmed")


def test_erasing_a_worker_also_erases_their_unconfirmed_answers(mturk):
    mturk.publish()
    turn = mturk.complete()
    mturk.sync()
    mturk.start(turn.worker).answer()
    erasure.erase(mturk.assignment(turn).worker, actor="test", waive_pay=True)
    mturk.sync()
    assert not Arrival.objects.exists()
    assert (mturk.market.blocked, mturk.problems()) == (set(), "")
