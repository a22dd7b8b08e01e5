"""Keeping the table of campaigns' totals short."""

from collections import defaultdict

from django.db import connection, transaction
from django.db.models import Count

from annotations.models.tallies import FIGURES, Tally
from annotations.reports import tallies

TABLE = Tally._meta.db_table


def fold() -> None:
    """Leave one row for each campaign."""
    sizes = Tally.objects.aggregate(rows=Count("pk"), least=Count("campaign", distinct=True))
    if sizes["rows"] == sizes["least"]:
        return
    with transaction.atomic(), connection.cursor() as cursor:
        # One statement, so that a row committed meanwhile is either summed or left, never lost.
        cursor.execute(f"DELETE FROM {TABLE} RETURNING campaign_id, {', '.join(FIGURES)}")
        changes = defaultdict(list)
        for row in cursor.fetchall():
            changes[row[0]].append(row[1:])
        Tally.objects.bulk_create(
            Tally(
                campaign_id=pk, **dict(zip(FIGURES, map(sum, zip(*rows, strict=True)), strict=True))
            )
            for pk, rows in changes.items()
        )


@transaction.atomic
def recount() -> None:
    """Work the totals out afresh, as after rows have been copied in together with their totals."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {TABLE} IN EXCLUSIVE MODE")
    Tally.objects.all().delete()
    Tally.objects.bulk_create(
        Tally(campaign_id=pk, **figures) for pk, figures in tallies.counted().items()
    )
