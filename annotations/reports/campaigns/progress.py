"""How far a campaign has come, and what it has cost."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from statistics import median

from django.conf import settings

from annotations.models import Assignment, Campaign, Payment, Worker
from annotations.models.work import WAITS_FOR_BUDGET
from annotations.reports.campaigns import market_money, market_problems, skips, spread, totals

State, Pay = Assignment.State, Payment.State
RECENT = 1000  # assignments that the median time is taken from


@dataclass(frozen=True)
class Progress:
    tasks: int
    places: int
    open_places: int
    assignments: dict[str, int]  # by state
    owed: Decimal  # with fees, like paid
    paid: Decimal
    median_seconds: float | None
    hourly_pay: Decimal | None  # the reward at that pace
    problems: list[str]
    untouched: int  # started tasks whose page nobody has tapped yet
    most_from_one_address: int  # unanswered tasks that keep a place or money
    allowed_from_one_address: int
    spread: spread.Spread


def of(campaign: Campaign) -> Progress:
    states, open_places = totals.states([campaign.pk])[campaign.pk], totals.open_places(campaign)
    owed, paid = totals.money(campaign)
    seconds = median_seconds(campaign)
    found = problems(campaign, open_places, states[State.HELD])
    if campaign.via.marketplace:
        more_owed, more_paid = market_money.without_tasks(campaign)
        owed, paid = owed + more_owed, paid + more_paid
        found += market_money.warnings(campaign, seconds)
    return Progress(
        tasks=campaign.tasks.count(),
        places=totals.places([campaign.pk])[campaign.pk],
        open_places=open_places,
        assignments={state: states[state] for state in State.values},
        owed=owed,
        paid=paid,
        median_seconds=seconds,
        hourly_pay=round(campaign.reward * 3600 / Decimal(seconds), 2) if seconds else None,
        problems=found,
        untouched=campaign.assignments.filter(
            state=State.STARTED, untouched=True, held_for=""
        ).count(),
        most_from_one_address=most_from_one_address(campaign),
        allowed_from_one_address=settings.TASKS_PER_ADDRESS,
        spread=spread.of(campaign),
    )


def most_from_one_address(campaign: Campaign) -> int:
    holding = Assignment.objects.filter(address__gt="").values_list("campaign", "address")
    return max(Counter(at for pk, at in holding if pk == campaign.pk).values(), default=0)


def median_seconds(campaign: Campaign) -> float | None:
    recent = campaign.assignments.filter(state=State.COUNTED).order_by("-pk")[:RECENT]
    times = recent.values_list("time_worked", flat=True)
    seconds = [time.total_seconds() for time in times if time is not None]
    return median(seconds) if seconds else None


def problems(campaign: Campaign, open_places: int, held: int) -> list[str]:
    found = []
    out_of_money = campaign.committed + campaign.place_cost > campaign.budget
    if campaign.via.marketplace:
        found += market_problems.of(campaign)
    elif out_of_money and open_places and campaign.state == Campaign.State.OPEN:
        found.append("The budget is spent or reserved, so nobody can start. Raise the budget.")
    wronged = campaign.assignments.filter(
        state=State.EXCLUDED,
        payments__state=Pay.REFUSED,
        answers__control__retired_at__isnull=False,
    )
    if out_of_money and wronged.exists():
        found.append("Work rejected over a retired control cannot be paid. Raise the budget.")
    if out_of_money and (waiting := campaign.assignments.filter(WAITS_FOR_BUDGET).count()):
        found.append(f"Tasks sent in time that wait for their pay: {waiting}. Raise the budget.")
    if leaving := sorted(pk for of, pk in to_erase() if of == campaign.pk):
        found.append(erasure_note(leaving))
    found += skips.problems([campaign.pk]).values()
    if out_of_money and skips.to_ask_again().filter(answer__assignment__campaign=campaign).exists():
        found.append("Skipped pivots cannot be offered to someone else. Raise the budget.")
    if held:
        found.append(f"Held for review, and left out of exports until then: {held}.")
    return found


def to_erase() -> set[tuple[int, int]]:
    """The campaigns and workers of answers that were withdrawn, but are still stored."""
    leaving = Worker.objects.filter(answers_withdrawn=True, erased_at=None)
    return set(Assignment.objects.filter(worker__in=leaving).values_list("campaign", "worker"))


def erasure_note(workers: list[int]) -> str:
    labels = ", ".join(f"w{pk}" for pk in workers)
    return f"Withdrew their answers: {labels}. Pay them, then erase them on their page."
