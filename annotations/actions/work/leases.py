"""Giving a worker a place for a while."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet, Subquery
from django.utils import timezone

from annotations.actions.money import ledger
from annotations.actions.work import expiry, offers
from annotations.actions.work.transitions import UNANSWERED, State, changing, move, take_place
from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign, Task, Worker, prepared
from annotations.recruiters import recruiter
from annotations.registry import KINDS
from annotations.reports.quality import worker_history

# Tasks are given in order. A worker who is further than this ahead of the first unfilled task
# goes on from their own last one, so that a claim does not search through all they have done.
FRONT = 200
TRIES = 4  # since others who are waiting may take what was freed


class TurnedAway(Refused):
    """A worker cannot start. `notice` names the page that tells them why."""

    def __init__(self, notice: str) -> None:
        super().__init__(notice)
        self.notice = notice


class NoMoney(TurnedAway):
    """A place is free, but the budget does not cover it."""

    def __init__(self) -> None:
        super().__init__("no_work")


def take(campaign: Campaign, worker: Worker, *, remote_id: str = "") -> Assignment:
    """The worker's lease in any campaign, else their unfinished task here, else a new one."""
    return _making_room(campaign, worker, lambda: _take(campaign, worker, remote_id))


def touch(assignment: Assignment) -> None:
    """Someone is at work on this page, so it goes to nobody else. Give more time if it is late."""
    if assignment.state == State.STARTED and _touch(assignment.pk, timezone.now()):
        assignment.untouched = False
        return
    campaign, worker = assignment.campaign, assignment.worker
    with suppress(TurnedAway):
        _making_room(campaign, worker, lambda: _take_back(assignment), new_place=False)
    if assignment.untouched and not assignment.reserved:
        expiry.free_idle_money(campaign)
    with changing(assignment):
        # They may have written much with no signal, so it is paid even if its place has gone.
        in_grace = assignment.state in UNANSWERED and timezone.now() < assignment.grace_until
        if in_grace and ledger.reserve(assignment):
            assignment.untouched = False


@prepared.update
def _touch(pk: int, now: datetime) -> prepared.Change:
    running = Assignment.objects.filter(pk=pk, state=State.STARTED, deadline__gt=now)
    return running, {"untouched": False}


def _making_room(
    campaign: Campaign, worker: Worker, claim: Callable[[], Assignment], *, new_place: bool = True
) -> Assignment:
    """Abandoned places and money come back for someone who is waiting, before the next sync."""
    for _ in range(TRIES):
        try:
            return claim()
        except TurnedAway as refusal:
            idle = expiry.idle(campaign)
            if refusal.notice == "crowded":
                theirs = Assignment.objects.filter(address=worker.address)
                freed = expiry.expire_due(theirs) or expiry.free_idle_place(idle & theirs)
            elif refusal.notice != "no_work":
                raise
            elif expiry.expire_due(campaign.assignments.all()):
                freed = True
            elif isinstance(refusal, NoMoney):
                freed = expiry.free_idle_money(campaign)
            else:
                wanted = offers.open_to(campaign, worker).filter(pk__in=idle.values("task"))
                freed = new_place and expiry.free_idle_place(idle.filter(task__in=wanted))
            if not freed:
                raise
    return claim()


def _take(campaign: Campaign, worker: Worker, remote_id: str) -> Assignment:
    if held := _running(worker):
        return held
    for lapsed in offers.lapsed(worker):
        if lapsed.campaign_id != campaign.pk:
            continue
        promised = not remote_id and offers.is_promised(lapsed)
        try:
            if lapsed.task.open_places:
                return _renew(lapsed, worker, remote_id)
        except TurnedAway as refusal:
            if not promised and (refusal.notice != "no_work" or isinstance(refusal, NoMoney)):
                raise
        if promised:
            return lapsed
    with transaction.atomic():
        if held := _enter(campaign, worker, remote_id):
            return held
        if not (task := _free_task(campaign, worker)):
            raise TurnedAway("no_work")
        layout = KINDS[campaign.kind].deal(task, worker)
        assignment = Assignment(
            campaign=campaign, task=task, worker=worker, layout=layout, remote_id=remote_id
        )
        # A marketplace has promised its worker the place, whatever they do with it.
        assignment.untouched = not recruiter(campaign.recruiter).marketplace
        _lease(assignment, worker)
        assignment.save()
        return assignment


