"""The steps that every change to an assignment is made of.

Rows are locked in one order, so that PostgreSQL never deadlocks: worker, assignment, task,
campaign. Bulk changes therefore take one transaction for each assignment.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from annotations.lib.errors import Refused
from annotations.models import Assignment, Event, Task, prepared
from annotations.reports.campaigns import erased_items

State = Assignment.State
HeldFor = Assignment.HeldFor
SYSTEM = "system"
UNANSWERED = (State.STARTED, State.EXPIRED)
NEXT: dict[str, set[State]] = {
    State.STARTED: {State.EXPIRED, State.SUBMITTED},
    State.EXPIRED: {State.STARTED, State.SUBMITTED},
    State.SUBMITTED: {State.HELD, State.COUNTED, State.SURPLUS, State.EXCLUDED},
    State.HELD: {State.COUNTED, State.SURPLUS, State.EXCLUDED},
    State.COUNTED: {State.HELD, State.SURPLUS, State.EXCLUDED},
    State.SURPLUS: {State.COUNTED, State.EXCLUDED},
    State.EXCLUDED: {State.COUNTED, State.SURPLUS},
}
WITHDRAWN = {"places": F("places") - F("open_places"), "open_places": 0}
CHANGING = [
    "state", "holds_place", "reserved", "flags", "reason", "remote_id", "remote_state",
    "untouched", "address", "started_at", "deadline", "grace_until", "submitted_at",
    "held_for", "time_worked",
]  # fmt: skip


@contextmanager
def changing(assignment: Assignment, *, savepoint: bool = True) -> Iterator[None]:
    """Lock and re-read the assignment, and save it when the block ends. Do not nest these."""
    with transaction.atomic(savepoint=savepoint):
        (before,) = _locked(assignment.pk)
        vars(assignment).update(before)
        yield
        now = vars(assignment)
        if changed := tuple(name for name in CHANGING if now[name] != before[name]):
            prepared.save(assignment, changed)


@prepared.select
def _locked(pk: int) -> QuerySet[Assignment, dict[str, Any]]:
    return Assignment.objects.filter(pk=pk).select_for_update(no_key=True).values(*CHANGING)


def move(assignment: Assignment, to: State, *, actor: str = SYSTEM, reason: str = "") -> None:
    """Change state inside `changing`, and log it."""
    if to == assignment.state:
        return
    if to not in NEXT[assignment.state]:
        raise Refused(f"Assignment {assignment.pk} is {assignment.state}; it cannot become {to}.")
    assignment.state, assignment.reason = to, reason
    if to != State.SUBMITTED:  # submitted_at is the record of that
        log(assignment, f"assignment.{to}", actor, reason)


def log(assignment: Assignment, action: str, actor: str, reason: str = "") -> None:
    event = Event(
        actor=actor,
        action=action,
        reason=reason,
        campaign_id=assignment.campaign_id,
        assignment_id=assignment.pk,
        worker_id=assignment.worker_id,
    )
    prepared.insert([event])


def take_place(assignment: Assignment) -> bool:
    """Hold a place in the task, if it has one already or one is free."""
    if not assignment.holds_place:
        assignment.holds_place = _fill_place(assignment.task_id)
    return assignment.holds_place


@prepared.update
def _fill_place(task: int) -> prepared.Change:
    return Task.objects.filter(pk=task, open_places__gt=0), {"open_places": F("open_places") - 1}


def free_place(assignment: Assignment) -> None:
    if assignment.holds_place:
        Task.objects.filter(pk=assignment.task_id).update(open_places=F("open_places") + 1)
        _withdraw_if_blank(assignment.task_id)
        assignment.holds_place = False


@prepared.update
def _withdraw_if_blank(task: int) -> prepared.Change:
    return erased_items.among(Task.objects.filter(pk=task)), WITHDRAWN


def withdraw(tasks: QuerySet[Task]) -> None:
    """Offer their open places no more. Whoever holds one keeps it."""
    # Full tasks too: the lock orders this with a place that is being given back.
    tasks.update(**WITHDRAWN)
