from typing import Self

from django.db import models

from annotations.models.work import Answer, Assignment

RECORDING = "recording"  # in a spoken answer's value: the name of its file


class RecordingQuerySet(models.QuerySet["Recording"]):
    def given(self) -> Self:
        """Those that were submitted, and have not been erased."""
        return self.exclude(answer=None).exclude(file="")

    def usable(self, *, include_held: bool = False) -> Self:
        """Those that count as data."""
        states = ["counted", "held"] if include_held else ["counted"]
        return self.given().filter(assignment__state__in=states, answer__dropped=False)


class Recording(models.Model):
    """A spoken answer. Its row is written before its file, so that erasure finds every file."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="recordings")
    # None until its task is accepted, so that one bad recording does not cost the good ones.
    answer = models.OneToOneField(Answer, models.PROTECT, null=True, related_name="recording")
    file = models.CharField(max_length=200, blank=True)  # as it was sent; empty once erased
    copy = models.CharField(max_length=200, blank=True, db_index=True)  # to listen to; made later
    sound = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001 (its checksum)
    seconds = models.FloatField()

    objects = RecordingQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Recording {self.pk}"
