"""Many campaigns at a glance, in the same number of queries however many there are."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from statistics import median
from typing import Any

from django.db.models import Count, Min, Q, QuerySet, Sum
from django.utils import timezone

from annotations.models import Answer, Assignment, Campaign, Item, Payment
from annotations.models.postings import Posting, Refusal, Submission
from annotations.registry import KINDS
from annotations.reports.campaigns import market, market_money, skips, totals
from annotations.reports.campaigns.progress import RECENT, erasure_note, to_erase

State = Assignment.State
QUICKEST = 2  # seconds a task; anything quicker was a script, and says nothing about pay
LULL = timedelta(hours=1)  # after this long with no submission, a pace predicts nothing
SHOWN = {"gif": "GIFs", "image": "images", "both": "GIFs and images"}


@dataclass
class Summary:
    campaign: Campaign
    places: int = 0
    states: Counter[str] = field(default_factory=Counter)
    times: list[tuple[datetime, datetime]] = field(default_factory=list)  # start, submission
    seconds: list[float] = field(default_factory=list)  # worked
    controls: list[bool] = field(default_factory=list)  # passed or not
    problems: list[str] = field(default_factory=list)

    @property
    def done(self) -> int:
        return self.states[State.COUNTED]

    @property
    def condition(self) -> str:
        return SHOWN.get(self.campaign.options.get("pivot"), "")

    @property
    def median_seconds(self) -> float | None:
        return median(self.seconds) if self.seconds else None

    @property
    def hourly_pay(self) -> Decimal | None:
        seconds = self.median_seconds
        if not seconds or seconds < QUICKEST:
            return None
        return round(self.campaign.reward * 3600 / Decimal(seconds), 2)

    @property
    def seconds_left(self) -> float | None:
        """At the recent rate of submissions."""
        now, left = timezone.now(), self.places - self.done - self.states[State.HELD]
        if not (self.times and left and self.campaign.state == Campaign.State.OPEN):
            return None
        if now - max(end for _, end in self.times) > LULL:
            return None
        return (
            left * (now - min(start for start, _ in self.times)).total_seconds() / len(self.times)
        )

    @property
    def pass_rate(self) -> float | None:
        return 100 * sum(self.controls) / len(self.controls) if self.controls else None


def of(campaigns: Sequence[Campaign]) -> list[Summary]:
    summaries = {campaign.pk: Summary(campaign) for campaign in campaigns}
    _add_totals(summaries)
    _add_recent(summaries)
    _add_problems(summaries)
    return list(summaries.values())


def by_condition(summaries: Sequence[Summary]) -> list[tuple[str, str, str, int, int]]:
    """Language, kind, condition, and live campaigns' tasks done and wanted."""
    both = {
        summary.campaign.pk
        for summary in summaries
        if KINDS[summary.campaign.kind].describes
        and summary.campaign.options.get("pivot") == "both"
    }
    # A describing task holds one condition, so its first item tells which.
    firsts = Item.objects.filter(task__campaign__in=both, position=0, condition="image")
    counted = firsts.filter(task__assignments__state=State.COUNTED)
    places = dict(firsts.values_list("task__campaign").annotate(Sum("task__places")))
    done = dict(counted.values_list("task__campaign").annotate(Count("pk")))
    groups: dict[tuple[str, str, str], tuple[int, int]] = {}
    for summary in filter(lambda summary: summary.campaign.live, summaries):
        campaign = summary.campaign
        parts = {summary.condition: (summary.done, summary.places)}
        if campaign.pk in both:
            images = done.get(campaign.pk, 0), places.get(campaign.pk, 0)
            gifs = max(0, summary.done - images[0]), summary.places - images[1]
            parts = {SHOWN["gif"]: gifs, SHOWN["image"]: images}
        for condition, (finished, all_places) in parts.items():
            # A closed campaign's open places are no longer wanted, or belong to a later one.
            if wanted := finished if campaign.state == Campaign.State.CLOSED else all_places:
                before = groups.get(key := (campaign.language, campaign.kind, condition), (0, 0))
                groups[key] = before[0] + finished, before[1] + wanted
    return sorted((*key, *figures) for key, figures in groups.items())


def _add_totals(summaries: dict[int, Summary]) -> None:
    places, states = totals.places(summaries), totals.states(summaries)
    for pk, summary in summaries.items():
        summary.places, summary.states = places[pk], states[pk]


