"""The sentences of two languages, read one pivot at a time."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Count, Q
from django.db.models.functions import Coalesce

from annotations.models import Collection, Pivot, Sentence
from annotations.reports.content import frame_studies


class Text(NamedTuple):
    id: int
    text: str
    source_id: int | None  # of the sentence that it translates or rewrites
    imported: bool
    certainty: str  # "" unless it is a rewrite


class Group(NamedTuple):
    """All that was written about one GIF, frame or still."""

    pivot_id: int
    scene_id: int
    key: str
    frame: str
    condition: str
    split: str  # "" if the pivot is in no split
    first: list[Text]
    second: list[Text]


def groups(
    collection: Collection,
    languages: tuple[str, str],
    kept: Q,
    *,
    include_held: bool = False,
    last_sentence: int | None = None,
    frame_study: bool = False,
) -> Iterator[Group]:
    usable = Sentence.objects.usable(include_held=include_held).filter(kept)
    if not frame_study:
        usable = usable.filter(frame_studies.left_out(collection))
    if last_sentence is not None:
        usable = usable.filter(pk__lte=last_sentence)
    rows = (
        usable.filter(pivot__collection=collection, language__in=languages)
        .order_by("pivot", "pk")
        .values_list(
            "pivot",
            Coalesce("pivot__parent", "pivot"),
            "pivot__key",
            "pivot__frame",
            "pivot__type",
            Coalesce("pivot__parent__split", "pivot__split"),
            Coalesce("pivot__parent__excluded", "pivot__excluded"),
            *("language", "pk", "text", "source", "origin", "certainty"),
        )
    )
    default = "" if collection.has_selection else Pivot.Split.TRAIN.value
    by_pivot = groupby(rows.iterator(chunk_size=5000), itemgetter(slice(7)))
    for (pivot, scene, key, frame, condition, split, excluded), sentences in by_pivot:
        split = "" if excluded else split or default
        group = Group(pivot, scene, key, frame, condition, split, [], [])
        for *_, language, pk, text, source, origin, certainty in sentences:
            side = group.first if language == languages[0] else group.second
            side.append(Text(pk, text, source, origin == "import", certainty))
        yield group


def has_choice(collection: Collection, languages: tuple[str, str]) -> bool:
    """Whether some sentence may have more than one partner."""
    partners = [collection.language] if collection.language in languages else languages
    described = Sentence.objects.usable(include_held=True).filter(
        frame_studies.left_out(collection),
        pivot__collection=collection,
        language__in=partners,
        source=None,
    )
    return described.values("pivot", "language").annotate(n=Count("pk")).filter(n__gt=1).exists()
