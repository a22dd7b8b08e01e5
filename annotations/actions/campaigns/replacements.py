"""Asking for another pivot in each campaign that an excluded one has left."""

from collections import defaultdict

from django.db import transaction

from annotations.actions.campaigns import cover, planning, publishing
from annotations.actions.content import media, splits
from annotations.actions.money import funding
from annotations.kinds.base import Unit
from annotations.lib.advice import run
from annotations.lib.errors import Refused
from annotations.models import Campaign, Event, Item, Pivot, Task
from annotations.registry import KINDS
from annotations.reports.campaigns.coverage import covered
from annotations.reports.money import budgets

Wanted = list[tuple[int, Unit]]  # each with the answers that it lacks


def ask(items: list[int], *, actor: str) -> list[str]:
    """`items` were withdrawn together. No budget is raised. Return what to tell the person."""
    lines = []
    for campaign in Campaign.objects.filter(tasks__items__in=items).distinct().order_by("pk"):
        lost = list(Item.objects.filter(pk__in=items, task__campaign=campaign).order_by("pk"))
        try:
            lines.append(_replace(campaign, lost, actor))
        except Refused as refusal:
            lines.append(
                f"{campaign} asks for no replacement{' yet' * bool(campaign.stage)}. {refusal}"
            )
    return lines


def _replace(campaign: Campaign, lost: list[Item], actor: str) -> str:
    ready = 0
    # Preparing makes frames, and may find that the pivot is broken and put another in its place.
    while (wanted := _next(campaign, lost)) and (scene := wanted[0][1].scene_id or 0) != ready:
        _prepare(campaign, ready := scene, actor)
    if not wanted and campaign.stage:
        raise Refused(f"The study {campaign.stage.study} takes it up when one is ready.")
    if not wanted:
        raise Refused(f"No other pivot is ready for it. {run('publish_hits')} when one is.")
    with transaction.atomic():
        splits.lock(campaign.collection)
        heir = splits.in_use(campaign.collection).filter(pk=ready).first()
        asked = Item.objects.filter(task__campaign=campaign, scene=ready, withdrawn=False)
        if heir is None or asked.exists():
            raise Refused(f"The pivots changed meanwhile. {run('publish_hits')} again.")
        by_need = defaultdict(list)
        for need, unit in wanted:
            if not _take_over(lost, need, unit):
                by_need[need].append(unit)
        funding.lock(campaign)
        if campaign.state == Campaign.State.CLOSED:
            raise Refused("It is closed.")
        kind = KINDS[campaign.kind]
        tasks = [(n, task) for n, units in by_need.items() for task in kind.group(campaign, units)]
        if tasks:
            plan = planning.Plan(campaign, None, tasks, 0, campaign.redundancy, [])
            plan.budget, plan.capped = campaign.budget, campaign.capped
            publishing.add_tasks(plan, actor)
        cover.record(campaign, [unit for _, unit in wanted])
        publishing.freeze_roles(campaign, Pivot.objects.filter(pk=heir.pk))
        line = f"{campaign} now asks for {heir.key}."
        Event.objects.create(
            actor=actor, action="campaign.replaced", reason=line, campaign=campaign
        )
    campaign.refresh_from_db()
    if tasks and (short := budgets.needed(campaign) - campaign.budget) > 0:
        return f"{line} Its budget is {short} {campaign.currency} too small to finish."
    return line


def _next(campaign: Campaign, lost: list[Item]) -> Wanted:
    """The units of the best scene that the campaign lacks, in a condition that it lost."""
    asked = Item.objects.filter(task__campaign=campaign, withdrawn=False)
    known, have = set(asked.values_list("scene", flat=True)), covered(campaign)
    scenes: dict[int, Wanted] = defaultdict(list)
    for unit in KINDS[campaign.kind].units(campaign, None):
        need = unit.wanted - have[unit.key]
        if need > 0 and unit.scene_id and unit.scene_id not in known:
            scenes[unit.scene_id].append((need, unit))
    conditions = {item.condition for item in lost}
    alike = (each for each in scenes.values() if conditions & {u.condition for _, u in each})
    return next(alike, [])


def _prepare(campaign: Campaign, scene: int, actor: str) -> None:
    if shown := KINDS[campaign.kind].media(campaign):
        for frame in shown.frames or [""]:
            media.prepare(
                campaign.collection,
                Pivot.objects.filter(pk=scene),
                show=shown.originals,
                frame=frame or None,
                actor=actor,
            )


def _take_over(lost: list[Item], need: int, unit: Unit) -> bool:
    """Fill the gap in a task that nobody has seen, which costs nothing more."""
    for item in lost:
        if not item.withdrawn or item.condition != unit.condition:
            continue
        task = Task.objects.select_for_update(no_key=True).get(pk=item.task_id)
        seen = task.assignments.exists() or task.postings.filter(arrivals__isnull=False).exists()
        if task.open_places == need and not seen:
            for name in (*publishing.ITEM_FIELDS, "gloss"):
                setattr(item, name, getattr(unit, name))
            item.withdrawn = False
            item.save()
            return True
    return False
