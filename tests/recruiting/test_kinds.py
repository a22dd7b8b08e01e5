"""The kinds other than describe, on the marketplaces."""

from types import SimpleNamespace

import pytest

from annotations.actions.content import selection
from annotations.actions.quality import controls
from annotations.lib.errors import Refused
from annotations.models.postings import Arrival
from annotations.reports.results import judgements
from tests import raters, voices


def judge(via, answer=None, worker=None):
    turn = via.start(worker)
    if arrival := Arrival.objects.filter(remote_id=turn.remote_id).first():
        dealt = {"task": arrival.posting.task, "layout": arrival.layout}
        page = SimpleNamespace(campaign=via.campaign, **dealt)
    else:
        page = via.assignment(turn)
    via.hand_in(turn.answer(**raters.inputs(page, answer)))
    via.sync()
    return turn


@pytest.mark.parametrize("kind", ["translate", "compare", "grade"])
def test_each_kind_is_done_and_paid(market, kind, tmp_path):
    selection.select(market.collection, top=2, hold_out=2)
    for system in ("old", "new"):
        raters.add_sentences(market.collection, tmp_path, "ta", system=system)
    market.publish(task=kind, limit=1)
    turn = judge(market)
    assert (market.assignment(turn).state, market.received(turn)) == ("counted", 1)


def test_a_rewrite_is_done_and_paid(market, tmp_path):
    raters.add_sentences(market.collection, tmp_path, "hi")
    raters.teach("hi", "ta")
    market.publish(task="rewrite", source="hi", limit=1)
    turn = judge(market)
    assert (market.assignment(turn).state, market.received(turn)) == ("counted", 1)


def test_a_failed_rating_is_republished_and_paid_once_its_control_is_retired(market, tmp_path):
    raters.add_sentences(market.collection, tmp_path, "ta")
    campaign = market.publish(task="rate", limit=1)
    failed = judge(market, lambda slot: {"score": 2})
    assert market.received(failed) == (market.name == "prolific")
    market.sync()
    passed = [judge(market), judge(market)]
    assert len(list(judgements.rows(campaign))) == 2
    if market.name == "prolific":  # On MTurk a task has one control for everyone.
        assert len({str(market.assignment(turn).layout) for turn in [failed, *passed]}) > 1

    control = market.assignment(failed).answers.get(item=None).control
    assert controls.retire(control, actor="test") == 1
    market.sync()
    assert (market.assignment(failed).state, market.received(failed)) == ("surplus", 1)


def test_a_real_rating_round_never_shows_a_sandboxs_sentences(mturk, link):
    mturk.publish(live=False, limit=1)
    mturk.complete()
    mturk.sync()
    rehearsal = mturk.publish(live=False, task="rate")
    with pytest.raises(Refused, match="sandbox campaign ta-gif"):
        link.publish(task="rate")

    link.publish(limit=1)
    real = link.complete().answers["text-1"]
    shown = link.publish(task="rate").tasks.values_list("items__first__text", flat=True)
    assert [*shown] == [real]
    assert rehearsal.tasks.get().items.get().first.text != real


def test_a_voice_is_recorded_only_where_its_speaker_is_known(market):
    if market.name == "mturk":
        for terms in ({"answer": "speech"}, {"task": "transcribe"}):
            with pytest.raises(Refused, match="could not be kept private"):
                market.publish(**terms)
        return
    market.publish(answer="speech", limit=1)
    turn = market.start()
    long = voices.wav() + bytes(3_000_000)  # over what a stranger may send
    market.hand_in(turn.answer(**{"recording-1": voices.upload(long)}))
    market.sync()
    assert (market.assignment(turn).recordings.usable().count(), market.received(turn)) == (1, 1)
