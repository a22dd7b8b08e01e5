import re
from decimal import Decimal
from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from annotations.lib.errors import Refused
from annotations.models.campaigns import Campaign, Item, Task
from annotations.models.controls import Control
from annotations.models.fields import MoneyField, new_code
from annotations.registry import RECRUITERS

if TYPE_CHECKING:
    from annotations.recruiters.base import Recruiter

APPROVED_DESPITE_FLAGS = Q(state="counted") & ~Q(flags=[])
# Sent to a phone ahead of time and never opened there, or given back.
UNUSED = Q(state__in=["started", "expired"], untouched=True) & ~Q(held_for="")
# For items. A task that was lost unused is no reason to keep its holder from the same work.
TAKEN_UP = (
    Q(task__assignments__untouched=False)
    | Q(task__assignments__held_for="")
    | Q(task__assignments__state="started")
)
# It came in time, but it had looked abandoned, and the budget's last money went to someone else.
WAITS_FOR_BUDGET = Q(
    state__in=["surplus", "excluded"],
    reserved=0,
    remote_id="",
    submitted_at__lte=F("grace_until"),
    payments=None,
    worker__blocked=False,
)


class WorkerQuerySet(models.QuerySet["Worker"]):
    def named(self, name: str) -> "Worker":
        """By label (w12), by the name they were invited under, or by a marketplace's id."""
        match = Q(remote_id__in=[name, f"invited:{name.lower()}"])
        if label := re.fullmatch(r"[wW]([0-9]{1,18})", name):
            match = Q(pk=label[1])
        if found := self.filter(match).first():
            return found
        raise Refused(f"There is no worker {name}. Give a label such as w12, or an invited name.")

    def links_of(self, worker: "Worker") -> Self:
        """The person behind this worker, and every link that was merged into them."""
        person = worker.same_as_id or worker.pk
        return self.filter(Q(pk=person) | Q(same_as=person))


class Worker(models.Model):
    recruiter = models.CharField(max_length=20)
    remote_id = models.CharField(max_length=200)  # the marketplace's id, or how a link knows them
    code = models.CharField(max_length=16, unique=True, default=new_code)  # in their signed link
    name = models.CharField(max_length=100, blank=True)  # given by the owner with a personal link
    invited = models.BooleanField(default=False)
    language = models.CharField(max_length=35, blank=True)  # whose campaigns their page lists
    address = models.CharField(max_length=16, blank=True)  # a keyed hash, to limit floods

    payee = models.CharField(max_length=200, blank=True)
    # Equal for workers who share an account, as a household does. It never joins them.
    payee_key = models.CharField(max_length=200, blank=True, db_index=True)
    paid_in_cash = models.BooleanField(default=False)  # by the owner, so they need no payee
    # Only in data from 0.2.0 and before, which filed links with one payee under one worker.
    same_as = models.ForeignKey("self", models.PROTECT, null=True, related_name="aliases")
    confirmed_at = models.DateTimeField(null=True)  # when the owner agreed to pay them

    consented_at = models.DateTimeField(null=True)  # first; Consent has the whole record
    withdrawn_at = models.DateTimeField(null=True)  # until they agree again
    answers_withdrawn = models.BooleanField(default=False, db_default=False)  # for good
    blocked = models.BooleanField(default=False)
    erased_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = WorkerQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recruiter", "remote_id"], name="one_worker_an_id"),
        ]
        indexes = [models.Index(fields=["address", "created_at"], name="arrivals")]

    def __str__(self) -> str:
        return self.name or self.label

    @property
    def via(self) -> "Recruiter":
        return RECRUITERS[self.recruiter]

    @property
    def label(self) -> str:
        """A name for commands and logs that says nothing about the person."""
        return f"w{self.pk}"

    @property
    def known_as(self) -> str:
        """For owners only: the name they were invited under, or a marketplace's id."""
        return self.name or ("" if self.via.has_links or self.erased_at else self.remote_id)

    @property
    def person(self) -> "Worker":
        return self.same_as or self


