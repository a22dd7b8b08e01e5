"""Remembering what a campaign did not buy again, so that its report can count it."""

from collections.abc import Iterable

from annotations.actions import bulk
from annotations.kinds.base import Unit
from annotations.models import Campaign, Cover, Item
from annotations.registry import KINDS
from annotations.reports.campaigns import coverage


def items(like: Campaign, units: Iterable[Unit]) -> list[tuple[int, int, str]]:
    """Published items that ask the same: their ids and campaigns, with the unit's condition."""
    asked = {unit.key: unit.condition for unit in units}
    published = Item.objects.filter(task__campaign__in=coverage.family(like))
    return [
        (pk, campaign, asked[tuple(key)])
        for pk, campaign, *key in published.values_list("pk", "task__campaign", *coverage.KEY)
        if tuple(key) in asked
    ]


def record(campaign: Campaign, units: list[Unit]) -> None:
    rows: set[tuple[int | None, int | None, str]] = {
        (pk, None, condition) for pk, of, condition in items(campaign, units) if of != campaign.pk
    }
    asked = {unit.pivot_id: unit.condition for unit in units}
    imported = KINDS[campaign.kind].imported(campaign).values_list("pk", "pivot")
    rows |= {(None, pk, asked[pivot]) for pk, pivot in imported if pivot in asked}
    rows -= set(campaign.cover.values_list("item", "sentence", "condition"))
    bulk.insert(Cover, ["item_id", "sentence_id", "condition"], [*rows], campaign_id=campaign.pk)
