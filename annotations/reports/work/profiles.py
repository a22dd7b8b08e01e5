"""What workers have said about themselves."""

from collections.abc import Iterator

from annotations.lib.writing import csv_chunks
from annotations.models.speakers import Consent, ProfileAnswer

COLUMNS = ("worker", "name", "question", "language", "answer", "given_by")
NOT_SAID = "prefer not to say"


def csv(campaign: str = "") -> Iterator[bytes]:
    """With a campaign: only of the workers who agreed to it."""
    rows = ProfileAnswer.objects.select_related("worker").order_by("worker", "pk")
    if campaign:
        rows = rows.filter(
            worker__in=Consent.objects.filter(campaign__name=campaign).values("worker")
        )
    cells = (
        (
            row.worker.label,
            row.worker.known_as,
            row.question,
            row.language,
            row.value or NOT_SAID,
            "roster" if row.from_roster else "worker",
        )
        for row in rows.iterator()
    )
    return csv_chunks(COLUMNS, cells)
