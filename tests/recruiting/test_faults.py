"""Every remote write under every fault: it happens exactly once."""

import os
import signal
import time
import traceback
from contextlib import contextmanager
from copy import deepcopy
from decimal import Decimal

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.db import connection, connections, transaction

from annotations.actions import sync
from annotations.actions.campaigns import publishing as campaigns
from annotations.actions.money import bonuses
from annotations.actions.work import review, workers
from annotations.models import Payment
from mturk.sandbox.market import DAY
from tests import builders
from tests.fakes.prolific_rules import screen_out
from tests.recruiting import test_language_test

PAY_BONUS = "POST /bulk-bonus-payments/ID/pay/"
BONUS = Decimal("0.50")

# Each scene makes a write due, and returns a check of what must hold in the end.


def publishing(via):
    via.plan(limit=1)
    return lambda: via.listings() == [1] and via.free_places() == 1


def reviewed(via):
    via.publish(limit=1)
    turn = via.complete()
    via.sync()
    return turn, via.assignment(turn)


def growing(via):
    review.exclude(reviewed(via)[1], actor="test", reason="Not usable.")
    return lambda: via.listings() == [2] and via.free_places() == 1


def halting(state):
    def scene(via):
        campaigns.set_state(via.publish(limit=1), state, actor="test")
        return lambda: via.free_places() == 0

    return scene


def resuming(via):
    halting("paused")(via)
    via.sync()
    campaigns.set_state(via.campaign, "open", actor="test")
    return lambda: via.listings() == [1] and via.free_places() == 1


def settled(via, turn, amount, *states):
    payments = via.assignment(turn).payments.filter(settled_at__isnull=False).order_by("pk")
    return lambda: (
        via.received(turn) == amount and (*payments.values_list("state", flat=True),) == states
    )


def approving(via):
    via.publish(limit=1)
    turn = via.complete()
    return lambda: settled(via, turn, 1, "confirmed")()


def rejecting(via):
    via.publish(limit=1)
    turn = via.complete()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("annotations.actions.quality.screening.flags", lambda *_: [{"signal": "odd"}])
        via.sync()
    review.reject(via.assignment(turn), actor="test", reason="Copied.")
    via.turn, check = turn, settled(via, turn, 0, "refused")
    return lambda: check() and via.status(turn) == "rejected" and via.free_places() == 1


def overturning(via):
    rejecting(via)
    via.sync()
    review.approve(via.assignment(via.turn), actor="test")
    return settled(via, via.turn, 1, "confirmed")


def tipping(via):
    via.turn, assignment = reviewed(via)
    bonuses.pay(via.campaign, worker=assignment.worker, amount=BONUS, reason="", actor="test")
    return settled(via, via.turn, 1 + BONUS, "confirmed", "confirmed")


def blocking(via):
    turn, assignment = reviewed(via)
    workers.block(assignment.worker, actor="test")
    return lambda: via.market.blocked == {turn.worker}


def unblocking(via):
    blocking(via)
    via.sync()
    assert via.market.blocked
    workers.unblock(via.campaign.assignments.get().worker, actor="test")
    return lambda: not via.market.blocked


def renewing(via):
    via.publish(limit=1)
    via.market.hits[via.hits()[0]].fields["Expiration"] = time.time() - 1
    assert via.free_places() == 0
    return lambda: via.listings() == [1] and via.free_places() == 1


def publishing_a_draft(via):
    via.publish(limit=1, live=False, reward="2.00")
    check = publishing(via)
    return lambda: check() and via.study["reward"] == 100


def paying_lapsed(status):
    def scene(via):
        via.publish(limit=1)
        via.give_up(turn := via.start().answer(), status)
        via.sync()
        review.approve(via.assignment(turn), actor="test")
        via.turn, check = turn, settled(via, turn, 1, "confirmed")
        return lambda: check() and via.bonuses(turn) == ([] if status == "RETURNED" else [1])

    return scene


