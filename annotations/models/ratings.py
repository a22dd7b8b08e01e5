from django.db import models
from django.utils import timezone


class RatingSet(models.Model):
    """Judgements gathered elsewhere. It shares its names with campaigns: `report` takes either."""

    name = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=20)
    systems = models.JSONField(default=list)  # the names of A and B, if a comparison gave them
    size = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class RatingBlock(models.Model):
    """Some thousand Judgement rows of a set.

    A set is only ever read whole. A table row for each judgement would make a large import hold
    SQLite's one write lock for long enough to turn workers away.
    """

    rating_set = models.ForeignKey(RatingSet, models.CASCADE, related_name="blocks")
    rows = models.JSONField()

    def __str__(self) -> str:
        return f"Block {self.pk}"
