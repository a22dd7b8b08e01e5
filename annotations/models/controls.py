from django.db import models


class Control(models.Model):
    """An item with a known answer, dealt into an assignment to check its worker."""

    kind = models.CharField(max_length=20)
    language = models.CharField(max_length=35)
    expected = models.JSONField()
    retired_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Control {self.pk}"
