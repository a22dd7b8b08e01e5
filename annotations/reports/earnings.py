from decimal import Decimal
from typing import NamedTuple

from django.db.models import Count, Q, Sum

from annotations.models import Payment, Worker


class Earnings(NamedTuple):
    currency: str
    tasks: int
    earned: Decimal
    paid: Decimal


def of(person: Worker) -> list[Earnings]:
    """Rewards and bonuses under all of a person's links, for each currency."""
    totals = (
        Payment.objects.filter(assignment__worker__in=Worker.objects.links_of(person))
        .exclude(state=Payment.State.REFUSED)
        .values_list("currency")
        .annotate(
            tasks=Count("pk", filter=Q(kind=Payment.Kind.REWARD)),
            earned=Sum("amount"),
            paid=Sum("amount", filter=Q(state=Payment.State.CONFIRMED), default=Decimal(0)),
        )
        .order_by("currency")
    )
    return [Earnings(*row) for row in totals]
