"""Where every pivot and sentence of a study has got to. Each stands once in its row."""

from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Coalesce

from annotations.lib.languages import resolve
from annotations.models import Answer, Assignment, Item, Sentence, Study
from annotations.registry import KINDS

State = Assignment.State


class Part(NamedTuple):
    label: str
    number: int
    level: int  # how far it has come, from 0 to 4; -1 if it has left the study


class Row(NamedTuple):
    label: str
    parts: list[Part]


def of(study: Study) -> list[Row]:
    collection, rows = study.collection, [_pivots(study)]
    in_use = collection.scenes() | collection.scenes("heldout")
    scenes = set(in_use.order_by().values_list("pk", flat=True))
    for language in dict.fromkeys([*study.languages, collection.language]):
        name = resolve(language).name
        if language in study.languages:
            rows.append(Row(f"Pivots in {name}", _scenes(study, language, scenes)))
        rows.append(Row(f"{name} sentences", _sentences(study, language)))
    kept = (Row(label, [part for part in parts if part.number]) for label, parts in rows)
    return [row for row in kept if row.parts]


def _pivots(study: Study) -> Row:
    usable = Q(problem="")
    found = study.collection.pivots.filter(frame="").aggregate(
        selected=Count("pk", filter=usable & Q(split="train")),
        held=Count("pk", filter=usable & Q(split__in=["dev", "test"])),
        spare=Count("pk", filter=usable & Q(split="")),
        gone=Count("pk", filter=~usable),
    )
    parts = [
        Part("selected", found["selected"], 4),
        Part("held out", found["held"], 2),
        Part("not selected", found["spare"], 0),
        Part("excluded or broken", found["gone"], -1),
    ]
    return Row("Pivots", parts)


def _judged(study: Study) -> QuerySet[Answer]:
    return Answer.objects.filter(
        assignment__campaign__stage__study=study,
        assignment__campaign__kind__in=KINDS.where("judges"),
        assignment__state=State.COUNTED,
        dropped=False,
    )


def _scenes(study: Study, language: str, scenes: set[int]) -> list[Part]:
    scene = Coalesce("pivot__parent", "pivot")
    usable = Sentence.objects.usable().filter(pivot__collection=study.collection)
    carried = usable.filter(Q(language=language) | Q(source__language=language))
    judged = _judged(study).filter(assignment__campaign__language=language)
    asked = Item.objects.filter(
        task__campaign__stage__study=study, task__campaign__language=language
    )
    written = usable.filter(language=language)
    return _furthest(
        scenes,
        ("judged", 4, judged.values_list("item__scene")),
        ("rewritten or translated", 3, carried.exclude(source=None).values_list(scene)),
        ("described", 2, written.values_list(scene)),
        ("asked for", 1, asked.values_list("scene")),
        rest=("not asked for yet", 0),
    )


def _sentences(study: Study, language: str) -> list[Part]:
    written = Sentence.objects.filter(
        answer__assignment__campaign__stage__study=study, language=language, revisions=None
    )
    counted, ids = written.usable(), set(written.values_list("pk", flat=True))
    judged = [_judged(study).values_list(side) for side in ("item__first", "item__second")]
    carried = Sentence.objects.usable().filter(source__in=counted).values_list("source")
    waiting = written.filter(
        current=True, answer__assignment__state__in=[State.HELD, State.SUBMITTED]
    )
    good = set(counted.values_list("pk", flat=True))
    return _furthest(
        good,
        ("rated", 4, [*judged[0], *judged[1]]),
        ("rewritten or translated", 3, carried),
        rest=("counted", 2),
    ) + _furthest(
        ids - good,
        ("waiting for review", 1, waiting.values_list("pk")),
        rest=("set aside", -1),
    )


def _furthest(ids: set[int], *steps: tuple[str, int, Any], rest: tuple[str, int]) -> list[Part]:
    """Each id in the first of the steps whose rows have it."""
    parts = []
    for label, level, rows in steps:
        reached = ids & {pk for (pk,) in rows}
        parts.append(Part(label, len(reached), level))
        ids = ids - reached
    return [*parts, Part(rest[0], len(ids), rest[1])]