def _add_recent(summaries: dict[int, Summary]) -> None:
    recent = Assignment.objects.order_by("-pk")
    if len(summaries) == 1:
        # One state at a time is the order of an index, and so needs no sorting.
        counted = recent.filter(campaign__in=summaries, state=State.COUNTED).values_list("pk")
        last = counted.first()
        first = counted[RECENT : RECENT + 1].first()
        if first and last:
            recent = recent.filter(pk__gt=first[0], pk__lte=last[0] + RECENT)
        else:
            recent = recent.filter(campaign__in=summaries)
    columns = ("pk", "campaign", "state", "started_at", "submitted_at", "time_worked")
    campaign_of = {}
    for pk, campaign, state, start, end, time in recent.values_list(*columns)[: RECENT * 2]:
        if campaign in summaries and end:
            campaign_of[pk] = campaign
            if state == State.COUNTED:
                summaries[campaign].times.append((start, end))
                if time is not None:
                    summaries[campaign].seconds.append(time.total_seconds())
    answers = Answer.objects.filter(assignment__in=campaign_of).exclude(control=None)
    for pk, value, expected, erased in answers.values_list(
        "assignment", "value", "control__expected", "assignment__worker__erased_at"
    ):
        if not erased:
            summary = summaries[campaign_of[pk]]
            summary.controls.append(KINDS[summary.campaign.kind].passes(expected, value))


def _add_problems(summaries: dict[int, Summary]) -> None:
    for pk, problem in skips.problems(list(summaries)).items():
        summaries[pk].problems.append(problem)
    for refusal in Refusal.objects.filter(campaign__in=summaries).order_by("pk")[:50]:
        summaries[refusal.campaign_id].problems.append(str(refusal))
    watched = [pk for pk, summary in summaries.items() if summary.campaign.via.watched_days]
    postings = Posting.objects.filter(campaign__in=watched)
    for posting in postings:
        summaries[posting.campaign_id].problems += _of_posting(posting)
    unpaid = market.unpaid().filter(posting__in=postings)
    screened = unanswered().filter(screen_out=Payment.State.UNKNOWN)
    empty = unanswered().exclude(screen_out=Payment.State.UNKNOWN)
    for text, rows, way in (
        ("Bonuses whose fate is unknown", unknown_bonuses(), "assignment__campaign"),
        ("Screen-outs whose bonus has an unknown fate", screened, "posting__campaign"),
        ("Marketplace submissions with no answers here", empty, "posting__campaign"),
        ("Finished tasks that were returned or timed out, unpaid", unpaid, "posting__campaign"),
    ):
        for pk, number in Counter(rows.values_list(way, flat=True)).items():
            if pk in summaries:
                summaries[pk].problems.append(f"{text}: {number:,}.")
    leaving = to_erase()
    for summary in summaries.values():
        campaign = summary.campaign
        if theirs := sorted(worker for of, worker in leaving if of == campaign.pk):
            summary.problems.append(erasure_note(theirs))
        summary.problems += market_money.overspending(campaign)
        spent = campaign.committed + campaign.place_cost > campaign.budget
        taken = sum(summary.states[s] for s in (State.COUNTED, State.HELD, State.STARTED))
        by_link = not campaign.via.marketplace  # whose open places are committed already
        if spent and by_link and taken < summary.places and campaign.state == Campaign.State.OPEN:
            summary.problems.append("The budget is spent, so nobody can start.")


def _of_posting(posting: Posting) -> list[str]:
    troubles = {
        "The marketplace says that it underpays.": posting.underpaying,
        "The budget does not cover all that the marketplace may pay.": posting.over_budget,
        "Its status on the marketplace is not known here.": posting.state == Posting.State.UNKNOWN,
    }
    return [text for text, true in troubles.items() if true]


def unknown_bonuses() -> QuerySet[Payment]:
    away = Payment.objects.filter(state__in=[Payment.State.UNKNOWN, Payment.State.SENT])
    day_old = timezone.now() - timedelta(days=1)
    return away.exclude(reference="").exclude(state=Payment.State.SENT, decided_at__gt=day_old)


def unanswered() -> QuerySet[Submission]:
    undecided = Q(verdict="", status=Submission.Status.SUBMITTED)
    return Submission.objects.filter(
        undecided | Q(screen_out=Payment.State.UNKNOWN), assignment=None
    )


def at_work() -> QuerySet[Assignment]:
    started = Assignment.objects.filter(
        state=State.STARTED, held_for=Assignment.HeldFor.NOW, deadline__gt=timezone.now()
    )
    return started.select_related("worker", "campaign").order_by("deadline")


def offline() -> QuerySet[Any]:
    """Who has taken tasks away, how many of them have yet to come, and when the first is due."""
    away = Assignment.objects.filter(
        state=State.STARTED, held_for=Assignment.HeldFor.OFFLINE, deadline__gt=timezone.now()
    )
    people = away.values("worker", "worker__name")
    return people.annotate(tasks=Count("pk"), due=Min("deadline")).order_by("due", "worker")


def money(campaigns: Sequence[Campaign]) -> dict[str, tuple[Decimal, Decimal]]:
    """Committed and budgeted, for each currency. A sandbox's money is not real."""
    totals: dict[str, tuple[Decimal, Decimal]] = defaultdict(lambda: (Decimal(0), Decimal(0)))
    for campaign in filter(lambda campaign: campaign.live, campaigns):
        committed, budget = totals[campaign.currency]
        closed = campaign.state == Campaign.State.CLOSED  # and so spends no more
        most = campaign.committed if closed else campaign.budget
        totals[campaign.currency] = (committed + campaign.committed, budget + most)
    return dict(totals)
