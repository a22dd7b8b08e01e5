import uuid
from decimal import Decimal

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotations.models.campaigns import Campaign
from annotations.models.fields import MoneyField
from annotations.models.work import Assignment, Worker


class Payment(models.Model):
    class Kind(models.TextChoices):
        REWARD = "reward"
        BONUS = "bonus"
        REPEAT = "repeat"  # a reward that was sent as a bonus, before the marketplace paid it too

    class State(models.TextChoices):
        REFUSED = "refused"
        OWED = "owed"
        SENT = "sent"
        UNKNOWN = "unknown"  # sent with no reply, and unsafe to send again
        CONFIRMED = "confirmed"

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="payments")
    kind = models.CharField(max_length=6, choices=Kind, default=Kind.REWARD)
    state = models.CharField(max_length=9, choices=State, db_index=True)
    amount = MoneyField()
    fee = MoneyField(default=Decimal(0))
    currency = models.CharField(max_length=3)
    reason = models.TextField(blank=True)  # told to the worker
    token = models.UUIDField(unique=True, default=uuid.uuid4)  # the same on every retry
    reference = models.CharField(max_length=200, blank=True)  # the payout's or marketplace's id
    decided_at = models.DateTimeField(default=timezone.now)  # when it became owed or refused
    settled_at = models.DateTimeField(null=True)  # when it was paid, or its refusal delivered

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assignment"], condition=Q(kind="reward"), name="one_reward_an_assignment"
            ),
            models.CheckConstraint(
                condition=Q(amount__gte=0, fee__gte=0), name="payment_not_negative"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.amount} {self.currency} {self.kind}"


class Event(models.Model):
    """The audit log. Rows are only ever added, and hold no worker's details."""

    time = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=150)  # a user's name, "command" or "system"
    action = models.CharField(max_length=50)  # such as assignment.counted
    reason = models.TextField(blank=True)
    campaign = models.ForeignKey(Campaign, models.PROTECT, null=True, related_name="events")
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, related_name="events")
    worker = models.ForeignKey(Worker, models.PROTECT, null=True, related_name="events")

    class Meta:
        indexes = [
            models.Index(fields=["actor", "id"], condition=~Q(actor="system"), name="by_people")
        ]

    def __str__(self) -> str:
        return f"{self.action} by {self.actor}"
