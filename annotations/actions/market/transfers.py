"""Sending bonuses, and rewards that can no longer be paid by approving the work."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotations.actions.market import submissions, verdicts
from annotations.actions.market.calls import Round, alone
from annotations.actions.money import ledger
from annotations.actions.work.transitions import changing, log
from annotations.lib.advice import operation
from annotations.lib.errors import Refused
from annotations.models import Payment
from annotations.models.postings import Submission
from annotations.recruiters.errors import RecruiterError, Unanswered, Unavailable

Status, Pay = Submission.Status, Payment.State


def send(round_: Round) -> None:
    unsettled = Payment.objects.filter(state__in=[Pay.OWED, Pay.SENT, Pay.UNKNOWN])
    if not unsettled.filter(assignment__campaign=round_.campaign).exists():
        return
    try:
        for payment in _payments(round_).filter(state=Pay.OWED) | _repeatable(round_):
            try:
                _send(round_, payment)
            except Unavailable:
                raise
            except RecruiterError as error:
                round_.refused[str(error)] += 1
    except Unavailable as error:
        round_.refused[str(error)] += 1
    _confirm(round_)


def _payments(round_: Round) -> QuerySet[Payment]:
    lost = Q(assignment__submission__status__in=Submission.UNREWARDED)
    as_bonus = Q(kind=Payment.Kind.BONUS) | ~Q(reference="")
    return (
        Payment.objects.filter(
            as_bonus | lost & ~verdicts.approvable(round_.via),
            assignment__submission__in=verdicts.reachable(round_.campaign),
        )
        .select_related("assignment__worker", "assignment__submission__posting__campaign")
        .order_by("pk")
    )


def _repeatable(round_: Round) -> QuerySet[Payment]:
    """Also an approval that can no longer be delivered, which has no reference."""
    again = Q(state=Pay.SENT, reference="")
    if round_.via.repeats_bonuses_safely:
        again |= Q(state=Pay.UNKNOWN)
    return _payments(round_).filter(again)


def _send(round_: Round, payment: Payment) -> None:
    via, submission = round_.via, payment.assignment.submission
    others = payment.assignment.payments.exclude(pk=payment.pk).exclude(reference="")
    if others.filter(state__in=[Pay.SENT, Pay.UNKNOWN], amount=payment.amount).exists():
        return  # Two alike on their way could be taken for each other.
    if payment.kind == Payment.Kind.REWARD:
        # A bonus is the last resort: it leaves their record as it is, and can be paid again there.
        now = via.approve_after_all(submission)
        submissions.record(submission.posting, [now])
        if now.status not in Submission.UNREWARDED:
            round_.done[f"submissions {now.status}"] += 1
            return
    payment.reference = via.prepare_bonus(submission, payment)
    row = Payment.objects.filter(pk=payment.pk)
    with changing(payment.assignment):
        # Unknown until answered, which is also what a process that dies in the call leaves.
        if not row.filter(state=payment.state).update(
            state=Pay.UNKNOWN, reference=payment.reference
        ):
            return
    try:
        via.send_bonus(submission, payment)
    except RecruiterError as error:
        if not isinstance(error, Unanswered) and not via.repeats_bonuses_safely:
            row.update(state=Pay.OWED, reference="")
        raise
    row.update(state=Pay.SENT)


def _confirm(round_: Round) -> None:
    def arrived(payment: Payment) -> bool:
        return round_.via.bonus_arrived(payment.assignment.submission, payment)

    away = _payments(round_).filter(state__in=[Pay.SENT, Pay.UNKNOWN]).exclude(reference="")
    for payment, there in round_.each(arrived, list(away), "Bonuses"):
        if there:
            round_.done["bonuses paid"] += Payment.objects.filter(pk=payment.pk).update(
                state=Pay.CONFIRMED, settled_at=timezone.now()
            )


def resend(payment_id: int, *, actor: str) -> Payment:
    """A person's decision that an unanswered bonus was never paid. One last look comes first."""
    away = Payment.objects.filter(state__in=[Pay.SENT, Pay.UNKNOWN]).exclude(reference="")
    payment = away.filter(pk=payment_id).first()
    if payment is None:
        raise Refused(
            f"Payment {payment_id} is not an unconfirmed bonus. {operation('status')} lists those."
        )
    round_ = Round(payment.assignment.campaign)
    with alone(round_.campaign):
        _confirm(round_)
        for message in round_.refused:
            raise Refused(f"{message} Nothing was resent.")
        with transaction.atomic():
            same = away.filter(pk=payment_id, reference=payment.reference)
            if needless := same.filter(kind=Payment.Kind.REPEAT).update(state=Pay.REFUSED):
                ledger.commit(round_.campaign, -payment.amount - payment.fee)
            elif not same.update(state=Pay.OWED, reference=""):
                raise Refused(f"Payment {payment_id} has arrived after all. Nothing was resent.")
            log(payment.assignment, "payment.cancelled" if needless else "payment.resent", actor)
    if needless:
        raise Refused(
            f"The work of payment {payment_id} has since been approved, which paid it. So the "
            "bonus is cancelled, and nothing was resent."
        )
    return payment
