"""What the owner does on Prolific's own site is followed, also when reading it is hard."""

from decimal import Decimal

import pytest
from django.core.management import CommandError

from annotations.actions.campaigns import publishing
from annotations.actions.work import review
from annotations.models import Payment
from annotations.models.postings import Posting
from tests.recruiting import test_language_test
from tests.recruiting.test_prolific_money import COST
from tests.recruiting.test_prolific_states import LIST, calls_of_a_sync

COUNTS = "GET /studies/ID/submissions/counts/"


@pytest.mark.parametrize("when", ["as it is published", "in the draft", "afterwards"])
def test_places_that_the_owner_takes_off_are_not_put_back(prolific, when):
    campaign = prolific.publish(live=when == "afterwards", redundancy=2)
    prolific.study["total_available_places"] = 1
    if when == "in the draft":
        prolific.sync()
    if when != "afterwards":
        prolific.market.move(prolific.study, "PUBLISH")
    prolific.sync()
    assert (prolific.listings(), campaign.committed) == ([1], COST)
    turn = prolific.complete()
    prolific.sync()
    review.exclude(prolific.assignment(turn), actor="test", reason="Not usable.")
    prolific.sync()
    assert (prolific.listings(), prolific.books(), campaign.committed) == ([1], COST, COST)
    assert "Places that are not offered: 4." in prolific.problems()

    prolific.market.change(prolific.study, {"total_available_places": 5})
    prolific.sync()
    assert (prolific.free_places(), campaign.committed, prolific.problems()) == (4, 5 * COST, "")


def test_publishing_more_after_that_adds_only_the_places_that_were_agreed(prolific):
    prolific.publish(live=False, limit=1, redundancy=3)
    prolific.study["total_available_places"] = 1
    prolific.market.move(prolific.study, "PUBLISH")
    prolific.sync()
    prolific.publish(limit=2, redundancy=3)
    assert prolific.listings() == [4]


def test_publishing_the_draft_from_here_sets_its_places_again(prolific):
    prolific.publish(live=False)
    prolific.study["total_available_places"] = 1
    prolific.sync()
    prolific.publish()
    assert (prolific.free_places(), prolific.problems()) == (2, "")


def test_a_partial_approval_is_booked_at_what_was_paid_and_not_paid_again(prolific, holding):
    prolific.publish(limit=3)
    whole, first, second = (prolific.complete() for _ in range(3))
    prolific.on_the_site(whole, "approve")
    for turn, cents in ((first, 40), (second, 70)):
        prolific.approve_partly(turn, cents)
        prolific.sync()
        review.approve(prolific.assignment(turn), actor="test")
        prolific.sync()
        payment = prolific.assignment(turn).payments.get()
        assert (payment.state, payment.amount) == ("confirmed", Decimal(cents) / 100)
        assert prolific.received(turn) == payment.amount
    assert (prolific.books(), prolific.listings()) == (COST + Decimal("1.59"), [3])
    assert all(each in prolific.problems() for each in (first.remote_id, "They got 1.10 USD"))

    prolific.study["reward"] = 200
    prolific.on_the_site(first, "approve")
    Posting.objects.update(read_at=None)
    prolific.sync()
    paid = Payment.objects.order_by("amount").values_list("amount", flat=True)
    assert (list(paid), prolific.books()) == ([Decimal("0.70"), 2, 2], Decimal("6.73"))


def test_a_partial_approval_counts_in_full_until_its_amount_is_known(prolific):
    prolific.publish()
    prolific.approve_partly(prolific.accept(prolific.new_worker()), 40)
    prolific.wire.fail("GET /studies/ID/cost/", "500")
    prolific.sync()
    assert prolific.books() == COST and "has not said how much" in prolific.problems()
    prolific.wire.heal()
    prolific.sync()
    assert prolific.books() == Decimal("0.58") and "They got 0.40 USD" in prolific.problems()


def test_an_approval_is_not_sent_on_top_of_a_partial_one_that_sync_could_not_read(
    prolific, holding
):
    prolific.publish()
    turn = prolific.complete()
    prolific.sync()
    prolific.approve_partly(turn, 40)
    review.approve(prolific.assignment(turn), actor="test")
    prolific.wire.fail(COUNTS, "500")
    prolific.sync()
    assert prolific.received(turn) == Decimal("0.40")


@pytest.mark.parametrize("call", ["GET /studies/ID/", COUNTS, LIST])
def test_a_study_is_paused_and_stopped_while_reading_it_fails(prolific, crowd, call):
    campaign = prolific.publish()
    turn = prolific.complete()
    prolific.wire.fail(call, "500")
    publishing.set_state(campaign, "paused", actor="test")
    prolific.sync()
    assert prolific.study["status"] == "PAUSED"
    with pytest.raises(CommandError, match="HTTP 500"):
        crowd("close_hits", campaign)
    assert prolific.study["id"] in prolific.market.stopped
    prolific.wire.heal()
    prolific.sync()
    prolific.sync()
    assert (prolific.received(turn), campaign.committed, prolific.problems()) == (1, COST, "")


def test_so_is_a_draft_that_was_just_published_on_the_site(prolific):
    campaign = prolific.publish(live=False)
    prolific.market.move(prolific.study, "PUBLISH")
    publishing.set_state(campaign, "closed", actor="test")
    prolific.wire.fail(COUNTS, "500")
    prolific.sync()
    assert prolific.study["id"] in prolific.market.stopped


def test_two_submissions_that_swap_statuses_are_found_by_idle_syncs(prolific, holding, monkeypatch):
    monkeypatch.setattr("annotations.recruiters.prolific.client.PAGE_SIZE", 1)
    prolific.publish(limit=3, redundancy=2)
    _, first, second = (prolific.complete() for _ in range(3))
    prolific.give_up(second, "REJECTED")
    prolific.sync()
    prolific.sync()
    prolific.give_up(first, "REJECTED")
    prolific.on_the_site(second, "unreject")
    for _ in range(3):
        prolific.sync()
    statuses = [prolific.assignment(turn).submission.status for turn in (first, second)]
    assert statuses == ["rejected", "submitted"]
    assert [len(calls_of_a_sync(prolific)) for _ in range(4)] == [4] * 4


def test_a_screen_out_gets_no_bonus_on_a_status_that_is_stale(prolific):
    prolific.market.screens_out = False
    prolific.publish(language_test=True)
    turn = test_language_test.fail(prolific)
    prolific.wire.fail("POST /submissions/bonus-payments/", "500")
    prolific.sync()
    prolific.wire.heal()
    prolific.on_the_site(turn, "approve")
    prolific.wire.site.submission_rows = lambda query: []
    prolific.sync()
    assert (prolific.received(turn), prolific.books()) == (1, COST)
