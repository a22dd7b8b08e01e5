"""A study's states, and what it costs to follow them."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotations.actions.work import review
from annotations.models import Campaign, Event, Payment
from annotations.models.postings import Posting, Submission

LIST = "GET /submissions/"


@pytest.mark.parametrize("status", ["SCHEDULED", "PUBLISHING", "IN REVIEW"])
def test_a_draft_that_was_something_else_for_a_while_is_not_published(prolific, status):
    campaign = prolific.publish(live=False)
    prolific.study["status"] = status
    prolific.sync()
    prolific.study["status"] = "UNPUBLISHED"
    prolific.sync()
    assert (prolific.study["status"], campaign.live) == ("UNPUBLISHED", False)


def test_a_cancelled_schedule_ends_an_order_to_publish_that_was_waiting(prolific):
    prolific.plan()
    prolific.wire.fail("POST /studies/ID/transition/ PUBLISH", "500")
    prolific.sync()
    prolific.wire.heal()
    for action in ("SCHEDULE_PUBLISH", "CANCEL_PUBLISH"):
        prolific.market.move(prolific.study, action)
        prolific.sync()
    assert prolific.study["status"] == "UNPUBLISHED"
    assert "sync does not publish it" in prolific.problems()


def test_a_draft_that_is_deleted_while_it_waits_to_be_published_is_not(prolific):
    prolific.plan()
    prolific.wire.fail("POST /studies/ID/transition/ PUBLISH", "500")
    prolific.sync()
    prolific.sync()
    prolific.wire.heal()
    prolific.market.studies.clear()
    prolific.sync()
    assert prolific.study["status"] == "UNPUBLISHED"
    assert "sync does not publish it" in prolific.problems()


def scheduled(via):
    campaign = via.publish(live=False)
    via.market.move(via.study, "SCHEDULE_PUBLISH")
    via.sync()
    assert "It is scheduled" in via.problems()
    return campaign


def test_closing_a_scheduled_study_cancels_it_even_after_a_failure(prolific, crowd):
    campaign = scheduled(prolific)
    Campaign.objects.update(state="closed")
    prolific.wire.fail("GET /studies/ID/", "500")
    prolific.wire.fail("POST /studies/ID/transition/ CANCEL_PUBLISH", "500")
    prolific.sync()
    assert "HTTP 500" in prolific.problems()
    prolific.wire.heal()
    crowd("close_hits", campaign)
    prolific.sync()
    assert (prolific.study["status"], campaign.committed) == ("UNPUBLISHED", 0)
    assert prolific.problems() == ""


def test_the_owners_order_publishes_a_scheduled_study_now(prolific):
    scheduled(prolific)
    prolific.publish(reward="2.00")
    [study] = prolific.market.studies.values()
    assert (study["status"], study["reward"]) == ("ACTIVE", 200)


def test_a_scheduled_study_that_ran_between_two_syncs_is_real_work(prolific):
    campaign = scheduled(prolific)
    prolific.study["status"] = "ACTIVE"
    turns = [prolific.complete(), prolific.complete()]
    prolific.sync()
    assert campaign.live and [*map(prolific.received, turns)] == [1, 1]


def test_a_study_in_an_unknown_state_is_shown_and_left_alone_but_its_work_is_paid(prolific):
    prolific.publish()
    turn = prolific.complete()
    prolific.study["status"] = "SUSPENDED"
    prolific.sync()
    review.exclude(prolific.assignment(turn), actor="test", reason="Not usable.")
    prolific.sync()
    assert (prolific.received(turn), prolific.listings()) == (1, [2])
    assert "not known here: SUSPENDED" in prolific.problems()
    prolific.study["status"] = "ACTIVE"
    prolific.sync()
    assert (prolific.listings(), prolific.problems()) == ([3], "")


def test_a_submission_in_an_unknown_state_is_shown_and_waits(prolific):
    prolific.publish()
    turn = prolific.complete()
    prolific.give_up(turn, "DISPUTED")
    prolific.sync()
    assert not Payment.objects.exists()
    assert f"not known here: {turn.remote_id}." in prolific.problems()
    prolific.give_up(turn, "AWAITING REVIEW")
    prolific.sync()
    assert (prolific.received(turn), prolific.problems()) == (1, "")


def history(via, size):
    """Submissions that came and went, and that sync has seen."""
    for _ in range(size):
        row = via.market.add(via.study["id"], via.new_worker(), "RETURNED")
        yield Submission(posting_id=via.posting, remote_id=row["id"], status="returned")


def calls_of_a_sync(via):
    via.wire.calls.clear()
    via.sync()
    return list(via.wire.calls)


def test_a_sync_reads_only_what_has_changed_among_2500_submissions(prolific):
    prolific.posting = prolific.publish().postings.get().pk
    Submission.objects.bulk_create(history(prolific, 2500))
    idle = [
        "GET /studies/ID/",
        "GET /studies/ID/submissions/counts/",
        LIST,
        "GET /studies/ID/cost/",
    ]
    assert calls_of_a_sync(prolific) == idle
    turn, quitter = prolific.complete(), prolific.start()
    assert calls_of_a_sync(prolific).count(LIST) == 1
    prolific.give_up(quitter)
    assert calls_of_a_sync(prolific).count(LIST) == 1
    assert calls_of_a_sync(prolific) == idle
    assert (prolific.received(turn), prolific.assignment(quitter).state) == (1, "expired")


def test_one_that_leaves_a_status_does_not_hide_one_that_enters_it(prolific, holding):
    prolific.publish()
    first = prolific.complete()
    prolific.sync()
    prolific.on_the_site(first, "approve")
    second = prolific.complete()
    prolific.sync()
    assert prolific.assignment(second).state == "held"
    assert prolific.books() == prolific.campaign.place_cost


def test_work_is_approved_although_a_later_page_is_throttled(prolific, monkeypatch):
    prolific.publish()
    turn = prolific.complete()
    prolific.give_up(prolific.start())
    rows = prolific.market.submission_rows

    def then_throttle(query):
        prolific.wire.fail(LIST, "throttle")
        return rows(query)

    monkeypatch.setattr(prolific.market, "submission_rows", then_throttle)
    prolific.sync()
    assert prolific.received(turn) == 1
    assert "throttling" in prolific.problems()


def test_work_that_the_list_leaves_out_is_looked_up_after_its_deadline(prolific, monkeypatch):
    prolific.publish()
    turn = prolific.complete()
    monkeypatch.setattr(prolific.market, "submission_rows", lambda query: [])
    prolific.campaign.assignments.update(deadline=timezone.now())
    prolific.sync()
    assert prolific.received(turn) == 1


def test_work_is_paid_if_the_list_refuses_its_filter(prolific, monkeypatch):
    prolific.publish()
    turn = prolific.complete()
    monkeypatch.setattr("tests.fakes.prolific.FILTERED", "")
    prolific.sync()
    assert (prolific.received(turn), prolific.problems()) == (1, "")


def test_a_newcomer_never_reads_the_list_and_waits_at_most_one_sync(prolific):
    prolific.publish(limit=5)
    turns = [prolific.start() for _ in range(5)]
    prolific.give_up(turns[-1])
    prolific.wire.calls.clear()
    newcomer = prolific.start()
    assert newcomer.notice == "unconfirmed"
    assert prolific.wire.calls == ["GET /submissions/ID/"] * 5
    prolific.sync()
    assert newcomer.open(newcomer.url).consent().form.boxes

    prolific.study["total_available_places"] += 1  # on the site, with no task behind it
    spare = prolific.start()
    prolific.sync()
    assert spare.open(spare.url).consent().notice == "no_work"


def test_a_campaign_at_rest_is_looked_at_hourly_for_a_month(prolific):
    prolific.publish(limit=1)
    prolific.complete()
    prolific.sync()
    assert calls_of_a_sync(prolific) == []
    Posting.objects.update(read_at=timezone.now() - timedelta(minutes=61))
    assert len(calls_of_a_sync(prolific)) == 4
    Posting.objects.update(read_at=None)
    Event.objects.update(time=timezone.now() - timedelta(days=31))
    assert calls_of_a_sync(prolific) == []
