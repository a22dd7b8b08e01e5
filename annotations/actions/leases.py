"""Giving a worker a place for a while, and taking it back when they do not finish."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotations.actions import ledger
from annotations.actions.moves import State, changing, free_place, move, take_place
from annotations.kinds import KINDS
from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign, Task, Worker, prepared
from annotations.recruiters import recruiter
from annotations.reports import conduct

# Tasks are given in order. A worker who is further than this ahead of the first unfilled task
# goes on from their own last one, so that a claim does not search through all they have done.
FRONT = 200


class TurnedAway(Refused):
    """A worker cannot start. `notice` names the page that tells them why."""

    def __init__(self, notice: str) -> None:
        super().__init__(notice)
        self.notice = notice


def take(campaign: Campaign, worker: Worker, *, remote_id: str = "") -> Assignment:
    """The lease that the worker holds, in whichever campaign, or else a new one in this."""
    try:
        return _take(campaign, worker, remote_id)
    except TurnedAway as refusal:
        # Abandoned places come back without waiting for the next sync.
        if refusal.notice == "no_work" and expire_due(campaign.assignments.all()):
            return _take(campaign, worker, remote_id)
        raise


def open_to(campaign: Campaign, worker: Worker) -> QuerySet[Task]:
    """The campaign's tasks that this worker may be given, whether or not a place is free."""
    return _open_to(campaign, campaign.kind, campaign.language, worker)


def _open_to(campaign: Campaign, kind: str, language: str, worker: Worker) -> QuerySet[Task]:
    tried = Exists(Assignment.objects.filter(task=OuterRef("pk"), worker=worker))
    return Task.objects.filter(~tried, ~KINDS[kind].clashes(language, worker), campaign=campaign)


@prepared.first
def held_by(worker: Worker) -> QuerySet[Assignment]:
    return Assignment.objects.filter(worker=worker, state=State.STARTED)


def _take(campaign: Campaign, worker: Worker, remote_id: str) -> Assignment:
    if held := held_by(worker):
        if held.deadline > timezone.now():
            return held
        expire(held)
    # On a marketplace, a worker started when they accepted there.
    if campaign.state != Campaign.State.OPEN and not remote_id:
        raise TurnedAway(campaign.state)
    with transaction.atomic():
        # Also locks the worker, so that a double tap cannot take two leases.
        if not _consent(worker.pk, timezone.now()):
            raise TurnedAway("blocked")
        if held := held_by(worker):
            return held
        if task := _free_task(campaign, worker):
            layout = KINDS[campaign.kind].deal(task, worker)
            assignment = Assignment(
                campaign=campaign, task=task, worker=worker, layout=layout, remote_id=remote_id
            )
            _lease(assignment)
            assignment.save()
            return assignment
        return _resume(campaign, worker, remote_id)


@prepared.update
def _consent(worker: int, now: datetime) -> prepared.Change:
    return Worker.objects.filter(pk=worker, blocked=False), {"consented_at": now}


def _free_task(campaign: Campaign, worker: Worker) -> Task | None:
    # The last tasks may only be locked by others who leave places in them, so at last it waits.
    for where in ("front", "onward", "anywhere"):
        if task := _free(campaign, campaign.language, worker, kind=campaign.kind, where=where):
            task.campaign = campaign
            return task
    return None


@prepared.first
def _free(
    campaign: Campaign, language: str, worker: Worker, *, kind: str, where: str
) -> QuerySet[Task]:
    free = _open_to(campaign, kind, language, worker).filter(open_places__gt=0).order_by("number")
    if where == "front":
        unfilled = Task.objects.filter(campaign=campaign, open_places__gt=0).order_by("number")
        front = Subquery(unfilled.values("number")[:1])
        free = free.filter(number__gte=front, number__lt=front + FRONT)
    elif where == "onward":
        latest = conduct.history(worker).values("task__number")[:1]
        free = free.filter(number__gt=Subquery(latest))
    return free.select_for_update(no_key=True, skip_locked=where != "anywhere")


def _resume(campaign: Campaign, worker: Worker, remote_id: str) -> Assignment:
    """With nothing new to give, return a task that the worker let lapse, if it is still free."""
    lapsed = worker.assignments.filter(
        campaign=campaign, state=State.EXPIRED, task__open_places__gt=0
    ).first()
    if lapsed is None:
        raise TurnedAway("no_work")
    with changing(lapsed):
        if lapsed.state != State.EXPIRED:
            raise TurnedAway("no_work")
        _lease(lapsed)
        lapsed.remote_id = remote_id
        move(lapsed, State.STARTED)
    return lapsed


def _lease(assignment: Assignment) -> None:
    campaign = assignment.campaign
    posted = recruiter(campaign.recruiter).marketplace  # so its posting holds the money
    if not (take_place(assignment) and (posted or ledger.reserve(assignment))):
        raise TurnedAway("no_work")
    assignment.deadline = timezone.now() + timedelta(minutes=campaign.lease_minutes)
    assignment.grace_until = assignment.deadline + timedelta(minutes=campaign.grace_minutes)


def expire(assignment: Assignment) -> None:
    """Free the place. The reward stays reserved until the grace period ends."""
    with changing(assignment):
        if assignment.state == State.STARTED:
            free_place(assignment)
            move(assignment, State.EXPIRED)


def expire_due(assignments: QuerySet[Assignment]) -> int:
    """End overdue leases and grace periods; return how many ended."""
    now = timezone.now()
    assignments = assignments.select_related("campaign")
    overdue = list(assignments.filter(state=State.STARTED, deadline__lte=now))
    for assignment in overdue:
        expire(assignment)
    lapsed = list(assignments.filter(state=State.EXPIRED, grace_until__lte=now, reserved__gt=0))
    for assignment in lapsed:
        with changing(assignment):
            if assignment.state == State.EXPIRED:
                ledger.release(assignment)
    return len(overdue) + len(lapsed)
