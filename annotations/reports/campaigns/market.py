"""What a campaign has on its marketplace."""

from collections import Counter
from datetime import timedelta
from decimal import Decimal

from django.db.models import QuerySet
from django.utils import timezone

from annotations.models import Assignment, Campaign, Payment
from annotations.models.postings import Posting, Submission
from annotations.reports.campaigns import totals

State, Status, Pay = Posting.State, Submission.Status, Payment.State
LOOK_EVERY = timedelta(hours=1)  # at a campaign that is at rest


def offered(postings: list[Posting]) -> dict[int, int]:
    """For each of a campaign's postings, its places that are free or being worked on."""
    filled = Submission.objects.filter(
        posting__campaign__in={posting.campaign_id for posting in postings},
        fills_place=True,
    )
    taken = Counter(filled.values_list("posting", flat=True))
    return {p.pk: 0 if p.finished else max(p.places - taken[p.pk], 0) for p in postings}


def on_offer(campaign: Campaign) -> Decimal:
    """The part of its committed money that is for open places, which a marketplace already has."""
    if not (campaign.pk and campaign.postings.exists()):
        return Decimal(0)
    free = offered(list(campaign.postings.all()))
    return min(sum(free.values()), totals.open_places(campaign)) * campaign.place_cost


def is_at_rest(campaign: Campaign) -> bool:
    """Whether nothing is on offer, wanted or undecided, so that a poll could tell nothing new."""
    postings = list(campaign.postings.filter(finished=False))
    if campaign.assignments.filter(state=Assignment.State.SUBMITTED).exists():
        return False
    if campaign.state == Campaign.State.CLOSED:
        return not postings
    return not (
        campaign.tasks.filter(open_places__gt=0).exists()
        or any(offered(postings).values())
        or submissions_of(campaign).filter(status__in=[Status.WORKING, Status.SUBMITTED]).exists()
    )


def needs_a_look(campaign: Campaign) -> bool:
    """Whether it is time to see if a campaign at rest was paid more on the marketplace's site."""
    if not (days := campaign.via.watched_days):
        return False
    now = timezone.now()
    latest = campaign.events.order_by("pk").values_list("time", flat=True).last()
    if not latest or latest < now - timedelta(days=days):
        return False
    there = campaign.postings.exclude(remote_id="").exclude(state=State.GONE)
    return (
        there.exclude(read_at__gt=now - LOOK_EVERY, over_budget=False).exists()
        or paid_by_bonus(submissions_of(campaign)).exists()
    )


def paid_by_bonus(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Approving these would pay them again."""
    return submissions.filter(
        status__in=[Status.SUBMITTED, *Submission.UNREWARDED],
        assignment__payments__kind=Payment.Kind.REWARD,
        assignment__payments__reference__gt="",
    )


def unpaid() -> QuerySet[Submission]:
    """Finished work that the marketplace is not going to pay, until someone decides."""
    return Submission.objects.filter(
        status__in=Submission.LAPSED, assignment__isnull=False, assignment__payments=None
    )


def replaced_by(campaign: Campaign) -> list[Campaign]:
    """The rehearsals that publishing this campaign ends: any sandbox's, and its own draft."""
    if not campaign.live:
        return []
    rehearsals = Campaign.objects.filter(
        collection=campaign.collection, kind=campaign.kind, language=campaign.language, live=False
    )
    return [
        old
        for old in rehearsals
        if old.name == campaign.name
        or old.options == campaign.options
        or not old.postings.filter(state__in=[State.DRAFT, *Posting.UNSETTLED]).exists()
    ]


def submissions_of(campaign: Campaign) -> QuerySet[Submission]:
    return Submission.objects.filter(posting__campaign=campaign)