def unscheduling(via):
    via.publish(limit=1, live=False)
    via.market.move(via.study, "SCHEDULE_PUBLISH")
    via.sync()
    campaigns.set_state(via.campaign, "closed", actor="test")
    return lambda: via.study["status"] == "UNPUBLISHED"


def keeping_out(via):
    via.publish(limit=1, redundancy=2)
    turn = via.start()
    group = via.campaign.postings.get().group_id
    return lambda: via.market.groups[group].get("participant_ids") == [turn.worker]


def adding_slots(via):
    via.publish(limit=1, language_test=True)
    for _ in range(3):
        test_language_test.fail(via)
    return lambda: screen_out(via.study)[1]["slots"] == 6 and via.free_places() == 1


def screening_by_bonus(via):
    via.market.screens_out = False
    via.publish(limit=1, language_test=True)
    via.turn = test_language_test.fail(via)
    return lambda: via.bonuses(via.turn) == [test_language_test.PAY]


WRITES = [
    ("mturk", "CreateHIT", publishing),
    ("mturk", "CreateAdditionalAssignmentsForHIT", growing),
    ("mturk", "UpdateExpirationForHIT", halting("closed")),
    ("mturk", "UpdateExpirationForHIT", renewing),
    ("mturk", "ApproveAssignment", approving),
    ("mturk", "ApproveAssignment", overturning),
    ("mturk", "RejectAssignment", rejecting),
    ("mturk", "SendBonus", tipping),
    ("mturk", "CreateWorkerBlock", blocking),
    ("mturk", "DeleteWorkerBlock", unblocking),
    ("prolific", "POST /studies/", publishing),
    ("prolific", "PATCH /studies/ID/", publishing_a_draft),
    ("prolific", "POST /studies/ID/transition/ PUBLISH", publishing),
    ("prolific", "PATCH /studies/ID/", growing),
    ("prolific", "POST /studies/ID/transition/ PAUSE", halting("paused")),
    ("prolific", "POST /studies/ID/transition/ START", resuming),
    ("prolific", "POST /studies/ID/transition/ STOP", halting("closed")),
    ("prolific", "POST /submissions/ID/transition/ APPROVE", approving),
    ("prolific", "POST /submissions/ID/transition/ REJECT", rejecting),
    ("prolific", "POST /submissions/bonus-payments/", tipping),
    ("prolific", PAY_BONUS, tipping),
    ("prolific", "POST /studies/ID/transition/ CANCEL_PUBLISH", unscheduling),
    ("prolific", "POST /submissions/ID/transition/ UNREJECT", overturning),
    ("prolific", "POST /submissions/ID/transition/ APPROVE", overturning),
    ("prolific", "POST /submissions/ID/transition/ UNRETURN", paying_lapsed("RETURNED")),
    ("prolific", PAY_BONUS, paying_lapsed("TIMED-OUT")),
    ("prolific", "PATCH /studies/ID/", adding_slots),
    ("prolific", PAY_BONUS, screening_by_bonus),
    ("prolific", "POST /participant-groups/", publishing),
    ("prolific", "PATCH /participant-groups/ID/", keeping_out),
]


@pytest.fixture
def collection(db, tmp_path):
    """One GIF is enough for every scene."""
    return builders.collection(tmp_path / "gifs", 1)


def snapshot(via):
    """Return a function that puts both sides back as they are now. Scenes are slow to set."""
    models = apps.get_app_config("annotations").get_models()
    tables = {model: list(model.objects.all()) for model in models}
    theirs = deepcopy({key: value for key, value in vars(via.market).items() if key != "lock"})

    def rewind():
        with transaction.atomic(), connection.cursor() as cursor:
            for model, rows in tables.items():
                cursor.execute(f"DELETE FROM {model._meta.db_table}")
                model.objects.bulk_create(rows)
        vars(via.market).update(deepcopy(theirs))
        via.wire.calls.clear()

    return rewind


