"""Work out which earlier budgets the owner set, and what earlier campaigns did not buy again."""

from decimal import Decimal
from math import ceil
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def is_capped(campaign: Any) -> bool:
    """By the log: a budget was set, or the first one was not the cost with its usual margin."""
    events = campaign.events.order_by("pk")
    if events.filter(action="campaign.budget").exists():
        return True
    first, place = (
        events.filter(action="campaign.published").first(),
        campaign.reward + campaign.fee,
    )
    if not (first and place):
        return False
    _, _, cost, _, _, budget = first.reason.split()  # 2 tasks, 0.24 USD; budget 0.60
    return Decimal(budget) != Decimal(cost) + max(ceil(Decimal(cost) / place / 4), 3) * place


def is_frame_study(campaign: Any) -> bool:
    return len(campaign.options.get("frames") or ()) > 1


def fill(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    Campaign, Item, Cover = (
        apps.get_model("annotations", n) for n in ("Campaign", "Item", "Cover")
    )
    campaigns = list(Campaign.objects.order_by("pk"))
    for number, campaign in enumerate(campaigns):
        Campaign.objects.filter(pk=campaign.pk).update(capped=is_capped(campaign))
        earlier = [
            other
            for other in campaigns[:number]
            if all(
                getattr(other, n) == getattr(campaign, n)
                for n in ("collection_id", "kind", "language")
            )
            and other.options.get("rewrites") == campaign.options.get("rewrites")
            and other.live >= campaign.live
            and is_frame_study(other) <= is_frame_study(campaign)
        ]
        if not earlier:
            continue
        key = ("scene", "condition") if is_frame_study(campaign) else ("pivot", "first", "second")
        own = Item.objects.filter(task__campaign=campaign).values_list("condition", *key)
        asked = {tuple(rest): condition for condition, *rest in own}
        theirs = Item.objects.filter(task__campaign__in=earlier).values_list("pk", *key)
        Cover.objects.bulk_create(
            [
                Cover(campaign=campaign, item_id=pk, condition=asked[tuple(rest)])
                for pk, *rest in theirs
                if tuple(rest) in asked
            ],
            500,
        )


class Migration(migrations.Migration):
    dependencies = [("annotations", "0018_studies")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
