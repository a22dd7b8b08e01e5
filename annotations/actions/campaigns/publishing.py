"""Publishing a campaign, and steering it afterwards."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from operator import attrgetter
from typing import Any

from django.db import connection, transaction
from django.db.models import F, Max, QuerySet

from annotations.actions import bulk
from annotations.actions.campaigns import cover, planning, terms
from annotations.actions.content import media, splits
from annotations.actions.market import rehearsals
from annotations.actions.money import funding
from annotations.actions.quality import controls, screening, spot_checks
from annotations.actions.work.transitions import SYSTEM
from annotations.kinds.base import Media
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.statistics.phrases import count
from annotations.models import Campaign, Collection, Event, Item, Pivot, Stage, Task
from annotations.registry import KINDS

ITEM_FIELDS = ("scene_id", "pivot_id", "first_id", "second_id", "recording_id", "condition")


def publish(
    collection: Collection,
    data: Mapping[str, Any],
    *,
    agreed: Decimal,
    actor: str,
    stage: Stage | None = None,
    confirm: Callable[[], None] = lambda: None,
) -> tuple[planning.Plan, list[str]]:
    """Publish what is not yet covered, for at most the cost that was agreed to.

    Preparing media can take hours, so `confirm` may still refuse afterwards.
    Return what was published, and a note on each pivot that had to be replaced.
    """
    draft, asked = terms.draft(collection, data)
    draft.via.check(draft, agreed)
    notes: list[str] = []
    if wanted := KINDS[draft.kind].media(draft):
        notes += _prepare(collection, wanted, asked["limit"], actor)
    else:
        notes += media.Report(swaps=splits.separate(collection)).notes
    with _planned(collection, data, stage) as plan:
        confirm()
        if plan.cost > agreed:
            raise Refused(
                f"With its media ready, this costs {plan.cost} {plan.campaign.currency}, not "
                f"{agreed}. Nothing was published. Publish again to agree to the new cost."
            )
        if plan.tasks:
            add_tasks(plan, actor)
            controls.stock(plan.campaign)
    return plan, notes


@contextmanager
def _planned(
    collection: Collection, data: Mapping[str, Any], stage: Stage | None
) -> Iterator[planning.Plan]:
    """A plan that is current under the collection's lock, so two runs never buy the same items."""
    plan, since = None, None
    if connection.vendor == "sqlite":
        # Its one lock would keep every worker waiting, so plan first and see if that still holds.
        since = Event.objects.aggregate(last=Max("pk", default=0))["last"]
        collection.refresh_from_db()
        plan = planning.plan(collection, data, stage)
    with transaction.atomic():
        collection.refresh_from_db(from_queryset=Collection.objects.select_for_update(no_key=True))
        if plan is None or Event.objects.filter(pk__gt=since, assignment=None).exists():
            plan = planning.plan(collection, data, stage)
        yield plan


def _prepare(collection: Collection, wanted: Media, limit: int | None, actor: str) -> list[str]:
    notes: list[str] = []
    while True:
        reports = [
            media.prepare(
                collection,
                wanted.scenes,
                show=wanted.originals,
                frame=frame or None,
                limit=limit if wanted.limited else None,
                actor=actor,
            )
            for frame in wanted.frames or [""]
        ]
        notes += [note for report in reports for note in report.notes]
        # A pivot that came in during a later pass lacks the earlier passes' frames.
        if not any(report.swaps for report in reports[1:]):
            return notes


