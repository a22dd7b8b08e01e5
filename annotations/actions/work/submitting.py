"""Storing what a worker submits."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from annotations.actions.money import payees
from annotations.actions.quality import screening
from annotations.actions.work import recordings, review
from annotations.actions.work.transitions import UNANSWERED, HeldFor, State, changing, move
from annotations.models import Answer, Assignment, prepared
from annotations.models.skips import Skip
from annotations.models.work import SKIPPED
from annotations.registry import KINDS


class Submission:
    """Answers, screened before any lock is taken. `seconds` is the time that the phone counted."""

    def __init__(
        self, assignment: Assignment, answers: list[Answer], seconds: float | None = None
    ) -> None:
        self.assignment, self.answers, self.now = assignment, answers, timezone.now()
        self.by_link = not assignment.campaign.via.marketplace
        self.first, self.time_worked, self.screened = False, None, None
        for answer in answers:
            answer.assignment, answer.dropped = assignment, SKIPPED in answer.value
        if assignment.state in UNANSWERED:
            assignment.time_worked = self.time_worked = _time_worked(assignment, self.now, seconds)
            self.screened = screening.screen(assignment, answers) if self.by_link else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Call `store` inside it. What else the request writes may share it."""
        with transaction.atomic():
            yield
        assignment = self.assignment
        if self.by_link:  # These lock other assignments, so they come after.
            if assignment.campaign.place_cost and not assignment.reserved:
                review.pay_waiting(Assignment.objects.filter(pk=assignment.pk))
                assignment.refresh_from_db()
            payees.hold_shared(assignment.worker_id, assignment.task_id)

    def store(self) -> None:
        """Unless a marketplace must confirm them first, they are also reviewed."""
        assignment, campaign = self.assignment, self.assignment.campaign
        with changing(assignment, savepoint=False):
            self.first = assignment.state in UNANSWERED
            if self.first:
                prepared.insert(self.answers)
                recordings.attach(assignment, self.answers)
                given = [answer for answer in self.answers if not answer.dropped]
                prepared.insert(KINDS[campaign.kind].sentences(campaign, given))
                prepared.insert(_skips(self.answers))
                assignment.submitted_at, assignment.time_worked = self.now, self.time_worked
                assignment.untouched, assignment.address = False, ""
                move(assignment, State.SUBMITTED)
                if self.by_link:
                    review.decide(assignment, self.answers, self.screened)

    @property
    def is_stored(self) -> bool:
        """Only the first submission is kept, but it may come again."""
        return self.first or are_same(self.answers, stored(self.assignment))


def submit(assignment: Assignment, answers: list[Answer]) -> bool:
    """Return whether these answers are the stored ones."""
    submission = Submission(assignment, answers)
    with submission.transaction():
        submission.store()
    return submission.is_stored


def _skips(answers: list[Answer]) -> list[Skip]:
    return [
        Skip(answer=answer, scene_id=answer.item.scene_id, reason=answer.value[SKIPPED])
        for answer in answers
        if answer.dropped and answer.item and answer.item.scene_id
    ]


def _time_worked(assignment: Assignment, now: datetime, seconds: float | None) -> timedelta | None:
    """The phone is believed, up to the time that there was."""
    most = now - assignment.started_at
    if seconds is None:
        return None if assignment.held_for else most
    if assignment.held_for == HeldFor.OFFLINE:  # Tasks taken together cannot share their time.
        taken = assignment.deadline - timedelta(days=assignment.campaign.options["offline_days"])
        others = assignment.worker.assignments.filter(
            held_for=HeldFor.OFFLINE, deadline=assignment.deadline, started_at__gte=taken
        )
        most -= others.aggregate(used=Sum("time_worked"))["used"] or timedelta(0)
    return timedelta(seconds=max(0, min(seconds, most.total_seconds())))


def stored(assignment: Assignment) -> list[dict[str, Any]]:
    return list(assignment.answers.order_by("position").values_list("value", flat=True))


def are_same(answers: list[Answer], values: Iterable[dict[str, Any]]) -> bool:
    """Whether these answers say what the stored values do, however they were typed."""
    typed = {"pasted": None}
    return [answer.value | typed for answer in answers] == [value | typed for value in values]
