from django.db import models
from django.utils import timezone

from annotations.models.content import Collection, Sentence


class Corpus(models.Model):
    """A named set of pairs: frozen from the collection by a recipe, or an imported baseline."""

    collection = models.ForeignKey(Collection, models.PROTECT, related_name="corpora")
    name = models.CharField(max_length=100, unique=True)
    first_language = models.CharField(max_length=35)
    second_language = models.CharField(max_length=35)
    recipe = models.JSONField(default=dict)  # empty for a baseline
    changed_at = models.DateTimeField(null=True)  # when an erasure last took pairs out
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.name


class Pair(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="pairs", db_index=False)
    first = models.ForeignKey(Sentence, models.PROTECT, related_name="+")
    second = models.ForeignKey(Sentence, models.PROTECT, related_name="+")
    condition = models.CharField(max_length=100)
    split = models.CharField(max_length=5)
    score = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "first", "second"], name="one_pair_a_corpus")
        ]

    def __str__(self) -> str:
        return f"Pair {self.pk}"