class Assignment(models.Model):
    """One worker's turn at a task.

    Whether it is data (`state`), is paid (its Payment) and fills a place (`holds_place`) are
    stored apart, because every mix of them occurs.
    """

    class State(models.TextChoices):
        STARTED = "started"
        EXPIRED = "expired"  # abandoned; late answers are still taken
        SUBMITTED = "submitted"  # waiting for the marketplace to confirm it
        HELD = "held"  # waiting for a person to review it
        COUNTED = "counted"
        SURPLUS = "surplus"  # good, but its place had gone
        EXCLUDED = "excluded"

    class HeldFor(models.TextChoices):
        NOW = "", "Now"
        NEXT = "next"  # on the phone ahead of time, but still anyone's who is waiting
        OFFLINE = "offline"  # taken away for some days

    campaign = models.ForeignKey(
        Campaign, models.PROTECT, related_name="assignments", db_index=False
    )
    task = models.ForeignKey(Task, models.PROTECT, related_name="assignments", db_index=False)
    worker = models.ForeignKey(Worker, models.PROTECT, related_name="assignments")
    state = models.CharField(max_length=9, choices=State, default=State.STARTED)
    holds_place = models.BooleanField(default=False)
    held_for = models.CharField(
        max_length=7, choices=HeldFor, blank=True, default="", db_default=""
    )
    reserved = MoneyField(default=Decimal(0))  # its share of Campaign.committed
    layout = models.JSONField(default=dict)  # what its kind dealt: controls, order, sides
    flags = models.JSONField(default=list)  # [{"signal", "detail"}]: why a person should look
    reason = models.TextField(blank=True)  # for the last decision

    # Nobody has tapped its page yet, so its place and money may go to someone who is waiting.
    untouched = models.BooleanField(default=False, db_default=False)
    # The worker's, for as long as this keeps a place or money from others without an answer.
    address = models.CharField(max_length=16, blank=True, default="", db_default="")

    remote_id = models.CharField(max_length=200, blank=True)
    remote_state = models.CharField(max_length=40, blank=True)

    started_at = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField()
    grace_until = models.DateTimeField()  # work that arrives by then is paid, place or no place
    submitted_at = models.DateTimeField(null=True)
    # Less than the time between the two, if the task lay on a phone. Empty if it is not known.
    time_worked = models.DurationField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "worker"], name="one_turn_a_task"),
            models.UniqueConstraint(
                fields=["worker"],
                condition=Q(state="started", held_for=""),
                name="one_lease_a_worker",
            ),
            models.CheckConstraint(
                condition=Q(holds_place=True) | ~Q(state="counted"), name="counted_holds_place"
            ),
        ]
        indexes = [
            models.Index(fields=["campaign", "state", "id"], name="campaign_progress"),
            models.Index(fields=["state", "id"], name="in_a_state"),
            # With these three, a submission reads no more of a long history than of a short one.
            models.Index(fields=["worker", "id"], name="history"),
            models.Index(
                fields=["worker", "state"], condition=APPROVED_DESPITE_FLAGS, name="pardons"
            ),
            models.Index(fields=["worker", "state"], name="a_workers_states"),
            models.Index(fields=["address"], name="held_from_an_address"),
        ]

    def __str__(self) -> str:
        return f"Assignment {self.pk}"

    @property
    def seconds(self) -> float | None:
        return None if self.time_worked is None else self.time_worked.total_seconds()


SKIPPED = "skipped"  # the one key of an answer that gives a reason in place of a description
CANT_TELL = "cant_tell"  # the certainty of a rewrite or a transcript that was not written


class Answer(models.Model):
    assignment = models.ForeignKey(
        Assignment, models.PROTECT, related_name="answers", db_index=False
    )
    position = models.PositiveSmallIntegerField()  # on the page this worker saw
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="answers")
    control = models.ForeignKey(Control, models.PROTECT, null=True, related_name="answers")
    value = models.JSONField()  # always as if the sides had not been swapped
    swapped = models.BooleanField(default=False)
    dropped = models.BooleanField(default=False)  # or skipped, so its item is wanted again

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "position"], name="one_answer_a_slot"),
            models.CheckConstraint(
                condition=Q(item__isnull=True, control__isnull=False)
                | Q(item__isnull=False, control__isnull=True),
                name="item_or_control",
            ),
        ]

    def __str__(self) -> str:
        return f"Answer {self.pk}"


REVIEWABLE = tuple(map(Assignment.State, ("held", "counted", "surplus", "excluded")))
