"""What workers could not describe."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from annotations.lib.advice import operation
from annotations.models.skips import Skip, for_the_owner, unseen

NAMED = 5


def to_ask_again() -> QuerySet[Skip]:
    """Work that is not counted gives its whole place back, so it needs no new task."""
    counted = Skip.objects.filter(
        asked_again=False,
        answer__assignment__state="counted",
        answer__item__withdrawn=False,
        scene__problem="",
    )
    return counted.exclude(scene__in=for_the_owner())


def reasons(scenes: Iterable[int]) -> dict[int, str]:
    """For each of these pivots that was skipped, a sentence about why."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for scene, reason in unseen().filter(scene__in=scenes).values_list("scene", "reason"):
        counts[scene][Skip.Reason(reason).label] += 1
    return {
        scene: "Skipped because it " + ", ".join(f"{why} ({n})" for why, n in each.items()) + "."
        for scene, each in counts.items()
    }


def problems(campaigns: Iterable[int]) -> dict[int, str]:
    waiting = unseen().filter(scene__in=for_the_owner(), answer__assignment__campaign__in=campaigns)
    keys: dict[int, set[str]] = defaultdict(set)
    for campaign, key in waiting.values_list("answer__assignment__campaign", "scene__key"):
        keys[campaign].add(key)
    return {
        campaign: f"Pivots that workers could not describe: {len(each):,}, such as "
        f"{', '.join(sorted(each)[:NAMED])}. No new task asks for them until you exclude or "
        f"keep each. The pivots' page lists them as skipped; use {operation('exclude_pivot')}."
        for campaign, each in keys.items()
    }
