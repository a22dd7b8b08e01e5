"""Changes that pages and the API run as jobs. Rows go by id.

Each returns {"lines": what to tell the person}, and the id of what it made.
"""

from decimal import Decimal
from typing import Any

from annotations.actions import sync
from annotations.actions.campaigns import publishing, replacements
from annotations.actions.content import exclusion, media, selection, splits
from annotations.actions.corpora import freezing
from annotations.actions.money import bonuses
from annotations.actions.work import erasure, workers
from annotations.corpora import frozen
from annotations.lib.errors import Refused
from annotations.lib.progress import track
from annotations.lib.statistics import phrases
from annotations.models import Campaign, Collection, Worker
from annotations.models.postings import Refusal

Result = dict[str, Any]


def select(*, actor: str, collection: int, prepare: bool = False, **choices: Any) -> Result:
    """`choices` are top, hold_out, dev and seed."""
    lines = selection.select(Collection.objects.get(pk=collection), actor=actor, **choices)
    if prepare:
        lines += prepare_media(actor=actor, collection=collection, frame="middle")["lines"]
    return {"lines": lines, "collection": collection}


def prepare_media(
    *,
    actor: str,
    collection: int,
    frame: str | None = None,
    limit: int | None = None,
    retry: bool = False,
    give_up: bool = False,
) -> Result:
    found = Collection.objects.get(pk=collection)
    if retry:
        failed = found.pivots.exclude(problem="").filter(excluded=False).ranked()
        for pivot in track(failed, "Restoring pivots", len(failed)):
            exclusion.restore(pivot, actor)
    scenes = splits.in_use(found)
    report = media.prepare(
        found, scenes, frame=frame or None, limit=limit, actor=actor, give_up=give_up
    )
    splits.require_some(scenes)
    ready = scenes.exclude(preview="").count()
    lines = [*report.notes, f"Ready to show: {ready:,}.", f"Of those, {report.prepared:,} new."]
    return {"lines": lines, "collection": collection}


def replace(*, actor: str, items: list[int]) -> Result:
    return {"lines": replacements.ask(items, actor=actor)}


def publish(*, actor: str, collection: int, terms: dict[str, Any], agreed: str) -> Result:
    found = Collection.objects.get(pk=collection)
    plan, notes = publishing.publish(found, terms, agreed=Decimal(agreed), actor=actor)
    if plan.campaign.pk:
        sync.deliver(plan.campaign)
    done = [plan.published] if plan.tasks else []
    return {"lines": notes + (done or plan.summary()), "campaign": plan.campaign.pk}


def lift_pay(*, actor: str, campaign: int, hourly: str, agreed: str) -> Result:
    found = Campaign.objects.get(pk=campaign)
    owed = bonuses.pay(found, hourly=Decimal(hourly), agreed=Decimal(agreed), actor=actor)
    sync.deliver(found)
    where = "on the payout sheet" if found.via.pays_by_sheet else "sent"
    return {"lines": [f"Bonuses {where}: {len(owed):,}."], "campaign": campaign}


def deliver(*, actor: str, campaign: int) -> Result:
    sync.deliver(found := Campaign.objects.get(pk=campaign))
    return {"lines": [f"{found} is up to date on its marketplace."], "campaign": campaign}


def sync_now(*, actor: str) -> Result:
    lines = [f"{what.capitalize()}: {n:,}" for what, n in sync.sync().items()]
    if refusals := Refusal.objects.select_related("campaign").order_by("pk")[:20]:
        raise Refused("\n".join([*lines, *(f"{r.campaign}: {r}" for r in refusals)]))
    return {"lines": lines or ["Everything was up to date."]}


def freeze(*, actor: str, collection: int, recipe: dict[str, Any], name: str) -> Result:
    """`recipe` is dataclasses.asdict of a Recipe."""
    found = Collection.objects.get(pk=collection)
    corpus = freezing.freeze(found, frozen.stored_recipe(recipe), name, actor=actor)
    return {
        "lines": [f"Froze {phrases.count(corpus.pairs.count(), 'pair')} as {corpus}."],
        "corpus": corpus.pk,
    }


def block(*, actor: str, worker: int, reason: str = "", exclude_work: bool = False) -> Result:
    found = Worker.objects.get(pk=worker).person
    workers.block(found, actor=actor, reason=reason, exclude_work=exclude_work)
    return {"lines": [f"{found.label} is blocked."], "worker": found.pk}


def erase(*, actor: str, worker: int, waive_pay: bool = False) -> Result:
    found = Worker.objects.get(pk=worker).person
    notes = erasure.erase(found, actor=actor, waive_pay=waive_pay)
    lines = [f"The text and details of {found.label} are erased.", *notes]
    return {"lines": lines, "worker": found.pk}
