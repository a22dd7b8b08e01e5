"""Deciding whether work counts and whether it is paid."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotations.actions.money import ledger
from annotations.actions.quality import screening, spot_checks
from annotations.actions.work import expiry, offers
from annotations.actions.work.transitions import (
    SYSTEM,
    State,
    changing,
    free_place,
    log,
    move,
    take_place,
)
from annotations.lib.errors import Refused
from annotations.models import Answer, Assignment, Payment
from annotations.models.postings import Posting
from annotations.models.work import REVIEWABLE, WAITS_FOR_BUDGET
from annotations.recruiters import recruiter
from annotations.registry import KINDS
from annotations.reports.campaigns import market_money

WITHDRAWN = "The worker withdrew their answers."


def decide(
    assignment: Assignment, answers: list[Answer], screened: screening.Screened | None = None
) -> None:
    """Review submitted work with nobody clicking. Call it inside `changing`."""
    campaign = assignment.campaign
    in_grace = (assignment.submitted_at or timezone.now()) <= assignment.grace_until
    if failure := KINDS[campaign.kind].failure(campaign, answers):
        pay = offers.pays_failed(campaign) and (in_grace or take_place(assignment))
        _exclude(assignment, SYSTEM, failure, pay=pay)
        return
    assignment.flags = screening.flags(assignment, answers, screened)
    if not take_place(assignment) and not in_grace:
        ledger.release(assignment)
        move(
            assignment, State.SURPLUS, reason="It came after the grace period; its place had gone."
        )
    elif not ledger.reserve(assignment):
        free_place(assignment)
        move(assignment, State.SURPLUS, reason="The budget was spent when it came.")
    elif not assignment.holds_place or assignment.worker.answers_withdrawn:
        _accept(assignment, SYSTEM, "")
    elif (chosen := spot_checks.reason(assignment)) or assignment.flags:
        move(assignment, State.HELD, reason=chosen)
    else:
        _accept(assignment, SYSTEM, "")


def approve(assignment: Assignment, *, actor: str, reason: str = "") -> None:
    """Count and owe. This also overturns a rejection; work whose place has gone is surplus."""
    with _paying(assignment) as reserve:
        _require_reviewable(assignment)
        if assignment.worker.erased_at:
            raise Refused(f"Assignment {assignment.pk} was erased with its worker.")
        paid = (reward := ledger.reward(assignment)) and reward.state != Payment.State.REFUSED
        if paid and assignment.worker.answers_withdrawn:
            raise Refused(f"Assignment {assignment.pk} cannot count. {WITHDRAWN}")
        take_place(assignment)
        reserve()
        _accept(assignment, actor, reason)


def reject(assignment: Assignment, *, actor: str, reason: str) -> None:
    """Exclude, refuse pay unless it has been sent, and give the place back."""
    if not reason.strip():
        raise Refused("Give a reason for the rejection: the worker will read it.", field="reason")
    with changing(assignment):
        _require_reviewable(assignment)
        if assignment.state == State.EXCLUDED:
            log(assignment, "assignment.refused", actor, reason)
        _exclude(assignment, actor, reason, pay=False)
        # The worker reads it even if the pay stands.
        sent = assignment.payments.filter(kind=Payment.Kind.REWARD, state=Payment.State.CONFIRMED)
        sent.update(reason=reason)


def exclude(assignment: Assignment, *, actor: str, reason: str) -> None:
    """Keep the work out of the data and give its place back, but pay for it."""
    if assignment.payments.filter(kind=Payment.Kind.REWARD, state=Payment.State.REFUSED).exists():
        raise Refused(f"{assignment} is out of the data already. Overturn it to pay for it.")
    if not assignment.campaign.via.marketplace:  # Its pay can wait for the budget.
        leave_out(assignment, actor=actor, reason=reason)
        return
    with _paying(assignment) as reserve:
        _require_reviewable(assignment)
        free_place(assignment)
        move(assignment, State.EXCLUDED, actor=actor, reason=reason)
        if not ledger.reward(assignment):
            reserve()
            ledger.owe(assignment)


@contextmanager
def _paying(assignment: Assignment) -> Iterator[Callable[[], None]]:
    """`changing`, with a function that sets the reward aside or refuses."""
    campaign = assignment.campaign

    def reserve() -> None:
        if not (ledger.take_over(assignment, posting) or ledger.reserve(assignment)):
            raise Refused(
                f"Paying assignment {assignment.pk} would pass the budget of {campaign}. "
                "Raise the budget first."
            )

    with transaction.atomic():
        # Sync holds its money there already. A posting is locked before all else.
        due = market_money.unbacked(campaign).filter(assignment=assignment)
        holders = Posting.objects.filter(pk__in=due.values("posting"))
        posting = holders.select_for_update(no_key=True).first()
        with changing(assignment):
            yield reserve


VERDICTS: dict[str, Callable[..., None]] = {
    "approve": approve,
    "reject": reject,
    "exclude": exclude,
}


def leave_out(assignment: Assignment, *, actor: str, reason: str) -> None:
    """Exclude, where a rejection that was made before should stand."""
    with changing(assignment):
        _require_reviewable(assignment)
        if assignment.state != State.EXCLUDED:
            _exclude(assignment, actor, reason, pay=True)


def hold(assignment: Assignment, flags: list[screening.Flag], *, actor: str = SYSTEM) -> None:
    """Take counted work out of the data until a person has looked. Its pay stands."""
    with changing(assignment):
        if assignment.state in (State.COUNTED, State.HELD):
            assignment.flags = assignment.flags + [f for f in flags if f not in assignment.flags]
            move(assignment, State.HELD, actor=actor)


def pay_held() -> int:
    """Nobody waits for their money just because the review queue is long."""
    paid = 0
    for name in settings.RECRUITERS:
        due = timezone.now() - timedelta(days=recruiter(name).review_days)
        waiting = Assignment.objects.filter(
            state=State.HELD, campaign__recruiter=name, submitted_at__lte=due
        ).exclude(payments__kind="reward")
        for assignment in waiting:
            with changing(assignment):
                if assignment.state == State.HELD and ledger.reserve(assignment):
                    ledger.owe(assignment)
                    log(assignment, "payment.owed", SYSTEM, "Not reviewed in time.")
                    paid += 1
    return paid


def pay_waiting(assignments: QuerySet[Assignment]) -> int:
    """Pay for work that came in time after its reward had gone, as far as the budget allows."""
    paid = 0
    for assignment in assignments.filter(WAITS_FOR_BUDGET).select_related("campaign"):
        expiry.free_idle_money(assignment.campaign)
        with changing(assignment):
            wanted = assignment.state == State.SURPLUS and not assignment.flags
            if ledger.reward(assignment):
                continue
            if wanted:  # Its task is locked before its campaign.
                take_place(assignment)
            if not ledger.reserve(assignment):
                free_place(assignment)
                continue
            if wanted:
                _accept(assignment, SYSTEM, "")
            if assignment.state == State.COUNTED and (chosen := spot_checks.reason(assignment)):
                move(assignment, State.HELD, reason=chosen)
            ledger.owe(assignment)
            log(assignment, "payment.owed", SYSTEM, "The budget has room for it.")
            paid += 1
    return paid


def _accept(assignment: Assignment, actor: str, reason: str) -> None:
    if assignment.worker.answers_withdrawn:
        _exclude(assignment, actor, WITHDRAWN, pay=True)
        return
    state = State.COUNTED if assignment.holds_place else State.SURPLUS
    move(assignment, state, actor=actor, reason=reason)
    ledger.owe(assignment)


def _exclude(assignment: Assignment, actor: str, reason: str, *, pay: bool) -> None:
    free_place(assignment)
    move(assignment, State.EXCLUDED, actor=actor, reason=reason)
    if not pay:
        ledger.refuse(assignment, reason)
    elif ledger.reserve(assignment):
        ledger.owe(assignment)


def _require_reviewable(assignment: Assignment) -> None:
    if assignment.state not in REVIEWABLE:
        raise Refused(
            f"Assignment {assignment.pk} is {assignment.state}; it cannot be reviewed yet."
        )
