"""What a failed control does on each marketplace."""

import pytest

from annotations.actions import controls
from annotations.kinds.judging import FAILED
from annotations.models import Control
from annotations.recruiters import wording
from tests import raters
from tests.recruiting.test_kinds import judge


def publish(via, folder):
    raters.add_sentences(via.collection, folder, "ta")
    via.publish(task="rate", limit=1, redundancy=1)


def careless(slot):
    return {"score": 1}


def test_on_prolific_a_failed_control_is_paid_excluded_and_its_place_reopened(prolific, tmp_path):
    publish(prolific, tmp_path)
    turn = judge(prolific, careless)
    assert (prolific.assignment(turn).state, prolific.received(turn)) == ("excluded", 1)
    assert (prolific.listings(), prolific.free_places()) == ([2], 1)


def test_on_mturk_it_is_rejected_and_republished_until_the_control_is_retired(mturk, tmp_path):
    publish(mturk, tmp_path)
    turn = judge(mturk, careless)
    feedback = mturk.market.assignment(turn.remote_id)["RequesterFeedback"]
    assert feedback == wording.rejection(mturk.campaign, FAILED)
    assert (mturk.status(turn), mturk.listings(), mturk.free_places()) == ("rejected", [2], 1)

    for control in Control.objects.filter(answers__isnull=False):
        controls.retire(control, actor="test")
    mturk.sync()
    assert (mturk.status(turn), mturk.free_places()) == ("approved", 0)


def test_an_overturn_that_the_budget_holds_up_is_shown(mturk, tmp_path, crowd):
    publish(mturk, tmp_path)
    crowd("change_campaign", mturk.campaign, "--budget", mturk.campaign.place_cost)
    turn = judge(mturk, careless)
    for control in Control.objects.filter(answers__isnull=False):
        controls.retire(control, actor="test")
    assert "retired control" in mturk.problems()
    crowd("change_campaign", mturk.campaign, "--budget", 100)
    mturk.sync()
    mturk.sync()
    assert mturk.status(turn) == "approved"


@pytest.mark.parametrize("language", ["hi", "ta"])
def test_feedback_is_in_the_workers_language_and_long_enough_for_prolific(link, language):
    feedback = wording.rejection(link.plan(lang=language), FAILED)
    assert len(feedback) >= 100
    assert not any(letter.isascii() and letter.isalpha() for letter in feedback)
