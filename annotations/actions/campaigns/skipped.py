"""Pivots that a worker could not describe: asking someone else, and the owner's decision."""

from collections import defaultdict

from django.db import transaction

from annotations.actions.campaigns import planning, publishing
from annotations.actions.content import splits
from annotations.actions.money import funding
from annotations.actions.work.transitions import SYSTEM
from annotations.kinds.base import Unit
from annotations.lib.errors import Refused
from annotations.models import Campaign, Item, Pivot
from annotations.models.skips import Skip
from annotations.registry import KINDS
from annotations.reports.campaigns import skips
from annotations.reports.campaigns.coverage import covered
from annotations.reports.money import budgets


def keep(pivot: Pivot, actor: str) -> str:
    """The owner finds nothing wrong with it, so other workers are asked."""
    scene = pivot.parent or pivot
    with transaction.atomic():
        if not scene.skips.filter(seen=False).update(seen=True):
            raise Refused(f"Nobody has skipped {scene.key} since it was last looked at.")
        splits.log(actor, "pivot.kept", scene.key)
    return f"{scene.key} is kept, and other workers will be asked."


def ask_again() -> int:
    """Part of each sync. It waits until the other tasks are taken, so that pages are full."""
    wanting = set(skips.to_ask_again().values_list("answer__assignment__campaign", flat=True))
    added = 0
    for campaign in Campaign.objects.filter(pk__in=wanting, state=Campaign.State.OPEN):
        if not campaign.tasks.filter(open_places__gt=0).exists() and _room(campaign):
            added += _add(campaign)
    return added


def _room(campaign: Campaign) -> int:
    """How many more places its budget pays for. No budget is raised."""
    spare = campaign.budget - budgets.needed(campaign)
    return max(0, int(spare / campaign.place_cost)) if campaign.place_cost else 10**9


@transaction.atomic
def _add(campaign: Campaign) -> int:
    splits.lock(campaign.collection)
    funding.lock(campaign)
    theirs = skips.to_ask_again().filter(answer__assignment__campaign=campaign)
    waiting = dict(theirs.values_list("pk", "answer__item__pivot"))
    items = Item.objects.filter(answers__skip__in=waiting).order_by("pk")
    have, by_need = covered(campaign), defaultdict(list)
    for scene, pivot, condition in dict.fromkeys(items.values_list("scene", "pivot", "condition")):
        skipped = sum(each == pivot for each in waiting.values())
        need = min(skipped, campaign.redundancy - have[pivot, None, None, None])
        if need > 0:
            by_need[need].append(Unit(campaign.redundancy, scene, pivot, condition=condition))
    kind, room, tasks, left = KINDS[campaign.kind], _room(campaign), [], set()
    for need, units in by_need.items():
        for task in kind.group(campaign, units):
            if need <= room:
                room -= need
                tasks.append((need, task))
            else:
                left |= {unit.pivot_id for unit in task}
    done = [pk for pk, pivot in waiting.items() if pivot not in left]
    Skip.objects.filter(pk__in=done).update(asked_again=True)
    if tasks and campaign.state == Campaign.State.OPEN:
        plan = planning.Plan(campaign, None, tasks, 0, campaign.redundancy, [])
        plan.budget, plan.capped = campaign.budget, campaign.capped
        publishing.add_tasks(plan, SYSTEM)
    return len(tasks)
