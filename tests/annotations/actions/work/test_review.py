from decimal import Decimal

import pytest

from annotations.actions.content import sentences
from annotations.actions.money import funding, payouts
from annotations.actions.sync import sync
from annotations.actions.work import erasure, leases, review, workers
from annotations.lib.errors import Refused
from annotations.lib.payout_files import Sent
from annotations.models import Answer, Event, Payment, Sentence
from annotations.recruiters import link
from annotations.reports.money.payouts import owed
from tests.builders import age, complete, open_places, publish, submit, worker


@pytest.fixture
def done(collection):
    return complete(publish(collection, limit=5))


def outcome(assignment):
    """Whether it is data, whether it is paid, open places, and money committed."""
    assignment.refresh_from_db()
    payment, campaign = assignment.payments.first(), assignment.campaign
    return assignment.state, payment and payment.state, open_places(campaign), campaign.committed


def hindi():
    return Sentence.objects.usable().filter(language="hi")


def test_work_that_passes_is_approved_by_itself(done):
    assert outcome(done) == ("counted", "owed", 0, Decimal("0.12"))


def test_rejecting_refuses_pay_and_reopens_the_place_once(done):
    for _ in range(2):
        review.reject(done, actor="ann", reason="Not about the GIF.")
    assert outcome(done) == ("excluded", "refused", 1, 0)
    assert not hindi().exists()
    assert Event.objects.get(action="assignment.excluded").actor == "ann"


def test_a_rejection_never_takes_back_what_was_paid(done):
    Payment.objects.update(state="confirmed")
    review.reject(done, actor="test", reason="Found later.")
    assert outcome(done) == ("excluded", "confirmed", 1, Decimal("0.12"))


@pytest.mark.parametrize(("refilled", "state"), [(False, "counted"), (True, "surplus")])
def test_overturning_pays_once(done, refilled, state):
    review.reject(done, actor="test", reason="A mistake.")
    if refilled:
        complete(done.campaign)
    for _ in range(2):
        review.approve(done, actor="test")
    assert outcome(done) == (state, "owed", 0, Decimal("0.12") * (1 + refilled))
    assert hindi().count() == 5


def test_overturning_cannot_pass_the_budget(done):
    review.reject(done, actor="test", reason="A mistake.")
    funding.set_budget(done.campaign, "0.11", actor="test")
    with pytest.raises(Refused, match="Raise the budget"):
        review.approve(done, actor="test")
    assert outcome(done) == ("excluded", "refused", 1, 0)


def test_unfinished_work_cannot_be_approved(collection):
    with pytest.raises(Refused, match="is started"):
        review.approve(leases.take(publish(collection), worker()), actor="test")


def test_held_work_stays_out_of_the_data_but_is_paid_in_time(collection):
    assignment = leases.take(publish(collection, limit=5), worker())
    workers.block(assignment.worker, actor="test")
    submit(assignment)
    sync()
    assert outcome(assignment)[:2] == ("held", None)
    age(assignment, days=7)
    sync()
    assert outcome(assignment)[:2] == ("held", "owed")
    assert not hindi().exists()


def test_blocking_can_collect_a_workers_work_again(done):
    workers.block(done.worker, actor="test", exclude_work=True)
    assert outcome(done) == ("excluded", "owed", 1, Decimal("0.12"))


def test_a_dropped_sentence_is_published_again(collection, done):
    dropped = hindi().first()
    sentences.drop(dropped, actor="test")
    again = publish(collection, limit=5).tasks.get(open_places=1)
    assert [item.pivot for item in again.items.all()] == [dropped.pivot]


def test_a_correction_keeps_the_original(done):
    original = hindi().first()
    revision = sentences.correct(original, "एक लड़की गा रही है |", actor="test")
    assert (revision.text[-1], revision.revises) == ("।", original)
    assert revision in hindi()
    assert original not in hindi()


def test_erasing_removes_text_and_details_but_not_money(done):
    token = link.token(done.worker)
    payouts.mark_paid([Sent(row.reference, row.amount) for row in owed()], actor="test")
    erasure.erase(done.worker, actor="test")
    assert outcome(done) == ("excluded", "confirmed", 1, Decimal("0.12"))
    assert set(Sentence.objects.filter(language="hi").values_list("text", flat=True)) == {""}
    assert all(answer.value == {} for answer in Answer.objects.all())
    assert (done.worker.name, link.holder(token)) == ("", None)


def test_review_by_command(crowd, done):
    listing, _ = crowd("review_work", "hi-gif")
    assert hindi().first().text in listing
    crowd("review_work", "hi-gif", "--reject", done.pk, "--reason", "Wrong scene.")
    assert outcome(done)[:2] == ("excluded", "refused")
    crowd("block_worker", done.worker.label)
    done.worker.refresh_from_db()
    assert done.worker.blocked
