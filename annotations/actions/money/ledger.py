"""Money: what is set aside from a budget, and what is owed. Call these inside `changing`."""

from decimal import Decimal

from django.db.models import F, QuerySet
from django.utils import timezone

from annotations.actions.money import credit
from annotations.models import Assignment, Campaign, Payment, prepared
from annotations.models.fields import money
from annotations.models.postings import Posting

Pay = Payment.State


def commit(campaign: Campaign, amount: Decimal) -> bool:
    """Set the amount aside, unless that would pass the budget. A negative one gives it back."""
    return not amount or (_commit if amount > 0 else _give_back)(campaign.pk, amount)


@prepared.update
def _commit(campaign: int, amount: Decimal) -> prepared.Change:
    within = Campaign.objects.filter(pk=campaign, committed__lte=F("budget") - amount)
    return within, {"committed": F("committed") + amount}


@prepared.update
def _give_back(campaign: int, amount: Decimal) -> prepared.Change:
    return Campaign.objects.filter(pk=campaign), {"committed": F("committed") + amount}


def charge(campaign: Campaign, amount: Decimal) -> None:
    """Book what a marketplace has spent, even past the budget, which stays as it is."""
    if not commit(campaign, amount):
        row = Campaign.objects.filter(pk=campaign.pk)
        row.update(committed=F("committed") + money(amount), overspent=True)


def reserve(assignment: Assignment) -> bool:
    """Make sure that the reward and its fee are set aside."""
    if not assignment.reserved:
        if not commit(assignment.campaign, assignment.campaign.place_cost):
            return False
        assignment.reserved = assignment.campaign.place_cost
    return True


def take_over(assignment: Assignment, posting: Posting | None) -> bool:
    """Reserve the reward out of what its posting holds. Lock the posting first."""
    cost = assignment.campaign.place_cost
    if posting and not assignment.reserved and posting.reserved >= cost:
        Posting.objects.filter(pk=posting.pk).update(reserved=F("reserved") - money(cost))
        assignment.reserved = cost
    return bool(assignment.reserved)


def release(assignment: Assignment) -> None:
    commit(assignment.campaign, -assignment.reserved)
    assignment.reserved = Decimal(0)


@prepared.first
def reward(assignment: Assignment) -> QuerySet[Payment]:
    return Payment.objects.filter(assignment=assignment, kind=Payment.Kind.REWARD)


def owe(assignment: Assignment) -> None:
    """Owe the reward, which must be reserved. Owing twice owes once."""
    payment = reward(assignment)
    if payment is None or payment.state == Pay.REFUSED:
        _decide(assignment, payment, Pay.OWED, "")
        if assignment.campaign.via.pays_by_sheet:
            credit.apply(assignment.worker, assignment.campaign.currency)


def refuse(assignment: Assignment, reason: str) -> None:
    """Refuse the reward and give it back to the budget, unless it is already on its way."""
    # Locked, since a sheet that pays it may be marked in the same moment.
    payment = assignment.payments.filter(kind=Payment.Kind.REWARD).select_for_update().first()
    if payment is None or payment.state == Pay.OWED:
        _decide(assignment, payment, Pay.REFUSED, reason)
        release(assignment)


def _decide(assignment: Assignment, payment: Payment | None, state: Pay, reason: str) -> None:
    campaign = assignment.campaign
    payment = payment or Payment(
        assignment=assignment, amount=campaign.reward, fee=campaign.fee, currency=campaign.currency
    )
    payment.state, payment.reason = state, reason
    payment.decided_at, payment.settled_at = timezone.now(), None
    if payment.pk:
        payment.save()
    else:
        prepared.insert([payment])


def paid(assignment: Assignment) -> None:
    """A marketplace has paid the reward, whatever was decided here."""
    payment = reward(assignment)
    if payment is None or payment.state == Pay.REFUSED:
        _decide(assignment, payment, Pay.OWED, "")
    unsettled = assignment.payments.filter(kind=Payment.Kind.REWARD).exclude(state=Pay.CONFIRMED)
    unsettled.update(state=Pay.CONFIRMED, settled_at=timezone.now())