def add_tasks(plan: planning.Plan, actor: str) -> None:
    campaign = plan.campaign
    if campaign.stage:
        funding.lock_study(campaign.stage.study)
    if campaign.pk and actor != SYSTEM:  # The owner may have lowered them on the marketplace.
        lowered = campaign.postings.exclude(most_places=None)
        lowered.update(most_places=F("most_places") + plan.places)
    campaign.budget, campaign.capped = plan.budget, plan.capped
    campaign.redundancy = max(campaign.redundancy, plan.redundancy)
    drafts = rehearsals.retire(campaign, actor)
    is_new = campaign.pk is None
    campaign.save(update_fields=None if is_new else ["budget", "capped", "redundancy"])
    if is_new:
        rehearsals.adopt(campaign, drafts)
    last = campaign.tasks.aggregate(last=Max("number"))["last"] or 0
    tasks = [(number, places, places) for number, (places, _) in enumerate(plan.tasks, last + 1)]
    bulk.insert(Task, ["number", "places", "open_places"], tasks, campaign_id=campaign.pk)
    ids = campaign.tasks.filter(number__gt=last).order_by("number").values_list("pk", flat=True)
    shows = attrgetter(*ITEM_FIELDS)
    bulk.insert(
        Item,
        ["task_id", "position", *ITEM_FIELDS, "gloss"],
        [
            (
                task,
                position,
                *shows(unit),
                unit.gloss and json.dumps(unit.gloss, ensure_ascii=False),
            )
            for task, (_, units) in zip(ids, plan.tasks, strict=True)
            for position, unit in enumerate(units)
        ],
    )
    cover.record(campaign, plan.units)
    if campaign.stage:
        funding.share_out(campaign.stage.study)
    shown = Item.objects.filter(task__campaign=campaign, task__number__gt=last).values("scene")
    freeze_roles(campaign, Pivot.objects.filter(pk__in=shown))
    reason = f"{count(len(tasks), 'task')}, {plan.cost} {campaign.currency}; budget {plan.budget}"
    Event.objects.create(actor=actor, action="campaign.published", reason=reason, campaign=campaign)


def freeze_roles(campaign: Campaign, scenes: QuerySet[Pivot]) -> None:
    collection = campaign.collection
    if collection.has_selection:
        scenes.update(published=True)
    # Descriptions in the collection's own language are what a later selection goes by.
    elif not (KINDS[campaign.kind].describes and campaign.language == collection.language):
        scenes.update(published=True, split=Pivot.Split.TRAIN)


@transaction.atomic
def change(
    campaign: Campaign,
    *,
    actor: str,
    state: str = "",
    budget: Decimal | None = None,
    ignore_signals: str = "",
    review: str = "",
) -> None:
    """All of the changes, or none."""
    if not (state or ignore_signals or review or budget is not None):
        raise Refused(f"Say what to change, such as {option('budget')}.")
    study = funding.lock(campaign)
    if budget is not None:
        funding.set_budget(campaign, budget, actor=actor)
    if state:
        set_state(campaign, Campaign.State(state), actor=actor)
    if ignore_signals:
        screening.ignore(campaign, ignore_signals, actor=actor)
    if review:
        spot_checks.change(campaign, review, actor=actor)
    checks = {"ignore_signals": ignore_signals, "review": review}
    if study and campaign.state != Campaign.State.CLOSED:
        # Or the rest of its stage would be a new campaign, with the old checks.
        stage = study.stages.get(campaigns=campaign)
        stage.terms |= {name: value for name, value in checks.items() if value}
        stage.save(update_fields=["terms"])


@transaction.atomic
def set_state(campaign: Campaign, state: Campaign.State, *, actor: str) -> None:
    """Pause, resume or close. People at work finish and are paid."""
    funding.lock(campaign)
    if campaign.state == state:
        return
    if campaign.state == Campaign.State.CLOSED:
        raise Refused(f"Campaign {campaign} is closed. Publish again to collect what it lacks.")
    if state == Campaign.State.OPEN and (problem := KINDS[campaign.kind].unchecked(campaign)):
        raise Refused(problem)
    campaign.state = state
    campaign.save(update_fields=["state"])
    if state == Campaign.State.CLOSED:
        Stage.objects.filter(campaigns=campaign).update(stopped=True)
    Event.objects.create(actor=actor, action=f"campaign.{state}", campaign=campaign)
