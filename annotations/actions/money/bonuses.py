"""Owing bonuses, on any recruiter. Sync sends a marketplace's; a link's join the payout sheet."""

from decimal import Decimal
from typing import Any

from django.db import transaction

from annotations.actions.money import bonus_costs, credit, funding, ledger
from annotations.actions.work.transitions import log
from annotations.lib.advice import run
from annotations.lib.errors import Refused
from annotations.models import Campaign, Payment, Worker


@transaction.atomic
def pay(
    campaign: Campaign,
    *,
    actor: str,
    agreed: Decimal | None = None,
    earlier: int | None = None,
    **which: Any,
) -> list[Payment]:
    """Owe what bonus_costs.due works out. Doing it again pays only for work done since.

    `earlier` is how many bonuses the one worker had when the owner decided on this one.
    """
    study = funding.lock(campaign)  # So two runs at once pay once.
    if earlier is not None and count(worker := which["worker"]) != earlier:
        raise Refused(f"{worker} has had a bonus since this form was opened. See their page.")
    due = bonus_costs.due(campaign, **which)
    if agreed is not None and (cost := bonus_costs.total(due)) > agreed:
        if "hourly" in which:
            raise Refused(f"More work has come in, and this now costs {cost}. Ask again.")
        raise Refused(f"With its fee this costs {cost}, not {agreed}.", field="agreed_cost")
    if due:
        funding.make_room(campaign, bonus_costs.total(due), actor=actor)
    owed = _owe(campaign, due, actor)
    if study:
        funding.share_out(study)
    return owed


def count(worker: Worker) -> int:
    return Payment.objects.filter(assignment__worker=worker, kind=Payment.Kind.BONUS).count()


def _owe(campaign: Campaign, due: list[Payment], actor: str) -> list[Payment]:
    if not ledger.commit(campaign, cost := bonus_costs.total(due)):
        remedy = f"{run('change_campaign', campaign, budget=campaign.committed + cost)} first."
        raise Refused(
            f"This costs {cost} {campaign.currency}, and {campaign.uncommitted} "
            f"of the budget is left. {remedy}"
        )
    for payment in Payment.objects.bulk_create(due):
        log(payment.assignment, "payment.bonus", actor, str(payment))
        if campaign.via.pays_by_sheet:
            credit.apply(payment.assignment.worker, payment.currency)
    return due
