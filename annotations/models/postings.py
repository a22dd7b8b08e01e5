"""What is on a marketplace, as far as we have asked for it and seen it."""

import secrets
from decimal import Decimal

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotations.lib.advice import worded
from annotations.models.campaigns import Campaign, Task
from annotations.models.fields import MoneyField, new_code
from annotations.models.ledger import Payment
from annotations.models.work import Assignment


def new_secret() -> str:
    return secrets.token_hex(16)


class Posting(models.Model):
    """Places offered on a marketplace: for one task, or with no task for the whole campaign."""

    class State(models.TextChoices):
        UNSENT = "unsent"
        DRAFT = "draft"
        SCHEDULED = "scheduled"  # on the marketplace's site, to be published later
        PUBLISHING = "publishing"
        OPEN = "open"
        PAUSED = "paused"
        STOPPED = "stopped"
        GONE = "gone"  # the marketplace no longer knows it
        UNKNOWN = "unknown"  # a status that is new to us

    PUBLISHED = (State.OPEN, State.PAUSED, State.STOPPED)
    UNSETTLED = (State.SCHEDULED, State.PUBLISHING, State.UNKNOWN)  # it may open by itself

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="postings")
    task = models.ForeignKey(Task, models.PROTECT, null=True, related_name="postings")
    # In its address, and the marketplace's means of telling a repeated request from a new one.
    token = models.CharField(max_length=32, unique=True, default=new_secret)
    completion_code = models.CharField(max_length=16, default=new_code)

    # What we want. It is stored before the marketplace is asked.
    places = models.PositiveIntegerField(default=0)
    # Set once the owner has lowered its places on the marketplace's site. Only they raise it.
    most_places = models.PositiveIntegerField(null=True)
    withdrawn = models.BooleanField(default=False)
    reserved = MoneyField(default=Decimal(0))  # its share of Campaign.committed
    # The owner's order to publish holds only until it has once been more than a draft.
    may_publish = models.BooleanField(default=True)
    over_budget = models.BooleanField(default=False)  # so it must not be open
    turns = models.PositiveIntegerField(default=0)  # the most that one worker may take; 0 is any
    slots = models.PositiveIntegerField(default=0)  # how many who fail the test can be paid
    screen_out_pay = MoneyField(default=Decimal(0))  # for each of those

    # What the marketplace last said.
    remote_id = models.CharField(max_length=200, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.UNSENT)
    remote_status = models.CharField(max_length=40, blank=True)  # the state in its own word
    remote_places = models.PositiveIntegerField(default=0)
    remote_slots = models.PositiveIntegerField(default=0)  # none if it pays no screen-outs itself
    working = models.PositiveIntegerField(default=0)
    version = models.CharField(max_length=40, blank=True)  # changes when its submissions do
    finished = models.BooleanField(default=False)  # nothing more can come of it
    underpaying = models.BooleanField(default=False)
    remote_hourly = MoneyField(default=Decimal(0))
    other_bonuses = MoneyField(default=Decimal(0))  # paid on its site, and not by us
    read_at = models.DateTimeField(null=True)  # when the last whole reading began
    next_page = models.PositiveIntegerField(default=1)  # of its submissions, for an idle sync
    group_id = models.CharField(max_length=200, blank=True)  # of those who may not take a place
    kept_out = models.JSONField(default=dict)  # see actions/market/keeping_out.py

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(reserved__gte=0), name="reserve_not_negative")
        ]

    def __str__(self) -> str:
        return f"Posting {self.pk}"


class Submission(models.Model):
    """The marketplace's record of one worker's turn. It has an assignment once ours agrees."""

    class Status(models.TextChoices):
        WORKING = "working"
        SUBMITTED = "submitted"
        APPROVED = "approved"
        PARTLY_PAID = "partly paid"  # approved on its site, for less than the reward
        REJECTED = "rejected"
        RETURNED = "returned"
        TIMED_OUT = "timed out"
        SCREENED_OUT = "screened out"
        UNKNOWN = "unknown"  # a status that is new to us, so nothing is done about it

    # It ended with no verdict, or with none that pays the reward.
    LAPSED = (Status.RETURNED, Status.TIMED_OUT, Status.SCREENED_OUT)
    UNREWARDED = (Status.REJECTED, *LAPSED)
    PAID = (Status.APPROVED, Status.PARTLY_PAID)

    posting = models.ForeignKey(Posting, models.PROTECT, related_name="submissions", db_index=False)
    remote_id = models.CharField(max_length=200)
    status = models.CharField(max_length=12, choices=Status)
    fills_place = models.BooleanField(default=False)  # for good, in its posting
    assignment = models.OneToOneField(
        Assignment, models.PROTECT, null=True, related_name="submission"
    )
    part_paid = MoneyField(null=True)  # once that is known; until then, the reward stands for it
    # The status that we set out to give it, and why.
    verdict = models.CharField(max_length=12, choices=Status, blank=True)
    reason = models.TextField(blank=True)
    overruled = models.BooleanField(default=False)  # it was decided there, and not as we had it
    worker_blocked = models.BooleanField(default=False)  # as the marketplace has been told
    # The pay for a failed language test. There is no assignment, so there is no Payment.
    screen_out = models.CharField(max_length=9, choices=Payment.State, blank=True)
    reference = models.CharField(max_length=200, blank=True)  # of the bonus that pays it

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["posting", "remote_id"], name="one_submission_an_id")
        ]

    def __str__(self) -> str:
        return self.remote_id


class Arrival(models.Model):
    """A visit whose ids cannot be checked until it is submitted to the marketplace.

    Anyone can make one, so it holds no place and no money, and is nobody's turn at the task.
    """

    posting = models.ForeignKey(Posting, models.PROTECT, related_name="arrivals")
    # Known only to the visitor's browser, which hands it in to the marketplace as its answer.
    receipt = models.CharField(max_length=32, unique=True)
    worker_id = models.CharField(max_length=200, db_index=True)
    remote_id = models.CharField(max_length=200)
    submit_to = models.CharField(max_length=300)
    address = models.CharField(max_length=16)
    layout = models.JSONField(default=dict)
    answers = models.JSONField(default=list)
    # Like the answers, these become a worker's when the marketplace confirms the visit.
    consent = models.TextField(blank=True, default="", db_default="")
    profile = models.JSONField(default=dict)
    started_at = models.DateTimeField(default=timezone.now)
    submitted_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["address", "started_at"], name="visits")]

    def __str__(self) -> str:
        return f"Arrival {self.pk}"


class Refusal(models.Model):
    """Why calls failed in a campaign's last sync. The next one tries them all again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="refusals")
    message = models.TextField()
    calls = models.PositiveIntegerField()

    def __str__(self) -> str:
        return worded(self.message) + f" ({self.calls:,} calls)" * (self.calls > 1)
