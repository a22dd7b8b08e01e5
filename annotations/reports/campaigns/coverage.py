"""How many answers each item has, or will have once the places already published are filled."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from annotations.models import Answer, Campaign, Item
from annotations.registry import KINDS

Key = tuple[int | None, int | None, int | None, int | None]
KEY = ("pivot", "first", "second", "recording")


def family(like: Campaign) -> QuerySet[Campaign]:
    """The campaigns whose work this one need not buy again."""
    campaigns = Campaign.objects.filter(
        collection=like.collection, kind=like.kind, language=like.language
    )
    if like.live:
        campaigns = campaigns.filter(live=True)  # a rehearsal in a sandbox covers nothing real
    if name := KINDS[like.kind].separate_option:
        alike = [c.pk for c in campaigns if c.options.get(name) == like.options.get(name)]
        campaigns = campaigns.filter(pk__in=alike)
    if not like.is_frame_study:  # whose sentences are in no corpus
        campaigns = campaigns.exclude(pk__in=[c.pk for c in campaigns if c.is_frame_study])
    return campaigns


def covered(like: Campaign) -> Counter[Key]:
    campaigns = family(like)
    items = Item.objects.filter(task__campaign__in=campaigns, withdrawn=False)
    counts: Counter[Key] = Counter()
    # Open places come first, so one taken between the queries is counted twice, never missed.
    open_items = items.filter(
        ~Q(task__campaign__state=Campaign.State.CLOSED), task__open_places__gt=0
    )
    for *key, places in open_items.values_list(*KEY, "task__open_places"):
        counts[tuple(key)] += places
    counts.update(items.filter(task__assignments__state="started").values_list(*KEY))
    answers = Answer.objects.filter(
        assignment__campaign__in=campaigns,
        assignment__holds_place=True,
        item__isnull=False,
        dropped=False,
    )
    counts.update(answers.values_list(*(f"item__{name}" for name in KEY)))
    return counts


def reported_items(campaign: Campaign, apart: Iterable[Campaign] = ()) -> QuerySet[Item]:
    """Its own items, its stage's, and its cover, unless those are of a campaign in `apart`."""
    own, cover = Q(task__campaign=campaign), campaign.cover.exclude(item=None)
    others = Q(pk__in=cover.values("item")) if cover.exists() else Q()
    if campaign.stage_id:
        others |= Q(task__campaign__in=[*family(campaign).filter(stage=campaign.stage_id)])
    return Item.objects.filter(own | others & ~Q(task__campaign__in=apart) if others else own)


def lenders(campaign: Campaign) -> QuerySet[Campaign]:
    """The other campaigns whose work is in its report."""
    theirs = reported_items(campaign).exclude(task__campaign=campaign)
    return Campaign.objects.filter(pk__in=theirs.values("task__campaign")).order_by("pk")


def conditions(campaign: Campaign) -> dict[int, str]:
    """For the items of its cover."""
    return dict(campaign.cover.exclude(item=None).values_list("item", "condition"))
