"""Campaigns' totals, counted from their rows. Not for a worker's request or an idle sync."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal

from django.db.models import Count, Subquery, Sum

from annotations.models import Assignment, Campaign, Payment, Task
from annotations.models.work import UNUSED

Pay = Payment.State


def places(campaigns: Iterable[int]) -> Counter[int]:
    tasks = Task.objects.filter(campaign__in=campaigns)
    return Counter(dict(tasks.values_list("campaign").annotate(Sum("places"))))


def open_places(campaign: Campaign) -> int:
    return campaign.tasks.filter(open_places__gt=0).aggregate(n=Sum("open_places", default=0))["n"]


def states(campaigns: Iterable[int]) -> defaultdict[int, Counter[str]]:
    """For each campaign, its assignments in each state."""
    found: defaultdict[int, Counter[str]] = defaultdict(Counter)
    assignments = Assignment.objects.filter(campaign__in=campaigns)
    for pk, state, n in assignments.values_list("campaign", "state").annotate(n=Count("*")):
        found[pk][state] = n
    # Nobody has started or abandoned a task that only lay on their phone.
    unused = assignments.filter(UNUSED).values_list("campaign", "state")
    for pk, state, n in unused.annotate(n=Count("*")):
        found[pk][state] -= n
    return found


def counted(campaign: Campaign) -> int:
    return campaign.assignments.filter(state=Assignment.State.COUNTED).count()


def filled(campaign: Campaign) -> tuple[int, int]:
    """Its counted assignments and its places, read at one moment."""
    done = campaign.assignments.filter(state=Assignment.State.COUNTED).values("campaign")
    counted = Subquery(done.annotate(n=Count("*")).values("n"))
    places = Subquery(campaign.tasks.values("campaign").annotate(n=Sum("places")).values("n"))
    found = Campaign.objects.values_list(counted, places).get(pk=campaign.pk)
    return found[0] or 0, found[1] or 0


def money(campaign: Campaign) -> tuple[Decimal, Decimal]:
    """Owed and paid, with fees."""
    owed = paid = Decimal("0.00")
    payments = Payment.objects.filter(assignment__campaign=campaign).exclude(state=Pay.REFUSED)
    for state, amount, fee in payments.values_list("state").annotate(Sum("amount"), Sum("fee")):
        if state == Pay.CONFIRMED:
            paid += amount + fee
        else:
            owed += amount + fee
    return owed, paid
