"""What a campaign needs of a budget, and how a study's budget is shared out."""

from decimal import Decimal

from django.db.models import Q, QuerySet

from annotations.models import Campaign, Study
from annotations.models.work import WAITS_FOR_BUDGET
from annotations.reports.campaigns import market, market_money, totals

CLOSED = Campaign.State.CLOSED
SPARE_PLACES = 3  # for work that is abandoned, late or published again


def needed(campaign: Campaign) -> Decimal:
    """What it will have committed once its open places are filled."""
    if not campaign.pk:
        return Decimal(0)
    if campaign.state == CLOSED:
        waiting = campaign.assignments.filter(WAITS_FOR_BUDGET).count()
        more = waiting * campaign.place_cost + market_money.lacking(campaign, 0)
        return campaign.committed + more
    places = totals.open_places(campaign)
    more = places * campaign.place_cost + market_money.lacking(campaign, places)
    return campaign.committed - market.on_offer(campaign) + more


def has_unpaid_work(campaign: Campaign) -> bool:
    """Work that was sent and has no money set aside, so that paying for it would take some."""
    sent = Q(submitted_at__isnull=False, reserved=0)
    return bool(campaign.place_cost) and (
        campaign.assignments.filter(sent).exists()
        or campaign.postings.filter(over_budget=True).exists()
    )


def of(study: Study) -> QuerySet[Campaign]:
    """The campaigns that share its budget. A sandbox's money is not real once it has closed."""
    campaigns = Campaign.objects.filter(stage__in=study.stages.all())
    return campaigns.exclude(live=False, state=CLOSED).order_by("pk")


def is_fixed(campaign: Campaign) -> bool:
    """Whether its study must leave its budget as the owner set it."""
    return campaign.capped and (campaign.state != CLOSED or has_unpaid_work(campaign))


def free(study: Study, besides: Campaign | None = None) -> Decimal:
    """The part of its budget that none of its other campaigns needs."""
    others = [campaign for campaign in of(study) if campaign != besides]
    return study.budget - sum(
        max(c.budget, c.committed) if is_fixed(c) else needed(c) for c in others
    )


def shares(study: Study, campaigns: list[Campaign]) -> dict[Campaign, Decimal]:
    """First what each has committed, then what it needs, then a margin, while the budget lasts."""
    flexible = {c: needed(c) for c in campaigns if not is_fixed(c)}
    found = {c: min(c.committed, c.budget) if c in flexible else c.budget for c in campaigns}
    # What a marketplace has spent past a cap is gone from the study too.
    left = study.budget - sum(max(n, c.committed) if c.capped else n for c, n in found.items())
    for wishes in (
        {c: c.committed for c in flexible},
        flexible,
        {c: need + SPARE_PLACES * c.place_cost for c, need in flexible.items()},
    ):
        for campaign, wanted in wishes.items():
            # A capped one has closed, so it may give back, but never grows.
            most = min(wanted, campaign.budget) if campaign.capped else wanted
            more = max(min(most - found[campaign], left), Decimal(0))
            found[campaign] += more
            left -= more
    return found
