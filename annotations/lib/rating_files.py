"""The columns of a file of judgements, for reading one and for writing one that reads back."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.judgements import (
    ASSESSMENT,
    COMPARISON,
    GRADES,
    GRADING,
    PREFERENCES,
    RATING,
    SCALES,
    Judgement,
    Rubric,
    contradicts,
)
from annotations.lib.rating_sides import Sides
from annotations.lib.reading import Column, Layout, Options, whole_number
from annotations.lib.reading.columns import plain
from annotations.lib.reading.scratch import Found, Scratch
from annotations.lib.reading.table import MOST_PROBLEMS, Problem, scan

MOST_CONDITIONS = 50
LONGEST_NAME = 100

PREFERENCE_WORDS = PREFERENCES | {-2: "A", 2: "B"}
SYSTEMS = {
    "system_a": ("model_a", "system_1", "model_1", "sys_a",
                 "left_system", "system_left", "left_model", "model_left"),
    "system_b": ("model_b", "system_2", "model_2", "sys_b",
                 "right_system", "system_right", "right_model", "model_right"),
}  # fmt: skip
PAIR = ", ".join(SYSTEMS)


@dataclass
class Scale:
    """Parses a scale's words and numbers, and remembers the numbers it met."""

    words: Mapping[str, int]
    steps: Mapping[int, str]
    takes_names: bool = False  # leaves other text as it is, since it may name the winning system

    def __post_init__(self) -> None:
        self.known = {plain(word): step for word, step in self.words.items()}
        self.parsed: dict[str, int | str] = {}
        self.numbers: set[int] = set()

    def __call__(self, cell: str) -> int | str:
        if cell not in self.parsed:
            self.parsed[cell] = self._parse(cell)
        return self.parsed[cell]

    def _parse(self, cell: str) -> int | str:
        if plain(cell) in self.known and not set(cell) & set("<>=!?"):
            return self.known[plain(cell)]
        low, high = min(self.steps), max(self.steps)
        try:
            step = whole_number(low, high)(cell.replace("−", "-"))
        except ValueError:
            if self.takes_names:
                return cell
            names = ", ".join(self.steps.values())
            raise ValueError(f"is not one of {names}, or a number from {low} to {high}") from None
        self.numbers.add(step)
        return step


def _scales() -> tuple[Scale, Scale]:
    preferences = {word: step for step, word in [*PREFERENCES.items(), *PREFERENCE_WORDS.items()]}
    preferences |= {word.replace(" ", " is ", 1): step for step, word in PREFERENCES.items()}
    preferences |= dict.fromkeys(["tie", "equal", "about the same", "tie (bothbad)"], 0)
    preferences |= {"model a": -2, "system a": -2, "model b": 2, "system b": 2}
    grades = {word: step for step, word in GRADES.items()}
    return Scale(preferences, PREFERENCE_WORDS), Scale(grades, GRADES)


def _name(cell: str) -> str:
    if len(cell) > LONGEST_NAME:
        raise ValueError(f"is over {LONGEST_NAME} characters")
    return cell


def _percentages(cell: str) -> tuple[float, ...]:
    """One score, or a list such as [90, 85] with one for each rater."""
    listed = re.fullmatch(r"\[(.*)\]", cell)
    try:
        scores = tuple(map(float, listed[1].split(",") if listed else [cell.replace(",", ".")]))
    except ValueError:
        scores = ()
    if not scores or not all(0 <= score <= 100 for score in scores):
        raise ValueError("is not a number from 0 to 100")
    return scores


def _optional(name: str, *synonyms: str, parse: Callable[[str], Any] | None = None) -> Column:
    return Column(name, synonyms, required=False, needs_heading=True, parse=parse)


