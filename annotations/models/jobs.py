from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Long work asked for from a page or the API, and how far it has come."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    title = models.CharField(max_length=200)
    function = models.CharField(max_length=200)  # a dotted path
    arguments = models.JSONField(default=dict)
    actor = models.CharField(max_length=150)
    state = models.CharField(max_length=7, choices=State, default=State.QUEUED, db_index=True)
    step = models.CharField(max_length=200, blank=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    result = models.JSONField(default=dict)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    alive_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title
