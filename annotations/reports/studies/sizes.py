"""How much a stage will ask, before the work that it waits for is in."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from django.db.models import Count

from annotations.models import Pivot, Study

GIF, IMAGE = Pivot.Type.GIF, Pivot.Type.IMAGE


class Group(NamedTuple):
    """Items that share tasks."""

    items: int
    answered: int = 0  # how many answers each will have from an earlier stage


Size = Callable[[Study, str, int | None], list[Group]]  # for a language, within a limit


def to_select(study: Study) -> int:
    """Unless the owner gave a number, pivots that were added or removed since then count."""
    if "top_rule" not in study.options:
        return study.options["top"]
    most, share = study.options["top_rule"]
    usable = study.collection.pivots.filter(frame="", problem="")
    size, published = usable.count(), usable.filter(published=True, split="train").count()
    wanted = min(most, ceil(size * Fraction(share)), size - study.options["hold_out"])
    return max(wanted, published, 1)


def _selected(study: Study, limit: int | None = None) -> list[str]:
    """The types of the pivots that are selected, or would be now."""
    types = study.collection.scenes().values_list("type", flat=True)
    top = None if study.collection.has_selection else to_select(study)
    return list(types[:top])[:limit]


def _held_out(study: Study) -> tuple[int, int]:
    """As GIFs, and as images."""
    held = list(study.collection.scenes("heldout").values_list("test_condition", flat=True))
    moving = held.count(GIF) if held else (study.options["hold_out"] + 1) // 2
    return moving, (len(held) or study.options["hold_out"]) - moving


def gifs(study: Study, language: str, limit: int | None) -> list[Group]:
    moving = _selected(study).count(GIF)
    return [Group(min(moving, limit or moving))]


def frames(study: Study, language: str, limit: int | None) -> list[Group]:
    """One item for each selected pivot."""
    return [Group(len(_selected(study, limit)))]


def originals(study: Study, language: str, limit: int | None) -> list[Group]:
    types = _selected(study, limit)
    return [Group(types.count(GIF)), Group(types.count(IMAGE))]


def held_frames(study: Study, language: str, limit: int | None) -> list[Group]:
    _, images = _held_out(study)
    return [Group(min(images, limit or images))]


def test_set(study: Study, language: str, limit: int | None) -> list[Group]:
    held = sum(_held_out(study))
    return [Group(min(held, limit or held))]


def conditions(study: Study, language: str, limit: int | None) -> list[Group]:
    """The same scenes as GIFs and as frames, and as many pairs of each baseline."""
    pair = (language, study.collection.language)
    baselines = study.collection.corpora.filter(
        recipe={}, first_language__in=pair, second_language__in=pair
    )
    counts = baselines.annotate(n=Count("pairs")).values_list("n", flat=True)
    [(scenes, _)] = gifs(study, language, limit)
    return [Group(2 * scenes + sum(min(n, limit or n) for n in counts))]


def methods(study: Study, language: str, limit: int | None) -> list[Group]:
    """Each sentence with its rewrite, and with its first partner."""
    return [Group(2 * len(_selected(study, limit)))]


def frame_study(study: Study, language: str, limit: int | None) -> list[Group]:
    types = _selected(study, limit)
    return [Group(types.count(GIF)), Group(len(types), answered=1)]