def _columns(rubric: Rubric, preference: Scale, grade: Scale) -> list[Column]:
    people = ("worker_id", "rater", "rater_id", "annotator", "annotator_id", "judge", "user")
    own = {
        RATING: [Column("score", ("rating", "label"), parse=whole_number(1, 5))],
        COMPARISON: [
            Column("preference", ("choice", "winner", "label"), parse=preference),
            Column("grade_a", ("a_grade",), required=False, parse=grade),
            Column("grade_b", ("b_grade",), required=False, parse=grade),
            *(_optional(name, *others, parse=_name) for name, others in SYSTEMS.items()),
        ],
        GRADING: [Column("grade", ("rating", "label"), parse=grade)],
        ASSESSMENT: [
            Column("score", ("scores", "raw_score", "da", "rating"), parse=_percentages),
            _optional("item_type", "type"),
        ],
    }
    ids = ("item_id", "task", "task_id", "pair", "pair_id", "id")
    segments = ("segment", "segment_id", "seg_id", "sid", "index") if rubric is ASSESSMENT else ()
    systems = () if rubric is COMPARISON else ("model", "system_id", "sys_id", "system_name")
    return [
        Column("item", (*segments[:-1], *ids, *segments[-1:])),
        Column("worker", people, required=rubric is not ASSESSMENT),
        *own[rubric],
        _optional("condition", "system", "setting", *systems, parse=_name),
        _optional("pivot", "scene"),
        *(_optional(name) for name in rubric.texts),
    ]


def read(
    path: Path, rubric: Rubric, options: Options, systems: Sequence[str] = ()
) -> tuple[Found, list[str], Layout]:
    """The judgements, with raters renamed r1, r2, …, and the systems compared, if they are known.

    A judgement is a tuple in the order of Judgement's fields. `systems` names A and B.
    """
    preference, grade = _scales()
    rows, layout = scan(path, _columns(rubric, preference, grade), options)
    preference.takes_names = SYSTEMS.keys() <= layout.columns.keys()
    problems: list[Problem] = []
    sides = Sides(systems)
    numbers = itemgetter(*rubric.values, "item", "worker")
    texts = ("condition", "pivot", *rubric.texts, *SYSTEMS)

    def judgements() -> Iterator[tuple[Any, ...]]:
        for row in rows:
            try:
                if rubric is COMPARISON:
                    sides.turn(row.line, row.values)
                for cells in _assessments(row.values) if rubric is ASSESSMENT else [row.values]:
                    yield row.line, *numbers(cells), *[cells.get(name) or "" for name in texts]
            except ValueError as error:
                problems.append((row.line, str(error)))
            if len(problems) >= MOST_PROBLEMS:
                layout.refuse(problems)

    scratch = Scratch()
    names = ", ".join(["line", *rubric.values, "item", "worker", *texts])
    scratch.fill("judged", names, judgements(), f"condition, item, {PAIR}, worker, line, pivot")
    # Where items have types, a rater was given some twice on purpose.
    conflicts = () if "item_type" in layout.columns else _conflicts(scratch, layout.unit)
    layout.refuse(chain(problems, conflicts))
    _check(layout.name, preference, grade, scratch.count("SELECT DISTINCT condition FROM judged"))
    if rubric is ASSESSMENT:
        _check_assessments(scratch, layout)
    compared = sides.systems(layout.name)
    layout.notes += ["followed the systems when they changed sides"] if sides.shuffled else []
    raters = scratch.run("SELECT worker FROM judged GROUP BY 1 ORDER BY min(rowid)")
    renamed = ((worker, f"r{n}") for n, (worker,) in enumerate(raters, 1))
    scratch.fill("raters", "worker, rater", renamed, "worker, rater")
    values = [name if name in rubric.values else "NULL" for name in SCALES]
    fields = ["item, rater, condition, pivot", *values, *[*rubric.texts, "''"][:2]]
    fields += [PAIR] if len(compared) > 2 else []
    query = f"SELECT {', '.join(fields)} FROM judged CROSS JOIN raters USING (worker)"
    size = scratch.count("SELECT 1 FROM judged")
    return scratch.rows(f"{query} ORDER BY judged.rowid", size), compared, layout


