"""A campaign's answers as rows, for reviewing them outside the browser."""

import json
from collections.abc import Iterator
from typing import Any

from annotations.models import Answer, Campaign, Sentence
from annotations.models.work import SKIPPED

COLUMNS = ("assignment", "worker", "state", "flags", "pivot", "shown", "answer", "as_written")


def listing(campaign: Campaign, state: str | None = None) -> Iterator[tuple[Any, ...]]:
    """A corrected sentence is given as it stands now, with the worker's own under `as_written`."""
    answers = Answer.objects.filter(assignment__campaign=campaign)
    if state:
        answers = answers.filter(assignment__state=state)
    revised = Sentence.objects.filter(answer__in=answers, revises__isnull=False).order_by("pk")
    corrections = dict(revised.values_list("answer", "text"))
    rows = answers.order_by("assignment", "position").values_list(
        *("assignment", "assignment__worker", "assignment__state", "assignment__flags"),
        *("item__scene__key", "item__first__text", "item__second__text", "value"),
        *("pk", "dropped"),
    )
    for assignment, worker, now, flags, pivot, first, second, value, pk, dropped in rows.iterator():
        text = corrections.get(pk)
        yield (
            assignment,
            f"w{worker}",
            "dropped" if dropped and SKIPPED not in value else now,
            " ".join(flag["detail"] for flag in flags),
            pivot,
            " / ".join(filter(None, (first, second))),
            _cell(value | {"text": text} if text else value),
            value["text"] if text else "",
        )


def _cell(value: dict[str, Any]) -> str:
    """A sentence alone is written as it is."""
    alone = value.keys() - {"pasted"} == {"text"}
    return (alone and value["text"]) or json.dumps(value, ensure_ascii=False)
