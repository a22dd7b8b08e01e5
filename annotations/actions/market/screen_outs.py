"""Paying a marketplace's workers for a language test that they failed.

The marketplace pays them if it can, and if they leave by its code. Otherwise a bonus follows once
their submission has ended. The posting holds the money, in its slots.
"""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from annotations.actions.market import submissions
from annotations.actions.market.calls import Round
from annotations.actions.work import intake
from annotations.models import Payment, Worker
from annotations.models.postings import Posting, Submission
from annotations.recruiters.errors import RecruiterError, Unanswered, Unavailable
from annotations.recruiters.marketplace import Visitor
from annotations.reports.campaigns import market_money

Status, Pay = Submission.Status, Payment.State


@transaction.atomic
def hand_in(posting: Posting, visitor: Visitor, worker: Worker, sent: Mapping[str, Any]) -> None:
    """Take the step before the first task. Each failed test earns its pay once."""
    campaign = posting.campaign
    Posting.objects.select_for_update(no_key=True).get(pk=posting.pk)  # as sync does, to record
    if not (step := intake.due(campaign, worker)):
        return
    intake.hand_in(campaign, worker, step, sent)
    if step.paper and worker.language_results.filter(
        language=campaign.language, attempt=step.paper.attempt, passed=False
    ):
        theirs = {"remote_id": visitor.remote_id}
        posting.submissions.get_or_create(**theirs, defaults={"status": Status.WORKING})
        posting.submissions.filter(**theirs, screen_out="").update(screen_out=Pay.OWED)


def is_owed(posting: Posting, visitor: Visitor) -> bool:
    """For this submission. Coming back with a new one earns nothing more."""
    return posting.submissions.filter(remote_id=visitor.remote_id, screen_out=Pay.OWED).exists()


def send(round_: Round) -> None:
    if not round_.via.screen_out_pay(round_.campaign):
        return
    ended = Submission.objects.filter(
        posting__campaign=round_.campaign,
        status__in=Submission.UNREWARDED,
        screen_out__in=[Pay.OWED, Pay.SENT, Pay.UNKNOWN],
    )
    for submission in ended.select_related("posting__campaign").order_by("pk"):
        try:
            _send(round_, submission)
        except RecruiterError as error:
            round_.refused[str(error)] += 1
            if isinstance(error, Unavailable):
                return


def _send(round_: Round, submission: Submission) -> None:
    via, posting = round_.via, submission.posting
    row = Submission.objects.filter(pk=submission.pk)
    bonus = Payment(amount=posting.screen_out_pay, reference=submission.reference)  # never saved

    def confirm() -> bool:
        if arrived := bool(bonus.reference) and via.bonus_arrived(submission, bonus):
            round_.done["screen-outs paid"] += row.update(screen_out=Pay.CONFIRMED)
        return arrived

    if confirm() or submission.screen_out != Pay.OWED or not market_money.covers_another(posting):
        return
    # The marketplace may have paid it since it was last read.
    now = via.look_up(posting.campaign, submission.remote_id)
    if now.status not in (Status.REJECTED, Status.RETURNED, Status.TIMED_OUT):
        submissions.record(posting, [now])
        return
    bonus.reference = via.prepare_bonus(submission, bonus)
    # Unknown until answered, which is also what a process that dies in the call leaves.
    row.update(screen_out=Pay.UNKNOWN, reference=bonus.reference)
    try:
        via.send_bonus(submission, bonus)
    except RecruiterError as error:
        if not isinstance(error, Unanswered):
            row.update(screen_out=Pay.OWED, reference="")
        raise
    row.update(screen_out=Pay.SENT)
    confirm()