def _assessments(cells: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """WMT's BAD items are translations that were spoilt to check the rater."""
    scores, worker = cells["score"], cells["worker"]
    if bool(worker) == (len(scores) > 1):
        raise ValueError("give one score with its worker, or a list of scores and no worker")
    if not (cells["item_type"] or "").upper().startswith("BAD"):
        for place, score in enumerate(scores):
            yield cells | {"score": score, "worker": worker or place}


def _check_assessments(scratch: Scratch, layout: Layout) -> None:
    highest, lines = scratch.run("SELECT max(score), count(DISTINCT line) FROM judged").fetchone()
    if (highest or 0) <= 10:
        raise Refused(
            f"No score in {layout.name} is above 10, so they may not run from 0 to 100. Check the "
            f"score column and {option('task')}."
        )
    if "worker" not in layout.columns:
        layout.notes.append("took each place in the lists of scores as one rater")
    if spoilt := layout.rows - lines:
        layout.notes.append(f"left out {spoilt:,} of type BAD")


def _conflicts(scratch: Scratch, unit: str) -> Iterator[Problem]:
    """Rows that repeat or contradict an earlier row about their item."""
    item = f"condition, item, {PAIR}"
    repeated = (
        f"SELECT line, earlier FROM (SELECT {item}, worker, min(line) AS earlier "
        f"FROM judged GROUP BY {item}, worker HAVING count(*) > 1) "
        f"CROSS JOIN judged USING ({item}, worker) WHERE line != earlier"
    )
    for line, earlier in scratch.run(repeated):
        yield line, f"this worker already judged this item on {unit} {earlier}"
    moved = (
        f"SELECT line, earlier FROM (SELECT {item}, min(line) AS earlier, pivot AS scene "
        f"FROM judged GROUP BY {item}) CROSS JOIN judged USING ({item}) WHERE pivot != scene"
    )
    for line, earlier in scratch.run(moved):
        yield line, f"this item has another pivot on {unit} {earlier}"


def _check(name: str, preference: Scale, grade: Scale, conditions: int) -> None:
    """Other tools count 1 for A and 2 for B, or grade from 1 to 4. Those would be misread."""
    if preference.numbers and min(preference.numbers) >= 0:
        raise Refused(
            f"The preferences in {name} are numbers and none is negative, so they may not run from "
            "-3 (A much better) to 3 (B much better). Write them as A, B and same."
        )
    if grade.numbers and min(grade.numbers) > 0:
        raise Refused(
            f"The grades in {name} are numbers and none is 0, so they may not run from 0 (Bad) to "
            f"3 (Excellent). Write them as {', '.join(GRADES.values())}."
        )
    if conditions > MOST_CONDITIONS:
        raise Refused(
            f"{name} has {conditions:,} conditions; a report takes {MOST_CONDITIONS}. "
            "Check the condition column, or split the file."
        )


def header(rubric: Rubric) -> list[str]:
    extra = [*SYSTEMS, "contradictory"] if rubric is COMPARISON else []
    return ["item", "worker", *rubric.values, "condition", "pivot", *rubric.texts, *extra]


def rows(
    rubric: Rubric, judgements: Iterable[Judgement], systems: Sequence[str]
) -> Iterator[list[Any]]:
    """Cells in the order of `header`."""
    grades: Mapping[int | None, str] = dict(GRADES.items())
    for each in judgements:
        about = [each.condition, each.scene, *[each.first, each.second][: len(rubric.texts)]]
        if each.preference is not None:
            values = [
                PREFERENCE_WORDS[each.preference],
                *map(grades.get, (each.grade_a, each.grade_b)),
            ]
            flag = contradicts(each.preference, each.grade_a, each.grade_b)
            pair = [each.system_a, each.system_b] if len(systems) != 2 else systems
            yield [each.item, each.worker, *values, *about, *pair, int(flag)]
        else:
            value = grades[each.grade] if each.score is None else each.score
            yield [each.item, each.worker, value, *about]
