"""How many items a study needs."""

from typing import Any

from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.judgements import COMPARISON
from annotations.registry import KINDS
from annotations.reports.results import judgements, statistics


def plan(gain: float, like: str = "", task: str = "", **given: Any) -> tuple[dict[str, Any], str]:
    """The plan's figures, and the same in words."""
    from annotations.lib.statistics import planning

    if like:
        piloted = judgements.find(like).kind
        if piloted not in KINDS or not (rubric := KINDS[piloted].rubric):
            known = ", ".join(KINDS.where("rubric"))
            raise Refused(
                f"{like} cannot serve as a pilot. Name a study of one of: {known}.", field="like"
            )
        if task not in ("", piloted):
            raise Refused(f"{like} is a {piloted} study. Leave out {option('task')}.", field="task")
        task, given = piloted, planning.measured(statistics.build(like), rubric) | given
    task = task or judgements.kinds_using(COMPARISON)[0]
    rubric = judgements.rubric_of(task)
    given.setdefault("redundancy", KINDS[task].redundancy)
    figures = {"task": task, **planning.plan(gain, rubric, **given)}
    return figures, planning.explain(figures, rubric)
