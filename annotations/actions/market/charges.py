"""Money that was spent on the marketplace's own site, where our budget could not stop it."""

from decimal import Decimal

from django.db import transaction
from django.db.models import F, Sum

from annotations.actions.money import ledger
from annotations.actions.work.transitions import SYSTEM, log
from annotations.models import Assignment, Campaign, Event, Payment
from annotations.models.fields import money
from annotations.models.postings import Posting, Submission
from annotations.reports.campaigns import market_money

Status, Pay = Submission.Status, Payment.State
AWAY = (Pay.SENT, Pay.UNKNOWN, Pay.CONFIRMED)


def paid_again(posting: Posting, assignment: Assignment, payment: Payment) -> None:
    """Work whose reward went as a bonus has been approved as well. Call it inside `changing`."""
    Payment.objects.filter(pk=payment.pk).update(kind=Payment.Kind.REPEAT)
    _spend(posting, payment.amount + payment.fee)
    reason = "Its reward was sent as a bonus, and then it was approved on the marketplace."
    log(assignment, "payment.repeated", SYSTEM, reason)


@transaction.atomic
def change_reward(posting: Posting, reward: Decimal) -> None:
    """The marketplace pays the new reward for all the study's work, past and to come."""
    campaign = posting.campaign
    posting.refresh_from_db(
        fields=["reserved"], from_queryset=Posting.objects.select_for_update(no_key=True)
    )
    fee = campaign.via.bonus_fee(campaign, reward)
    reserving = campaign.assignments.filter(reserved__gt=0).update(reserved=reward + fee)
    Payment.objects.filter(
        assignment__campaign=campaign,
        kind=Payment.Kind.REWARD,
        reference="",
        assignment__submission__part_paid=None,
    ).update(amount=reward, fee=fee)
    reason = (
        f"The reward was changed on the marketplace's site, from {campaign.reward} to {reward} "
        f"{campaign.currency}. The ledger has the new reward for all its work."
    )
    _spend(posting, reserving * (reward + fee - campaign.place_cost))
    campaign.reward, campaign.fee = reward, fee
    campaign.save(update_fields=["reward", "fee"])
    Event.objects.create(actor=SYSTEM, action="campaign.reward", reason=reason, campaign=campaign)


@transaction.atomic
def price_parts(posting: Posting, rewards: Decimal) -> None:
    """What a partial approval paid shows only in the total of all rewards. New ones share it."""
    rows, reward = posting.submissions, posting.campaign.reward
    if not (new := list(rows.filter(status=Status.PARTLY_PAID, part_paid=None).order_by("pk"))):
        return
    rest = (
        rewards
        - rows.filter(status=Status.APPROVED).count() * reward
        - rows.filter(status=Status.SCREENED_OUT).count() * posting.screen_out_pay
        - rows.aggregate(n=Sum("part_paid", default=Decimal(0)))["n"]
    )
    if 0 < rest < len(new) * reward:  # Otherwise the total is not of this moment. Sync tries again.
        for left in range(len(new), 0, -1):
            book_part(new[-left], part := round(rest / left, 2))
            rest -= part


def book_part(submission: Submission, part: Decimal | None) -> None:
    """None is the whole reward, which stays set aside since the site can still pay the rest."""
    campaign = submission.posting.campaign
    submission.part_paid, amount = part, campaign.reward if part is None else part
    submission.save(update_fields=["part_paid"])
    Payment.objects.filter(assignment__submission=submission, kind=Payment.Kind.REWARD).update(
        amount=amount, fee=campaign.via.bonus_fee(campaign, amount)
    )


def other_bonuses(posting: Posting, paid: Decimal) -> Decimal:
    """Of the bonuses that the marketplace has paid, those that did not come from here."""
    if not paid:
        return paid
    ours = Payment.objects.filter(assignment__submission__posting=posting, state__in=AWAY)
    sent = ours.exclude(reference="").aggregate(n=Sum("amount", default=Decimal(0)))["n"]
    screened = posting.submissions.filter(screen_out__in=AWAY).exclude(reference="")
    # One who got our bonus, and the marketplace's own pay too, was paid beyond their slot.
    screened = screened.exclude(status=Status.SCREENED_OUT)
    return max(paid - sent - screened.count() * posting.screen_out_pay, Decimal(0))


def _spend(posting: Posting, amount: Decimal) -> None:
    """From the free budget, then from the open places' money, and at last past the budget."""
    campaign = posting.campaign
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
    unspent = posting.reserved - market_money.spent(posting)
    taken = max(min(amount - campaign.uncommitted, unspent), Decimal(0))
    Posting.objects.filter(pk=posting.pk).update(reserved=F("reserved") - money(taken))
    ledger.charge(campaign, amount - taken)
