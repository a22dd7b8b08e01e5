"""Taking back the places and the money of workers who did not finish, or never began."""

from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotations.actions.money import ledger
from annotations.actions.work.transitions import HeldFor, State, changing, free_place, move
from annotations.models import Assignment, Campaign

# How long a task that nobody has touched is kept while someone else is waiting.
IDLE_MINUTES = 3


def expire(assignment: Assignment) -> None:
    """Free the place. The reward stays reserved until the grace period ends."""
    with changing(assignment):
        _expire(assignment)


def _expire(assignment: Assignment) -> None:
    if assignment.state == State.STARTED:
        free_place(assignment)
        move(assignment, State.EXPIRED)
        if assignment.untouched or not assignment.reserved:
            assignment.address = ""  # Nothing is kept from others any more.


def give_back(assignment: Assignment) -> None:
    """The worker will not do it, so its place and its money are free at once."""
    with changing(assignment):
        if assignment.state == State.STARTED:
            assignment.untouched, assignment.held_for = True, assignment.held_for or HeldFor.NEXT
            assignment.deadline = assignment.grace_until = timezone.now()
            _expire(assignment)
            ledger.release(assignment)


def call_back(assignment: Assignment) -> bool:
    """Free its place as if it lay untouched: answers are paid until its grace period ends, but its
    money goes to whoever needs it first."""
    with changing(assignment):
        if held := assignment.state == State.STARTED:
            assignment.untouched = True
            _expire(assignment)
    return held


def due(assignments: QuerySet[Assignment]) -> tuple[QuerySet[Assignment], QuerySet[Assignment]]:
    """The leases, and then the grace periods, that are over but have not been ended."""
    now = timezone.now()
    return (
        assignments.filter(state=State.STARTED, deadline__lte=now),
        assignments.filter(state=State.EXPIRED, grace_until__lte=now, reserved__gt=0),
    )


def expire_due(assignments: QuerySet[Assignment]) -> int:
    """End overdue leases and grace periods; return how many ended."""
    leases, graces = due(assignments.select_related("campaign"))
    for assignment in leases:
        with changing(assignment):
            if assignment.deadline <= timezone.now():  # unless it has just been renewed
                _expire(assignment)
    for assignment in graces:
        with changing(assignment):
            if assignment.state == State.EXPIRED and assignment.grace_until <= timezone.now():
                ledger.release(assignment)
                assignment.address = ""
    return len(leases) + len(graces)


def idle(campaign: Campaign) -> QuerySet[Assignment]:
    """The leases whose page nobody has touched for too long, then those held in advance."""
    left = timedelta(minutes=campaign.lease_minutes - IDLE_MINUTES)
    untouched = campaign.assignments.filter(state=State.STARTED, untouched=True)
    spare = Q(deadline__lte=timezone.now() + left) | Q(held_for=HeldFor.NEXT)
    return untouched.filter(spare).order_by("held_for", "deadline")


def idle_money(campaign: Campaign) -> QuerySet[Assignment]:
    """Those, and the untouched tasks that have lost their place, which still reserve a reward."""
    lapsed = campaign.assignments.filter(state=State.EXPIRED, untouched=True)
    either = Q(pk__in=idle(campaign).values("pk")) | Q(pk__in=lapsed.values("pk"))
    return Assignment.objects.filter(either, reserved__gt=0).order_by("holds_place", "deadline")


def has_money(campaign: Campaign) -> bool:
    spare = Campaign.objects.filter(committed__lte=F("budget") - F("reward") - F("fee"))
    return spare.filter(pk=campaign.pk).exists()


def free_idle_place(leases: QuerySet[Assignment]) -> bool:
    """Give up the place of the first of these idle leases. Its reward is kept while it can be."""
    for assignment in leases:
        with changing(assignment):
            if assignment.untouched and assignment.state == State.STARTED:
                _expire(assignment)
                return True
    return False


def free_idle_money(campaign: Campaign) -> bool:
    """If the budget lacks a reward, take back one that an untouched task reserves."""
    for assignment in [] if has_money(campaign) else idle_money(campaign):
        with changing(assignment):
            if assignment.untouched and assignment.reserved:
                _expire(assignment)
                ledger.release(assignment)
                return True
    return False
