"""The language test on the marketplaces."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from annotations.actions.quality import language_tests
from annotations.actions.work import workers
from annotations.lib.errors import Refused
from annotations.models import Assignment, Worker
from annotations.models.screening import LanguageResult
from annotations.recruiters import listings
from tests.annotations.admin.researcher import Researcher, at, said
from tests.fakes.prolific_rules import screen_out
from tests.recruiting.drivers import Turn

PAY, COST = Decimal("0.27"), Decimal("0.39")  # two minutes at 8 an hour, and with the fee


def sit(via, turn, right):
    questions = language_tests.ahead(via.campaign, turn.worker).questions
    chosen = {q.name: (q.right + (n >= right)) % 4 for n, q in enumerate(questions)}
    return turn.post(turn.form, turn.form.data | chosen)


def fail(via):
    """Fail the test and do as the page says."""
    turn = sit(via, via.start(), right=0)
    code = screen_out(via.study)[0]
    if code and f"complete?cc={code}" in turn.page.text:
        via.market.complete(via.market.submissions[turn.remote_id], code)
    else:
        assert "return this study on Prolific" in turn.page.text
        via.give_up(turn)
    return turn


def test_a_participant_is_warned_passes_once_and_is_paid_once_a_task(prolific):
    warning = listings.screening(prolific.publish(language_test=True).postings.get())
    first = prolific.accept(prolific.new_worker())
    assert warning in prolific.study["description"] and not warning.isascii() and "0.27" in warning
    assert warning in first.open(first.url).page.text
    assert not Worker.objects.exists()
    test = first.consent().form
    assert not Assignment.objects.exists()
    sit(prolific, first, right=4)
    first.post(test, test.data)  # a second tap
    prolific.hand_in(first.answer())

    second = prolific.accept(first.worker)
    assert warning not in second.open(second.url).page.text
    prolific.hand_in(second.consent().answer())
    prolific.sync()
    prolific.sync()
    assert [prolific.received(turn) for turn in (first, second)] == [1, 1]
    assert Assignment.objects.filter(state="counted").count() == 2


@pytest.mark.parametrize("screens_out", [True, False])
def test_whoever_fails_is_paid_once_and_the_place_goes_to_another(prolific, screens_out):
    prolific.market.screens_out = screens_out
    campaign = prolific.publish(language_test=True, limit=1)
    prolific.study["submissions_config"]["max_submissions_per_participant"] = 2
    failed = fail(prolific)
    assert failed.notice == "language_test" and "0.27 USD for your time" in failed.page.text
    assert prolific.study["completion_codes"][0]["code"] not in failed.page.text
    again = prolific.start(failed.worker)
    assert again.notice == "language_test" and "0.27" not in again.page.text
    assert "complete?cc=" not in again.page.text
    prolific.give_up(again)

    passed = prolific.hand_in(sit(prolific, prolific.start(), right=5).answer())
    prolific.sync()
    prolific.sync()
    assert [*map(prolific.received, (failed, again, passed))] == [PAY, 0, 1]
    assert prolific.status(failed) == ("screened out" if screens_out else "returned")
    assert (prolific.listings(), prolific.problems()) == ([1], "")
    assert prolific.books() == campaign.committed == campaign.place_cost + COST


def test_whoever_fails_and_times_out_is_paid_after_the_campaign_has_closed(prolific, crowd):
    campaign = prolific.publish(language_test=True)
    failed = sit(prolific, prolific.start(), right=3)
    assert "complete?cc=" in failed.open(failed.url).page.text
    crowd("close_hits", campaign)
    prolific.give_up(failed, "TIMED-OUT")
    prolific.sync()
    assert (prolific.received(failed), prolific.books(), campaign.committed) == (PAY, COST, COST)


@pytest.mark.parametrize("screens_out", [True, False])
def test_screen_outs_stop_at_the_budget_and_go_on_when_it_rises(prolific, crowd, screens_out):
    prolific.market.screens_out = screens_out
    with pytest.raises(Refused, match=r"costs 2\.60"):
        prolific.plan(language_test=True, limit=1, budget="2.59")
    campaign = prolific.publish(language_test=True, limit=1, budget="2.60")
    turns = [fail(prolific) for _ in range(3)]
    prolific.sync()
    assert [*map(prolific.received, turns)] == [PAY] * 3
    assert prolific.study["status"] == "PAUSED" and "nobody new is hired" in prolific.problems()
    crowd("change_campaign", campaign, "--budget", 4)
    last = fail(prolific)
    prolific.sync()
    assert (prolific.received(last), prolific.books(), prolific.problems()) == (PAY, 4 * COST, "")


def test_screen_outs_past_the_budget_can_be_paid_after_closing(prolific, crowd):
    prolific.market.screens_out = False
    campaign = prolific.publish(language_test=True, limit=1, budget="2.60")
    turns = [fail(prolific) for _ in range(4)]
    prolific.hand_in(sit(prolific, prolific.start(), right=5).answer())
    crowd("close_hits", campaign)
    prolific.sync()
    assert f"until you raise the budget: {turns[-1].remote_id}." in prolific.problems()
    crowd("change_campaign", campaign, "--budget", 3)
    prolific.sync()
    assert ([*map(prolific.received, turns)], prolific.problems()) == ([PAY] * 4, "")


def test_a_screen_out_that_is_paid_as_a_bonus_and_then_by_its_code_is_booked_twice(prolific):
    prolific.publish(language_test=True)
    prolific.give_up(turn := sit(prolific, prolific.start(), right=0), "TIMED-OUT")
    prolific.sync()
    code = screen_out(prolific.study)[0]
    prolific.market.complete(prolific.market.submissions[turn.remote_id], code)
    prolific.sync()
    assert (prolific.received(turn), prolific.books()) == (2 * PAY, 2 * COST)


def test_a_study_that_paused_itself_starts_again_but_not_one_that_the_owner_paused(prolific):
    prolific.publish(language_test=True, limit=1)
    for _ in range(3):
        fail(prolific)
    assert prolific.study["status"] == "PAUSED"
    prolific.sync()
    assert (prolific.study["status"], screen_out(prolific.study)[1]["slots"]) == ("ACTIVE", 6)
    prolific.sync()
    prolific.market.move(prolific.study, "PAUSE")
    prolific.sync()
    assert prolific.study["status"] == "PAUSED"


def test_a_screen_outs_bonus_with_no_reply_waits_for_the_owner(prolific):
    prolific.market.screens_out = False
    campaign, owner = prolific.publish(language_test=True), Researcher()
    turn = fail(prolific)
    prolific.wire.fail("POST /bulk-bonus-payments/ID/pay/", "500", times=1)
    prolific.sync()
    prolific.sync()
    assert prolific.received(turn) == 0 and f"unknown fate: {turn.remote_id}" in prolific.problems()
    assert "was screened out" in said(owner.open(at("campaign", campaign.pk)))
    assert "unknown fate: 1" in said(owner.open(at("index")))
    owner.send(at("settle"), submission=turn.remote_id, verdict="pay")
    prolific.sync()
    assert (prolific.received(turn), prolific.problems()) == (PAY, "")


def test_a_draft_is_published_with_a_screen_out_below_its_new_reward(prolific):
    prolific.publish(language_test=True, live=False)
    prolific.publish(language_test=True, reward="0.14", minutes=1)
    [study] = prolific.market.studies.values()
    assert (study["status"], screen_out(study)[1]["fixed_screen_out_reward"]) == ("ACTIVE", 13)


def test_submitting_after_failing_is_not_rejected_and_the_task_is_offered_again(prolific):
    prolific.publish(language_test=True, limit=1, budget=10)
    failed = sit(prolific, prolific.start(), right=0)
    prolific.market.complete(prolific.market.submissions[failed.remote_id], "NOCODE")
    prolific.sync()
    assert (prolific.status(failed), prolific.free_places()) == ("submitted", 1)
    assert "settle_submission" in prolific.problems()


def test_a_new_submission_brings_no_new_attempt_until_a_day_has_passed(prolific):
    prolific.publish(language_test=True)
    failed = prolific.start()
    test = failed.form
    prolific.give_up(sit(prolific, failed, right=0))
    again = prolific.accept(failed.worker)
    assert again.open(again.url).notice == "language_test"
    test.action = again.url
    assert again.post(test, {"attempt": 2}).notice == "language_test"
    assert (LanguageResult.objects.count(), Assignment.objects.count()) == (1, 0)
    LanguageResult.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert sit(prolific, again.open(again.url).consent(), right=5).form.boxes


def test_nobody_sits_it_under_false_ids_after_returning_or_when_blocked(prolific):
    prolific.publish(language_test=True)
    turn = prolific.start()
    assert prolific.forge(worker=turn.worker).notice == "impostor"
    prolific.give_up(turn)
    assert sit(prolific, turn, right=0).notice == "ended"
    workers.block(Worker.objects.get(), actor="test")
    assert prolific.start(turn.worker).notice == "blocked"
    assert not LanguageResult.objects.exists()


def test_a_drafts_preview_shows_it_and_stores_nothing(prolific):
    prolific.publish(language_test=True, live=False)
    turn = Turn("preview").open(prolific.market.address(prolific.study["id"], "a", "b"))
    assert turn.consent().page.text.count("<fieldset") == 5
    assert turn.post(turn.form, turn.form.data).answer().notice == "tried"
    assert not Worker.objects.exists()


def test_mturk_refuses_it(mturk):
    with pytest.raises(Refused, match="in another's name"):
        mturk.plan(language_test=True)
