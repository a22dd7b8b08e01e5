from django.db import models
from django.db.models import Count, Q, QuerySet

from annotations.models.content import Pivot
from annotations.models.work import Answer

SEVERAL = 2  # workers, after whom nobody else is asked until the owner has looked


class Skip(models.Model):
    """A worker could not describe a pivot. Their answer holds the reason too."""

    class Reason(models.TextChoices):
        NOT_SHOWN = "not_shown", "does not show"
        UNCLEAR = "unclear", "is unclear"
        UPSETTING = "upsetting", "is upsetting"

    answer = models.OneToOneField(Answer, models.CASCADE, related_name="skip")
    scene = models.ForeignKey(Pivot, models.CASCADE, related_name="skips")
    reason = models.CharField(max_length=9, choices=Reason)
    seen = models.BooleanField(default=False)  # by the owner, who kept the pivot
    asked_again = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Skip {self.pk}"


def unseen() -> QuerySet[Skip]:
    """Someone who skips too much decides nothing, but one upset worker is enough."""
    state = "answer__assignment__state__in"
    heeded = Q(**{state: ["counted", "surplus"]}) | Q(**{state: ["held"]}, reason="upsetting")
    return Skip.objects.filter(heeded, seen=False, scene__problem="")


def for_the_owner() -> QuerySet:
    """The ids of the pivots that wait for a decision."""
    counts = unseen().values("scene").annotate(
        workers=Count("answer__assignment__worker", distinct=True),
        upset=Count("pk", filter=Q(reason=Skip.Reason.UPSETTING)),
    )  # fmt: skip
    return counts.filter(Q(workers__gte=SEVERAL) | Q(upset__gt=0)).values_list("scene", flat=True)
