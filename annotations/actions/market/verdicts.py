"""Telling the marketplace what review decided: approvals, rejections and blocks."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotations.actions.market import submissions
from annotations.actions.market.calls import Round
from annotations.actions.work.transitions import changing
from annotations.lib.advice import operation
from annotations.lib.errors import Refused
from annotations.models import Campaign, Event, Payment
from annotations.models.postings import Posting, Submission
from annotations.recruiters.errors import RecruiterError, Unavailable
from annotations.recruiters.marketplace import Marketplace, Work

Status, Pay = Submission.Status, Payment.State


def reachable(campaign: Campaign) -> QuerySet[Submission]:
    return (
        Submission.objects.filter(posting__campaign=campaign)
        .exclude(posting__state=Posting.State.GONE)
        .select_related("posting__campaign")
    )


def approvable(via: Marketplace) -> Q:
    """A filter on payments, true where a verdict can still pay the reward."""
    since = timezone.now() - timedelta(days=via.overturn_days)
    return Q(assignment__submission__status=Status.SUBMITTED) | Q(
        assignment__submission__status=Status.REJECTED, assignment__submitted_at__gt=since
    )


def send(round_: Round) -> None:
    campaign, via = round_.campaign, round_.via
    rewards = Payment.objects.filter(
        Q(approvable(via), state__in=[Pay.OWED, Pay.SENT])
        | Q(assignment__submission__status=Status.SUBMITTED, state=Pay.REFUSED),
        assignment__submission__in=reachable(campaign),
        kind=Payment.Kind.REWARD,
        reference="",  # Otherwise it went as a bonus, and approving would pay it again.
        settled_at=None,  # A rejection that was undone on the site is not made again.
    )
    intended = [_intend(payment) for payment in rewards.select_related("assignment")]
    unmatched = Q(assignment=None, status=Status.SUBMITTED) & ~Q(verdict="")
    due = reachable(campaign).filter(unmatched | Q(assignment__in=intended)).order_by("pk")

    def tell(submission: Submission) -> Work:
        try:
            via.send_verdict(submission)
        except Unavailable:
            raise
        except RecruiterError:
            # It may have been decided already: by a call whose reply was lost, or over there.
            if (now := via.look_up(campaign, submission.remote_id)).status == submission.status:
                raise
            return now
        return Work(submission.remote_id, "", Status(submission.verdict))

    for submission, now in round_.each(tell, list(due), "Verdicts"):
        submissions.record(submission.posting, [now])
        round_.done[f"submissions {now.status}"] += 1


def _intend(payment: Payment) -> int:
    """Fix the verdict before it leaves. From here a reviewer cannot refuse an approved reward."""
    with changing(payment.assignment):
        payment.refresh_from_db(fields=["state", "reason"])
        refused = payment.state == Pay.REFUSED
        Submission.objects.filter(assignment=payment.assignment_id).update(
            verdict=Status.REJECTED if refused else Status.APPROVED, reason=payment.reason
        )
        Payment.objects.filter(pk=payment.pk, state=Pay.OWED).update(state=Pay.SENT)
    return payment.assignment_id


def send_blocks(round_: Round) -> None:
    rows = reachable(round_.campaign).filter(
        ~Q(worker_blocked=F("assignment__worker__blocked")),
        assignment__isnull=False,
        assignment__worker__erased_at=None,
    )
    due = rows.values_list("assignment__worker__remote_id", "assignment__worker__blocked")

    def tell(change: tuple[str, bool]) -> None:
        round_.via.set_block(round_.campaign, *change)

    for (worker_id, blocked), _ in round_.each(tell, list(due.distinct()), "Blocks"):
        rows.filter(assignment__worker__remote_id=worker_id).update(worker_blocked=blocked)


@transaction.atomic
def settle(remote_id: str, *, reject_because: str | None, actor: str) -> Campaign:
    """Decide on a submission that has no answers here: pay it, unless a reason is given.

    This also decides whether a screen-out's bonus of unknown fate goes again.
    """
    if reject_because is not None and not reject_because.strip():
        raise Refused("Give a reason for the rejection: the worker will read it.", field="reason")
    unmatched = Submission.objects.filter(
        Q(status=Status.SUBMITTED) | Q(screen_out__in=[Pay.SENT, Pay.UNKNOWN]), assignment=None
    )
    submission = unmatched.filter(remote_id=remote_id).select_for_update(no_key=True).first()
    if submission is None:
        raise Refused(
            f"No submission {remote_id} waits without answers. {operation('status')} lists those."
        )
    verdict = Status.APPROVED if reject_because is None else Status.REJECTED
    row = unmatched.filter(pk=submission.pk)
    if submission.status == Status.SUBMITTED:
        row.update(verdict=verdict, reason=reject_because or "")
    else:
        row.update(screen_out=Pay.OWED if reject_because is None else Pay.REFUSED)
    campaign = submission.posting.campaign
    Event.objects.create(
        actor=actor, action=f"submission.{verdict}", reason=reject_because or "", campaign=campaign
    )
    return campaign