@contextmanager
def syncing_process():
    """A real second process. Forking spares it Django's start-up."""
    connections.close_all()
    if not (pid := os.fork()):
        try:
            sync.sync()
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    try:
        yield pid
    except BaseException:
        os.kill(pid, signal.SIGKILL)
        raise
    finally:
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert code in (0, -signal.SIGKILL)


# Each fault strikes one call of a sync.


def failing(how):
    def fault(via, call, check):
        via.wire.fail(call, how)
        via.exchange()
        assert call in via.wire.calls
        assert check() or via.campaign.refusals.exists()

    return fault


def resent_by_boto3(via, call, check):
    via.wire.fail(call, "lost", times=1)
    via.exchange()
    assert check() and via.problems() == ""


def killed(moment):
    def fault(via, call, check):
        via.wire.fail(call, moment)
        with syncing_process() as pid:
            assert via.wire.holding.wait(30)
            os.kill(pid, signal.SIGKILL)

    return fault


def two_syncs(via, call, check):
    via.wire.fail(call, "slow")
    with syncing_process():
        assert via.wire.holding.wait(30)
        with syncing_process():
            time.sleep(0.15)  # Long enough for the second to reach the call, if nothing stops it.
            via.wire.heal()
    assert via.wire.calls.count(call) == 1


FAULTS = {
    "a throttle": failing("throttle"),
    "a 500": failing("500"),
    "a lost reply": failing("lost"),
    "kill -9 before": killed("before"),
    "kill -9 after": killed("after"),
    "two syncs": two_syncs,
}


def recover(via, crowd, check, *, unknown):
    """The fault ends only after MTurk's request tokens have lapsed."""
    via.wire.heal()
    via.skip(DAY + 1)
    via.exchange()
    via.exchange()
    if unknown:
        assert via.bonuses(via.turn) == []
        if bonus := Payment.objects.filter(state="unknown").first():
            assert f"unknown: {bonus.pk}." in via.problems()
            crowd("resend_bonus", bonus.pk)
        else:
            crowd("settle_submission", via.turn.remote_id, "--pay")
    assert check()
    assert via.problems() == ""
    assert via.campaign.committed <= via.campaign.budget


@pytest.mark.parametrize(
    ("name", "call", "scene"), WRITES, ids=[f"{call} {scene.__name__}" for _, call, scene in WRITES]
)
@pytest.mark.django_db(transaction=True)
def test_a_write_under_every_fault(request, crowd, name, call, scene):
    via = request.getfixturevalue(name)
    check = scene(via)
    rewind = snapshot(via)
    faults = FAULTS | ({"one lost reply": resent_by_boto3} if name == "mturk" else {})
    for label, fault in faults.items():
        print("Fault:", label)  # The last one printed is the one that failed.
        rewind()
        fault(via, call, check)
        unknown = call == PAY_BONUS and label in ("a 500", "kill -9 before")
        recover(via, crowd, check, unknown=unknown)


def test_an_unanswered_bonus_that_shows_up_late_is_not_resent(prolific, crowd):
    check = tipping(prolific)
    prolific.market.bonuses_lag = True
    prolific.wire.fail(PAY_BONUS, "lost")
    prolific.sync()
    prolific.wire.heal()
    prolific.sync()
    bonus = Payment.objects.get(state="unknown")
    prolific.market.settle()
    with pytest.raises(CommandError, match="arrived after all"):
        crowd("resend_bonus", bonus.pk)
    assert check()


def test_an_earlier_bonus_of_the_same_amount_does_not_stand_for_a_lost_one(prolific):
    tipping(prolific)
    prolific.market.submissions[prolific.turn.remote_id]["bonus_payments"].append(50)
    prolific.wire.fail(PAY_BONUS, "500")
    prolific.sync()
    assert Payment.objects.get(kind="bonus").state == "unknown"
