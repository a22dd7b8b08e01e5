"""Changing budgets. A study is locked before its campaigns."""

from decimal import Decimal

from django.db import transaction

from annotations.forms.campaigns import Change
from annotations.forms.fields import cleaned
from annotations.lib.errors import Refused
from annotations.models import Campaign, Event, Study
from annotations.reports.money import budgets


def lock_study(study: Study) -> None:
    study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))


def lock(campaign: Campaign) -> Study | None:
    """Lock and read the campaign, and return its study if it has one."""
    study = (
        Study.objects.select_for_update(no_key=True, of=["self"])
        .filter(stages__campaigns=campaign)
        .first()
    )
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
    return study


@transaction.atomic
def set_budget(campaign: Campaign, budget: Decimal | str, *, actor: str) -> None:
    budget = Decimal(cleaned(Change({"budget": budget}))["budget"])
    study = lock(campaign)
    # Only its owner can raise a cap, as a bonus may need. In a study, the study's budget pays.
    for_a_bonus = campaign.capped and not study and campaign.assignments.exists()
    if campaign.state == Campaign.State.CLOSED and not (
        for_a_bonus or budgets.has_unpaid_work(campaign)
    ):
        raise Refused(
            f"Campaign {campaign} is closed and no work waits for money, so it takes no new "
            "budget. Publish again to collect what it lacks.",
            field="budget",
        )
    if budget < campaign.committed:
        raise Refused(
            f"Campaign {campaign} has committed {campaign.committed} {campaign.currency}. "
            "Give a budget of at least that, or close it.",
            field="budget",
        )
    campaign.capped = True
    _set(campaign, study, budget, actor)


def make_room(campaign: Campaign, cost: Decimal, *, actor: str) -> None:
    """For a bonus, inside a transaction. A budget that only the owner can raise is left to them."""
    study, wanted = lock(campaign), campaign.committed + cost
    closed = campaign.state == Campaign.State.CLOSED
    if study and not budgets.is_fixed(campaign):
        _set(campaign, study, budgets.needed(campaign) + cost, actor, share=False)
    elif closed and not campaign.capped and wanted > campaign.budget:
        _set(campaign, None, wanted, actor)


def _set(
    campaign: Campaign, study: Study | None, budget: Decimal, actor: str, *, share: bool = True
) -> None:
    if study and budget > (room := budgets.free(study, besides=campaign)):
        raise Refused(
            f"The budget of the study {study} is {budget - room} {study.currency} short for "
            f"this. Raise it to {study.budget + budget - room} first."
        )
    campaign.budget = budget
    campaign.save(update_fields=["budget", "capped"])
    reason = f"{budget:.2f} {campaign.currency}"
    Event.objects.create(actor=actor, action="campaign.budget", reason=reason, campaign=campaign)
    if study and share:
        share_out(study)


@transaction.atomic
def share_out(study: Study) -> None:
    """Give each of its campaigns its part. Call it in the transaction that changed their needs."""
    lock_study(study)
    campaigns = list(budgets.of(study).select_for_update(no_key=True))
    shares = budgets.shares(study, campaigns)
    if sum(shares.values()) > study.budget:
        raise Refused(
            f"The campaigns of {study} hold {sum(shares.values())} {study.currency}. Give the "
            "study a budget of at least that.",
            field="budget",
        )
    for campaign, share in shares.items():
        if share != campaign.budget:
            Campaign.objects.filter(pk=campaign.pk).update(budget=share)


def keep_funded() -> None:
    """Part of each sync. It takes no lock unless a share has changed."""
    for study in Study.objects.all():
        shares = budgets.shares(study, list(budgets.of(study)))
        if any(share != campaign.budget for campaign, share in shares.items()):
            share_out(study)
