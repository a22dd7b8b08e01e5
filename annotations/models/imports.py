from django.db import models
from django.utils import timezone

from annotations.models.content import Collection
from annotations.models.corpora import Corpus
from annotations.models.ratings import RatingSet


class Import(models.Model):
    """What one file added, so that it can be taken out again. It has one of the three keys."""

    file = models.TextField()
    summary = models.TextField()
    actor = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)

    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, related_name="+")
    ratings = models.ForeignKey(RatingSet, models.CASCADE, null=True, related_name="+")
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="+")
    # The highest ids before and after it. Imports into one collection run one at a time.
    pivots = models.JSONField(default=list)
    sentences = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Import {self.pk}"
