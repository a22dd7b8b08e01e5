"""Failures that users of Dallinger, psiTurk, Potato, ParlAI, JATOS and others have reported."""

import pytest
from django.core.management import CommandError
from django.db import IntegrityError, transaction

from annotations.actions.work import review
from annotations.models import Assignment, Payment, Sentence
from annotations.recruiters.prolific.client import PAGE_SIZE
from mturk import documents
from tests import builders


def collected():
    return [*Sentence.objects.usable().filter(language="ta").values_list("text", flat=True)]


def test_01_one_launch_posts_its_hits_once(mturk, crowd):
    command = ["publish_hits", "--lang", "ta", "--via", "mturk", "--yes"]
    mturk.wire.fail("CreateHIT", "lost")
    mturk.wire.fail("ListHITs", "lost")
    with pytest.raises(CommandError, match="does not answer"):
        crowd(*command)
    mturk.wire.heal()
    mturk.skip(2 * 86_400)
    crowd(*command)
    crowd(*command)
    assert mturk.listings() == [1, 1]


def test_02_a_create_that_boto3_resends_is_one_hit(mturk):
    mturk.wire.fail("CreateHIT", "lost", times=1)
    campaign = mturk.publish(limit=1)
    assert mturk.wire.calls.count("CreateHIT") == 2
    assert [campaign.postings.get().remote_id] == [*mturk.market.hits]


def test_03_a_refresh_approves_nothing_again(market):
    market.publish()
    turn = market.complete()
    market.sync()
    market.wire.calls.clear()
    turn.open(turn.page.request["PATH_INFO"])
    review.approve(market.assignment(turn), actor="test")
    market.sync()
    assert not [call for call in market.wire.calls if "approve" in call.lower()]
    assert market.problems() == ""


def test_04_the_database_refuses_a_second_turn_at_a_task(market):
    market.publish(limit=1, redundancy=3)
    turn = market.complete()
    market.sync()
    again = market.assignment(turn)
    again.pk, again.remote_id = None, "another"
    with pytest.raises(IntegrityError), transaction.atomic():
        again.save()


def test_05_an_assignment_id_that_passes_on_pays_the_second_worker(mturk, crowd):
    campaign = mturk.publish(limit=1)
    first = mturk.start().answer()
    mturk.give_up(first)
    second = mturk.complete()
    assert second.remote_id == first.remote_id
    mturk.sync()
    crowd("pay_bonus", campaign, "--worker", second.worker, "--amount", 1, "--yes")
    assert collected() == [second.answers["text-1"]]
    assert [bonus["WorkerId"] for bonus in mturk.market.bonuses] == [second.worker]


def test_06_finished_work_that_timed_out_is_not_shown_as_paid(prolific, crowd):
    campaign = prolific.publish(limit=1)
    turn = prolific.start().answer()
    prolific.give_up(turn, "TIMED-OUT")
    prolific.sync()
    assignment = prolific.assignment(turn)
    assert not Payment.objects.exists()
    assert (
        f"timed out on the marketplace, and unpaid: assignment {assignment.pk}."
        in crowd("status")[0]
    )

    crowd("review_work", campaign, "--approve", assignment.pk)
    prolific.sync()
    assert prolific.bonuses(turn) == [1]
    assert (Payment.objects.get().state, len(collected())) == ("confirmed", 1)
    assert prolific.problems() == ""


def test_07_returns_free_their_work_and_recruit_nobody_extra(prolific):
    prolific.publish(limit=1)
    for _ in range(5):
        turn = prolific.start()
        assert turn.form.boxes
        prolific.give_up(turn)
        prolific.sync()
    assert prolific.listings() == [1]
    assert prolific.campaign.committed == prolific.campaign.place_cost


def test_08_abandoned_work_does_not_turn_a_newcomer_away(prolific):
    prolific.publish(limit=1)
    quitter = prolific.start()
    builders.age(prolific.assignment(quitter), minutes=31)
    prolific.give_up(quitter, "TIMED-OUT")
    newcomer = prolific.complete()  # before any sync
    prolific.sync()
    assert collected() == [newcomer.answers["text-1"]]


@pytest.mark.parametrize("before", [PAGE_SIZE + 20, PAGE_SIZE - 1], ids=["09", "10"])
def test_09_10_every_page_is_read_and_none_past_a_full_last_one(prolific, before):
    prolific.publish(limit=1)
    for _ in range(before):
        prolific.give_up(prolific.accept(prolific.new_worker()))
    turn = prolific.complete()
    prolific.sync()
    assert prolific.received(turn) == 1
    assert prolific.problems() == ""


def test_11_the_exit_form_has_the_answer_field_that_mturk_demands(mturk):
    mturk.publish(limit=1)
    turn = mturk.complete()
    assert documents.read_answers(mturk.market.assignment(turn.remote_id)["Answer"])


def test_12_no_page_sets_or_needs_a_cookie(market):
    market.publish(limit=1)
    turn = market.accept(market.new_worker())
    pages = [turn.open(turn.url).page, turn.consent().page, turn.answer().page]
    assert [(page.status_code, len(page.cookies)) for page in pages] == [(200, 0)] * 3


def test_13_a_worker_who_had_only_accepted_when_it_closed_is_paid(market, crowd):
    campaign = market.publish()
    turn = market.accept(market.new_worker())
    crowd("close_hits", campaign)
    market.sync()
    market.hand_in(turn.open(turn.url).consent().answer())
    market.sync()
    assert market.received(turn) == 1


def test_14_a_hit_of_nine_is_followed_by_a_new_one_and_a_refusal_is_shown(mturk, crowd):
    mturk.publish(limit=1, redundancy=9)
    turn = mturk.complete()
    mturk.sync()
    review.exclude(mturk.assignment(turn), actor="test", reason="Not usable.")
    balance, mturk.market.balance = mturk.market.balance, 0
    with pytest.raises(CommandError, match="InsufficientFunds"):
        crowd("sync_hits")
    assert "InsufficientFunds" in crowd("status")[0]

    mturk.market.balance = balance
    crowd("sync_hits")
    assert mturk.listings() == [9, 1]
    assert mturk.start(turn.worker).notice == "seen"
    assert mturk.problems() == ""


def test_15_answers_never_pass_through_mturk(mturk):
    mturk.publish(limit=1, lang="hi")
    text = "एक कुत्ता 🐕 बगीचे में दौड़ रहा है।"
    turn = mturk.hand_in(mturk.start().answer("hi", **{"text-1": text}))
    mturk.sync()
    assert Sentence.objects.usable().get(language="hi").text == text
    assert [*turn.form.data] == ["assignmentId", "receipt"]
    assert Assignment.objects.get().state == "counted"
