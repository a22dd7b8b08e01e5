"""What holds for every recruiter."""

import logging
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError

from annotations.actions.work import review
from annotations.models import Payment, Sentence
from tests import builders
from tests.fakes.prolific import TOKEN


@pytest.fixture
def via(any_recruiter):
    return any_recruiter


def collected():
    return sorted(Sentence.objects.usable().filter(language="ta").values_list("text", flat=True))


def test_work_counts_and_is_paid_once(via):
    campaign = via.publish()
    turns = [via.complete(), via.complete()]
    via.sync()
    via.sync()
    assert collected() == sorted(turn.answers["text-1"] for turn in turns)
    assert [via.received(turn) for turn in turns] == [1, 1]
    assert campaign.committed == 2 * campaign.place_cost
    assert via.start() is None
    assert via.problems() == ""


def test_a_made_up_address_takes_no_place_and_no_money(via):
    campaign = via.publish(limit=1)
    before = campaign.committed
    for _ in range(3):
        via.forge()
    via.sync()
    assert (collected(), campaign.committed) == ([], before)
    assert not Payment.objects.exists()
    turn = via.complete()
    via.sync()
    assert collected() == [turn.answers["text-1"]]


def test_submitting_twice_stores_and_pays_once(via):
    via.publish(limit=1)
    turn = via.start()
    form = turn.form
    first = turn.answer().answers
    assert turn.post(form, form.filled("ta")).notice == "not_saved"
    via.hand_in(turn.post(form, first))
    via.sync()
    turn.post(form, form.filled("ta"))
    via.sync()
    assert collected() == [first["text-1"]]
    assert via.received(turn) == 1


def test_an_abandoned_place_goes_to_the_next_worker(via):
    via.publish(limit=1)
    quitter = via.start()
    assert via.start() is None
    via.give_up(quitter)
    via.sync()
    turn = via.complete()
    via.sync()
    assert collected() == [turn.answers["text-1"]]
    assert Payment.objects.count() == 1


def test_republishing_stops_at_the_budget(via, crowd):
    campaign = via.publish(limit=1)
    crowd("change_campaign", campaign, "--budget", 3 * campaign.place_cost)
    turns = []
    while (turn := via.start()) and len(turns) < 9:
        turns.append(via.hand_in(turn.answer()))
        via.sync()
        review.exclude(via.assignment(turn), actor="test", reason="Not usable.")
        via.sync()
    assert [via.received(turn) for turn in turns] == [1, 1, 1]
    assert campaign.committed == campaign.budget
    assert "budget" in via.problems()

    crowd("change_campaign", campaign, "--budget", 4 * campaign.place_cost)
    assert via.start()


def test_closing_stops_new_starts_and_pays_those_at_work(via, crowd):
    campaign = via.publish(limit=3)
    turn = via.start()
    crowd("close_hits", campaign)
    assert via.start() is None
    via.sync()
    via.hand_in(turn.answer())
    via.sync()
    assert via.received(turn) == 1
    assert len(collected()) == 1
    assert campaign.committed == campaign.place_cost


def test_a_paused_campaign_resumes(via, crowd):
    campaign = via.publish()
    crowd("change_campaign", campaign, "--pause")
    assert via.start() is None
    crowd("change_campaign", campaign, "--resume")
    assert via.start()


def test_publishing_more_extends_the_campaign_within_an_exact_budget(via):
    campaign = via.publish(limit=1)
    assert via.publish(limit=3, budget=3 * campaign.place_cost) == campaign
    assert [bool(via.start()) for _ in range(4)] == [True, True, True, False]


def test_one_worker_never_does_an_item_twice(via):
    via.publish(limit=1, redundancy=2)
    turn = via.complete()
    via.sync()
    again = via.start(turn.worker)
    assert again is None or again.notice == "no_work"
    assert Payment.objects.count() == 1


def test_held_work_is_paid_before_the_deadline_and_stays_out_of_the_data(via, monkeypatch):
    monkeypatch.setattr(
        "annotations.actions.quality.screening.flags", lambda *_: [{"signal": "odd"}]
    )
    via.publish(limit=1)
    turn = via.complete()
    via.sync()
    assert via.received(turn) == 0
    builders.age(via.assignment(turn), days=7)
    via.sync()
    assert (via.received(turn), collected()) == (1, [])


def test_a_bonus_lifts_everyone_to_an_hourly_rate_once(via, crowd):
    campaign = via.publish(limit=3)
    first = via.complete()
    turns = [first, via.complete(first.worker), via.complete()]
    via.sync()
    for turn, minutes in zip(turns, [9, 10, 30], strict=True):
        assignment = via.assignment(turn)
        assignment.time_worked = timedelta(minutes=minutes)
        assignment.save()
    assert "6.00 USD an hour" in crowd("status")[0]

    with pytest.raises(CommandError, match="--budget"):
        crowd("pay_bonus", campaign, "--hourly", 600, "--yes")
    crowd("pay_bonus", campaign, "--hourly", 9, "--yes")
    assert "already" in crowd("pay_bonus", campaign, "--hourly", 9, "--yes")[1]
    assert [via.received(turn) for turn in turns] == [1, 2, Decimal("1.50")]


def test_the_same_bonus_is_not_given_twice(via, crowd):
    campaign = via.publish()
    turn = via.complete()
    via.sync()
    command = ["pay_bonus", campaign, "--worker", turn.worker, "--yes", "--amount"]
    crowd(*command, "0.25")
    for amount in ("0.25", "0", "0.001", "nan", "1e99"):
        with pytest.raises(CommandError, match=r"already has|Give an amount"):
            crowd(*command, amount)
    assert via.received(turn) == Decimal("1.25")


def test_a_blocked_worker_gets_no_task(via, crowd):
    via.publish()
    turn = via.complete()
    via.sync()
    crowd("block_worker", turn.worker)
    again = via.start(turn.worker)
    assert again is None or again.notice == "blocked"


def test_any_script_and_emoji_reach_the_corpus(via, crowd):
    via.publish(limit=1)
    text = "ஒரு நாய் <பூங்காவில்> & ஓடுகிறது 😀"
    via.hand_in(via.start().answer(**{"text-1": text}))
    via.sync()
    assert text in crowd("export_corpus", "--pair", "ta-en")[0]


def test_credentials_reach_no_log_page_or_export(via, crowd, caplog):
    caplog.set_level(logging.INFO)
    via.publish()
    turn = via.complete()
    via.sync()
    shown = [turn.page.text, *crowd("export_corpus", "--pair", "ta-en")]
    for call in set(via.wire.calls) if via.wire else ():
        via.wire.fail(call, "500")
    via.sync()
    shown += [*crowd("status", "--json"), caplog.text]
    assert not [text for text in shown if TOKEN in text or "testing-secret" in text]
