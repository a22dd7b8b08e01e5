"""What a marketplace pays besides the ledger's payments, and what to tell the owner about pay."""

from collections.abc import Iterator
from decimal import Decimal
from math import ceil

from django.db.models import Count, Q, QuerySet, Sum

from annotations.lib.advice import operation, option
from annotations.models import Campaign, Payment
from annotations.models.postings import Posting, Submission
from annotations.reports.campaigns import market

Status, Pay = Submission.Status, Payment.State
# Screen-outs that are budgeted at a time: one for every four places.
SCREENED_SHARE = 0.25
FEWEST_SLOTS = 3


def slots_for(places: int) -> int:
    return max(ceil(places * SCREENED_SHARE), FEWEST_SLOTS)


def screen_out_cost(posting: Posting) -> Decimal:
    return posting.campaign.via.with_fee(posting.campaign, posting.screen_out_pay)


def screened(posting: Posting) -> QuerySet[Submission]:
    """Those who failed the test. One who hands in all the same gets the reward, or this."""
    rewarded = Q(status__in=[Status.SUBMITTED, *Submission.PAID], reference="")
    return posting.submissions.exclude(screen_out__in=["", Pay.REFUSED]).exclude(rewarded)


def unbacked(campaign: Campaign) -> QuerySet[Submission]:
    """The marketplace has paid these or will, and only their posting holds money for them."""
    return Submission.objects.filter(
        Q(assignment=None) | Q(assignment__reserved=0),
        posting__campaign=campaign,
        status__in=[Status.SUBMITTED, *Submission.PAID],
    )


def beside_rewards(posting: Posting, *, on_offer: bool) -> Decimal:
    """What a posting must hold for screen-outs, and for bonuses paid on the marketplace's site."""
    if posting.task_id:
        return Decimal(0)
    slots = screened(posting).count() if posting.screen_out_pay else 0
    return _beside_rewards(posting, max(slots, posting.slots) if on_offer else slots)


def _beside_rewards(posting: Posting, screen_outs: int) -> Decimal:
    bonuses = posting.campaign.via.with_fee(posting.campaign, posting.other_bonuses)
    return screen_outs * screen_out_cost(posting) + bonuses


def spent(posting: Posting) -> Decimal:
    """The part of its money that has gone, and so can pay for nothing else."""
    approved = unbacked(posting.campaign).filter(posting=posting, status__in=Submission.PAID)
    screen_outs = screened(posting).exclude(screen_out=Pay.OWED).count()
    return approved.count() * posting.campaign.place_cost + _beside_rewards(posting, screen_outs)


def covers_another(posting: Posting) -> bool:
    """Whether the posting holds the money for one more screen-out's bonus."""
    return 0 < screen_out_cost(posting) <= posting.reserved - spent(posting)


def lacking(campaign: Campaign, open_places: int) -> Decimal:
    """What a campaign's one posting must come to hold, besides the rewards of new places."""
    if not campaign.via.marketplace:
        return Decimal(0)
    posting = campaign.postings.filter(task=None).order_by("pk").last()
    if posting is None:
        pay = campaign.via.with_fee(campaign, campaign.via.screen_out_pay(campaign))
        return slots_for(open_places) * pay if open_places else Decimal(0)
    free = market.offered([posting])[posting.pk]
    rewards = (free + unbacked(campaign).count()) * campaign.place_cost
    beside = beside_rewards(posting, on_offer=bool(free or open_places))
    return max(rewards + beside - posting.reserved, Decimal(0))


def overspending(campaign: Campaign) -> list[str]:
    if (over := campaign.committed - campaign.budget) <= 0:
        return []
    return [f"Payments on the marketplace's site passed the budget by {over} {campaign.currency}."]


def without_tasks(campaign: Campaign) -> tuple[Decimal, Decimal]:
    """Owed and paid, with fees, where there is no assignment and so no row in the ledger."""
    empty = Submission.objects.filter(
        posting__campaign=campaign, assignment=None, status__in=Submission.PAID
    )
    owed = paid = Decimal(0)
    for part, n in empty.values_list("part_paid").annotate(Count("pk")):
        paid += n * (campaign.place_cost if part is None else campaign.via.with_fee(campaign, part))
    for posting in campaign.postings.filter(task=None):
        paid += campaign.via.with_fee(campaign, posting.other_bonuses)
        for state, n in screened(posting).values_list("screen_out").annotate(Count("pk")):
            if state == Pay.CONFIRMED:
                paid += n * screen_out_cost(posting)
            else:
                owed += n * screen_out_cost(posting)
    return owed, paid


def warnings(campaign: Campaign, median_seconds: float | None) -> Iterator[str]:
    currency = campaign.currency
    yield from overspending(campaign)
    for posting in campaign.postings.filter(task=None).exclude(state=Posting.State.GONE):
        if posting.underpaying:
            rate = f", at {posting.remote_hourly} {currency} an hour" * bool(posting.remote_hourly)
            yield (
                f"The marketplace says that this campaign underpays{rate}, and may freeze your "
                "account. Raise the reward on its site."
            )
        elif hourly := _too_little(campaign, median_seconds):
            yield (
                f"This campaign pays {hourly} {currency} an hour, under the marketplace's minimum "
                f"of {campaign.via.least_hourly(campaign)}. Raise the reward on its site, or use "
                f"{operation('pay_bonus')} with {option('hourly')}."
            )
        if posting.other_bonuses:
            yield (
                f"Bonuses paid on the marketplace's site: {posting.other_bonuses} {currency}. "
                "They count as paid, and against the budget."
            )
        if event := campaign.events.filter(action="campaign.reward").order_by("pk").last():
            yield event.reason


def _too_little(campaign: Campaign, seconds: float | None) -> Decimal | None:
    """The hourly pay with bonuses, if it is under the minimum."""
    least = campaign.via.least_hourly(campaign)
    if not seconds or campaign.reward * 3600 >= least * Decimal(seconds):
        return None
    due = Payment.objects.filter(assignment__campaign=campaign).exclude(state=Pay.REFUSED)
    found = due.aggregate(pay=Sum("amount"), tasks=Count("pk", filter=Q(kind=Payment.Kind.REWARD)))
    hourly = round(found["pay"] / found["tasks"] * 3600 / Decimal(seconds), 2)
    return hourly if hourly < least else None
