"""Campaigns' totals, in a time that does not grow with them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Count, Sum

from annotations.models import Assignment, Campaign, Payment, Task
from annotations.models.tallies import FIGURES, Tally

Figures = defaultdict[int, Counter[str]]  # by campaign


@dataclass(frozen=True)
class Totals:
    tasks: int
    places: int
    open_places: int
    assignments: dict[str, int]  # by state
    owed: Decimal  # with fees, like paid
    paid: Decimal


def of(campaigns: Iterable[int]) -> dict[int, Totals]:
    stored = _stored()
    return {pk: _totals(stored[pk]) for pk in campaigns}


def counted() -> Figures:
    """The slow way, from every row."""
    found: Figures = defaultdict(Counter)
    tasks = Task.objects.values_list("campaign")
    for pk, n, places, free in tasks.annotate(Count("pk"), Sum("places"), Sum("open_places")):
        found[pk].update(tasks=n, places=places, open_places=free)
    for pk, state, n in Assignment.objects.values_list("campaign", "state").annotate(Count("pk")):
        found[pk][state] = n
    due = Payment.objects.exclude(state=Payment.State.REFUSED)
    sums = due.values_list("assignment__campaign", "state").annotate(Sum("amount"), Sum("fee"))
    for pk, state, amount, fee in sums:
        cents = int((amount + fee).scaleb(2))
        found[pk]["paid" if state == Payment.State.CONFIRMED else "owed"] += cents
    return found


def faults() -> Iterator[str]:
    """While people are at work, call it inside a snapshot."""
    stored, true = _stored(), counted()
    for pk, name in Campaign.objects.order_by("pk").values_list("pk", "name"):
        if wrong := [figure for figure in FIGURES if stored[pk][figure] != true[pk][figure]]:
            yield f"The totals shown for campaign {name} differ from its rows: {', '.join(wrong)}."


def _stored() -> Figures:
    found: Figures = defaultdict(Counter)
    for pk, *sums in Tally.objects.values_list("campaign").annotate(*map(Sum, FIGURES)):
        found[pk].update(dict(zip(FIGURES, sums, strict=True)))
    return found


def _totals(figures: Counter[str]) -> Totals:
    return Totals(
        tasks=figures["tasks"],
        places=figures["places"],
        open_places=figures["open_places"],
        assignments={state: figures[state] for state in Assignment.State.values},
        owed=Decimal(figures["owed"]).scaleb(-2),
        paid=Decimal(figures["paid"]).scaleb(-2),
    )
