"""Submitted work in the shape that the signals judge."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet

from annotations.lib.signals import AT_ONCE, SIGNALS, Work
from annotations.lib.signals.habits import RECENT
from annotations.models import Answer, Assignment, Worker, prepared
from annotations.models.recordings import RECORDING
from annotations.models.work import APPROVED_DESPITE_FLAGS, CANT_TELL, SKIPPED

State = Assignment.State
# An answer's value, its control's id if it is one, and whether its sides were swapped.
Given = tuple[dict[str, Any], int | None, bool]


def history(worker: Worker | int) -> QuerySet[Assignment]:
    """The worker's assignments, latest first."""
    # As a range, this order needs the index. Given `=`, PostgreSQL may read everyone's backwards.
    theirs = Assignment.objects.filter(worker__gte=worker, worker__lte=worker)
    return theirs.order_by("-worker_id", "-pk")


def current(assignment: Assignment, answers: list[Answer]) -> Work:
    given = [(answer.value, answer.control_id, answer.swapped) for answer in answers]
    return _work(assignment.time_worked, given, excluded=False)


def earlier(assignment: Assignment) -> list[Work]:
    """The worker's latest tasks of this kind and language before this one."""
    campaign = assignment.campaign
    rows = _latest(assignment.worker_id, assignment.pk, campaign.kind, campaign.language)
    tasks: dict[tuple[int, str, timedelta | None], list[Given]] = defaultdict(list)
    for row in rows:
        tasks[row[:3]].append(row[3:])
    return [
        _work(time, given, excluded=state == State.EXCLUDED)
        for (_, state, time), given in sorted(tasks.items(), reverse=True)
    ]


@prepared.select
def _latest(worker: int, before: int, kind: str, language: str) -> QuerySet[Answer, Any]:
    tasks = history(worker).filter(
        pk__lt=before,
        submitted_at__isnull=False,
        campaign__kind=kind,
        campaign__language=language,
    )
    answers = Answer.objects.filter(assignment__in=tasks.values("pk")[: RECENT - 1])
    task = ("assignment", "assignment__state", "assignment__time_worked")
    return answers.values_list(*task, "value", "control", "swapped")


def pardoned(worker_id: int) -> set[str]:
    """The signals on work of theirs that a reviewer has seen and approved."""
    return {flag["signal"] for flags in _approved_flags(worker_id) for flag in flags}


@prepared.select
def _approved_flags(worker: int) -> QuerySet[Assignment, Any]:
    return Assignment.objects.filter(APPROVED_DESPITE_FLAGS, worker=worker).values_list(
        "flags", flat=True
    )


def explained(flags: Iterable[dict[str, str]]) -> list[dict[str, str]]:
    """An assignment's flags, each also with the `title` and `explanation` of its signal."""
    return [flag | SIGNALS[flag["signal"]]._asdict() for flag in flags]


def _work(time: timedelta | None, given: list[Given], *, excluded: bool) -> Work:
    answered = [each for each in given if SKIPPED not in each[0]]
    skipped, given = len(given) - len(answered), answered
    written = [
        value for value, *_ in given if "text" in value and value.get("certainty") != CANT_TELL
    ]
    chosen = [each for each in given if "text" not in each[0] and RECORDING not in each[0]]
    judged = [(_seen(value, swapped), control) for value, control, swapped in chosen]
    return Work(
        math.inf if time is None else time.total_seconds(),
        texts=tuple(value["text"] for value in written),
        items=len(given) + skipped,
        skipped=skipped,
        pasted=sum(value.get("pasted") is True for value in written),
        at_once=sum(value.get("pasted") == AT_ONCE for value in written),
        choices=tuple(choice for choice, control in judged if not control),
        control_choices=tuple(choice for choice, control in judged if control),
        sided=all(value.get("preference") for value, control, _ in given if not control),
        # Overturning a rejection therefore clears it from the worker's record too.
        failed=excluded and bool(judged),
    )


def _seen(value: dict[str, Any], swapped: bool) -> Hashable:
    if "preference" in value:
        return value["preference"] * (-1 if swapped else 1)
    return tuple(sorted(value.items()))