def _take_back(lapsed: Assignment) -> Assignment:
    return _running(lapsed.worker) or _renew(lapsed, lapsed.worker, "")


def _running(worker: Worker) -> Assignment | None:
    if (held := offers.held_by(worker)) and held.deadline <= timezone.now():
        expiry.expire(held)
        return None
    return held


@transaction.atomic
def _renew(lapsed: Assignment, worker: Worker, remote_id: str) -> Assignment:
    if held := _enter(lapsed.campaign, worker, remote_id):
        return held
    before = dict(vars(lapsed))
    try:
        with changing(lapsed):
            if lapsed.state != State.EXPIRED:
                raise TurnedAway("no_work")
            if lapsed.untouched:
                lapsed.started_at = timezone.now()  # The time between was not worked.
            elif not offers.is_promised(lapsed):
                lapsed.untouched = not remote_id
            _lease(lapsed, worker)
            lapsed.remote_id = remote_id
            move(lapsed, State.STARTED)
    except TurnedAway:
        vars(lapsed).update(before)  # as the database is rolled back
        raise
    return lapsed


def _enter(campaign: Campaign, worker: Worker, remote_id: str) -> Assignment | None:
    """Lock the worker, so that a double tap cannot take two leases. Return one that they hold."""
    # On a marketplace, a worker started when they accepted there.
    if campaign.state != Campaign.State.OPEN and not remote_id:
        raise TurnedAway(campaign.state)
    if not _lock(worker.pk):
        raise TurnedAway("withdrawn" if worker.withdrawn_at and not worker.blocked else "blocked")
    if held := offers.held_by(worker):
        return held
    if offers.fails_too_often(campaign, worker):
        raise TurnedAway("failed_controls")
    return None


@prepared.update
def _lock(worker: int) -> prepared.Change:
    return Worker.objects.filter(pk=worker, blocked=False, withdrawn_at=None), {"blocked": False}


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
    tasks = offers.tasks_for(campaign, kind, language, worker)
    free = tasks.filter(open_places__gt=0).order_by("number")
    if where == "front":
        unfilled = Task.objects.filter(campaign=campaign, open_places__gt=0).order_by("number")
        front = Subquery(unfilled.values("number")[:1])
        free = free.filter(number__gte=front, number__lt=front + FRONT)
    elif where == "onward":
        latest = worker_history.history(worker).values("task__number")[:1]
        free = free.filter(number__gt=Subquery(latest))
    return free.select_for_update(no_key=True, skip_locked=where != "anywhere")


def _lease(assignment: Assignment, worker: Worker) -> None:
    campaign = assignment.campaign
    # Only those who came by an open link have an address.
    if worker.address and not assignment.address:
        if len(_held_from(worker.address)) >= settings.TASKS_PER_ADDRESS:
            raise TurnedAway("crowded")
        assignment.address = worker.address
    if not take_place(assignment):
        raise TurnedAway("no_work")
    posted = recruiter(campaign.recruiter).marketplace  # so its posting holds the money
    if not (posted or ledger.reserve(assignment)):
        raise NoMoney
    assignment.deadline = timezone.now() + timedelta(minutes=campaign.lease_minutes)
    assignment.grace_until = assignment.deadline + timedelta(minutes=campaign.grace_minutes)


@prepared.select
def _held_from(address: str) -> QuerySet[Assignment, int]:
    return Assignment.objects.filter(address=address).values_list("pk", flat=True)
