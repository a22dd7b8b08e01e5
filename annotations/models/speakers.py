"""What workers agreed to, and what they said about themselves."""

from django.db import models
from django.utils import timezone

from annotations.models.campaigns import Campaign
from annotations.models.work import Worker


class Consent(models.Model):
    """Rows are only ever added. They hold no worker's details, so they outlast an erasure."""

    class Action(models.TextChoices):
        AGREED = "agreed"
        WITHDREW = "withdrew"
        WITHDREW_ANSWERS = "withdrew with answers"

    worker = models.ForeignKey(Worker, models.PROTECT, related_name="consents")
    # A withdrawal is from every campaign.
    campaign = models.ForeignKey(Campaign, models.PROTECT, null=True, related_name="consents")
    action = models.CharField(max_length=21, choices=Action, default=Action.AGREED)
    text = models.TextField(blank=True)  # as it was shown
    # "worker", the account that recorded it for them, or "upgrade" if 0.2.0's data implied it.
    actor = models.CharField(max_length=150, default="worker")
    time = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"w{self.worker_id} {self.action}"


class ProfileAnswer(models.Model):
    """A reply to one intake question."""

    worker = models.ForeignKey(Worker, models.CASCADE, related_name="profile", db_index=False)
    question = models.CharField(max_length=200)  # a ready-made one's name, or the owner's words
    language = models.CharField(max_length=35, blank=True)  # of a dialect; empty holds for all
    value = models.CharField(max_length=100, blank=True)  # empty: they prefer not to say
    from_roster = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["worker", "question", "language"], name="one_reply_a_question"
            )
        ]

    def __str__(self) -> str:
        return self.question
