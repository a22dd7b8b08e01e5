"""Giving a worker a place for a while."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, QuerySet, Subquery
from django.utils import timezone

from annotations.actions.money import ledger
from annotations.actions.work import expiry, offers
from annotations.actions.work.transitions import (
    UNANSWERED,
    HeldFor,
    State,
    changing,
    move,
    take_place,
)
from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign, Task, Worker, prepared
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


def take_next(campaign: Campaign, worker: Worker) -> Assignment | None:
    """A task to follow the one they hold, if one is free. Call it after `lock`.

    It waits for nobody and takes nothing from anybody, and is not worth a refusal.
    """
    if campaign.state != Campaign.State.OPEN or offers.has_had_enough(campaign, worker):
        return None
    if offers.fails_too_often(campaign, worker):
        return None
    if not (task := _free_task(campaign, worker, "front", "onward")):
        return None
    assignment = _dealt(task, worker, held_for=HeldFor.NEXT, untouched=True)
    if not ledger.reserve(assignment):
        return None
    take_place(assignment)  # which cannot fail, since the task is locked
    assignment.deadline, assignment.grace_until = _ends(campaign)
    prepared.insert([assignment])
    return assignment


def begin(assignment: Assignment) -> bool:
    """Make a task that was held in advance the one they work on. Call it after `lock`."""
    deadline, grace_until = _ends(assignment.campaign)
    address = assignment.worker.address
    if begun := _begin(assignment, assignment.worker_id, deadline, grace_until, address):
        assignment.held_for, assignment.address = HeldFor.NOW, address
        assignment.deadline, assignment.grace_until = deadline, grace_until
    return begun


@prepared.update
def _begin(
    pk: int, worker: int, deadline: datetime, grace_until: datetime, address: str
) -> prepared.Change:
    busy = Assignment.objects.filter(worker=worker, state=State.STARTED, held_for=HeldFor.NOW)
    # Whoever is taking it away may wait for the campaign, which storing answers can have locked.
    free = Assignment.objects.filter(pk=pk).select_for_update(no_key=True, skip_locked=True)
    waiting = Assignment.objects.filter(
        ~Exists(busy), pk__in=free, state=State.STARTED, held_for=HeldFor.NEXT
    )
    times = {"deadline": deadline, "grace_until": grace_until}
    return waiting, {"held_for": HeldFor.NOW, "address": address, **times}


def touch(assignment: Assignment, *, timed: bool = False) -> None:
    """Someone is at work on this page, so it goes to nobody else. Give more time if it is late.

    `timed` says that the phone counts the time worked.
    """
    if assignment.state == State.STARTED and _touch(assignment.pk, timezone.now()):
        assignment.untouched = False
        return
    campaign, worker = assignment.campaign, assignment.worker
    with suppress(TurnedAway):
        _making_room(campaign, worker, lambda: _take_back(assignment, timed), new_place=False)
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
    if ready := _held_in_advance(campaign, worker):
        return ready
    for lapsed in offers.lapsed(worker):
        if lapsed.campaign_id != campaign.pk:
            continue
        promised = not remote_id and offers.is_promised(lapsed)
        try:
            if lapsed.task.open_places and offers.may_take_again(lapsed):
                return _renew(lapsed, worker, remote_id)
        except TurnedAway as refusal:
            if not promised and (refusal.notice != "no_work" or isinstance(refusal, NoMoney)):
                raise
        if promised:
            return lapsed
    with transaction.atomic():
        if held := _enter(campaign, worker, remote_id):
            return held
        # The last tasks may only be locked by others who leave places in them, so at last it waits.
        if not (task := _free_task(campaign, worker, "front", "onward", "anywhere")):
            raise TurnedAway("no_work")
        assignment = _dealt(task, worker, remote_id=remote_id)
        # A marketplace has promised its worker the place, whatever they do with it.
        assignment.untouched = not campaign.via.marketplace
        _lease(assignment, worker)
        prepared.insert([assignment])
        return assignment


def _dealt(task: Task, worker: Worker, **state: Any) -> Assignment:
    layout = KINDS[task.campaign.kind].deal(task, worker)
    return Assignment(campaign=task.campaign, task=task, worker=worker, layout=layout, **state)


def _held_in_advance(campaign: Campaign, worker: Worker) -> Assignment | None:
    for ready in offers.held_in(campaign, worker):
        if ready.held_for == HeldFor.NEXT and campaign.state == Campaign.State.OPEN:
            with transaction.atomic():
                if lock(worker) and begin(ready):
                    if ready.untouched:
                        ready.started_at = timezone.now()
                        prepared.save(ready, ("started_at",))
                    return ready
    return None


def _take_back(lapsed: Assignment, timed: bool) -> Assignment:
    if lapsed.state == State.STARTED and lapsed.held_for:
        expiry.expire_due(Assignment.objects.filter(pk=lapsed.pk))
    return _running(lapsed.worker) or _renew(lapsed, lapsed.worker, "", timed)


def _running(worker: Worker) -> Assignment | None:
    if (held := offers.held_by(worker)) and held.deadline <= timezone.now():
        expiry.expire(held)
        return None
    return held


@transaction.atomic
def _renew(lapsed: Assignment, worker: Worker, remote_id: str, timed: bool = False) -> Assignment:
    if held := _enter(lapsed.campaign, worker, remote_id, lapsed.pk):
        return held
    before = dict(vars(lapsed))
    try:
        with changing(lapsed):
            if lapsed.state != State.EXPIRED:
                raise TurnedAway("no_work")
            if (lapsed.untouched or lapsed.held_for) and not timed:
                lapsed.started_at = timezone.now()  # The time between was not worked.
            if not (lapsed.untouched or offers.is_promised(lapsed)):
                lapsed.untouched = not remote_id
            _lease(lapsed, worker)
            lapsed.remote_id, lapsed.held_for = remote_id, HeldFor.NOW
            move(lapsed, State.STARTED)
    except TurnedAway:
        vars(lapsed).update(before)  # as the database is rolled back
        raise
    return lapsed


def _enter(campaign: Campaign, worker: Worker, remote_id: str, again: int = 0) -> Assignment | None:
    """Refuse a worker who may not start, or take one up `again`. Return a lease that they hold."""
    # On a marketplace, a worker started when they accepted there.
    if campaign.state != Campaign.State.OPEN and not remote_id:
        raise TurnedAway(campaign.state)
    if not lock(worker):
        raise TurnedAway("withdrawn" if worker.withdrawn_at and not worker.blocked else "blocked")
    if held := offers.held_by(worker):
        return held
    if offers.fails_too_often(campaign, worker):
        raise TurnedAway("failed_controls")
    if offers.has_had_enough(campaign, worker, again):
        raise TurnedAway("had_enough")
    return None


@prepared.first
def lock(worker: Any) -> QuerySet[Worker, int]:
    """So that a double tap cannot take two leases. None if they may take none."""
    allowed = Worker.objects.filter(pk=worker, blocked=False, withdrawn_at=None)
    return allowed.select_for_update(no_key=True).values_list("pk", flat=True)


def _free_task(campaign: Campaign, worker: Worker, *wheres: str) -> Task | None:
    for where in wheres:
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
    posted = campaign.via.marketplace  # so its posting holds the money
    if not (posted or ledger.reserve(assignment)):
        raise NoMoney
    assignment.deadline, assignment.grace_until = _ends(campaign)


def _ends(campaign: Campaign) -> tuple[datetime, datetime]:
    deadline = timezone.now() + timedelta(minutes=campaign.lease_minutes)
    return deadline, deadline + timedelta(minutes=campaign.grace_minutes)


@prepared.select
def _held_from(address: str) -> QuerySet[Assignment, int]:
    return Assignment.objects.filter(address=address).values_list("pk", flat=True)
