"""Result files of MTurk and Turkle: a row for each assignment, with its items side by side."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import groupby, zip_longest
from pathlib import Path

from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.reading import Column, Layout, Options, Row, Table, nested
from annotations.lib.reading.captions import TEXT
from annotations.lib.reading.columns import plain
from annotations.lib.reading.scratch import Rows
from annotations.lib.reading.table import Problem, scan

# Turkle writes no status. Reject holds a reason in the reviewed file that a requester uploads.
FIXED = {"item": "HITId", "worker": "WorkerId", "status": "AssignmentStatus", "reject": "Reject"}
BLANK = (None, "{}")  # MTurk writes {} for a box that was left empty

Place = list[str]  # the heading of an item's cell, or those of its radio buttons


def read(path: Path, options: Options, answer: str) -> Table[Row]:
    """One row for each item of each assignment that was not rejected and has the `answer` column.

    `options.columns` names the wanted columns. A pattern such as Answer.caption* stands for one
    column an item, in the order of their numbers; a single column holds for every item.
    """
    # The known headings show where the header is, and the last column takes every cell.
    columns = [Column(heading, required=False) for heading in FIXED.values()]
    columns.append(Column("cell", required=False, many=True))
    rows, layout = scan(path, columns, replace(options, columns={"cell": "*"}, header=True))
    assignments = Rows(Row(row.line, _fields(layout.header, row["cell"])) for row in rows)
    ticks: dict[str, bool] = {}  # by heading, whether it holds nothing but true and false
    for row in assignments:
        for heading, cell in row.values.items():
            ticks[heading] = ticks.get(heading, True) and cell.lower() in ("true", "false", "")
    if answer not in options.columns:
        where = option("column", f"{answer}=HEADING")
        raise Refused(f"Say where the {answer} is, with {where}. {_own(ticks)}", field="column")
    fixed = {name: at for name in FIXED for at in ticks if plain(at) == plain(FIXED[name])}
    places = {name: _find(ticks, name, at) for name, at in {**fixed, **options.columns}.items()}
    width = len(places[answer])
    for name, found in places.items():
        if len(found) not in (1, width):
            raise Refused(f"There are {len(found)} columns for {name} but {width} for {answer}.")
    layout.columns = {
        name: [f'"{heading}"' for place in found for heading in place]
        for name, found in places.items()
        if name != "reject"
    }
    layout.ignored = []
    table = Table(_items(assignments, places, answer, layout), layout)
    if not table:
        raise Refused(f"{layout} That leaves nothing. Check the columns.")
    return table


def _items(
    assignments: Rows[Row], places: dict[str, list[Place]], answer: str, layout: Layout
) -> Iterator[Row]:
    problems: list[Problem] = []
    width = len(places[answer])
    for row in assignments:
        for n in range(width):
            try:
                cells = {name: _cell(row, found[n % len(found)]) for name, found in places.items()}
            except ValueError as error:
                problems.append((row.line, str(error)))
                break
            if cells.get("reject") or cells.get("status", "").lower() == "rejected":
                layout.note("left out {} rejected", row.line)
                break
            if cells.get("worker") == "":  # Turkle lets people work without an account
                cells["worker"] = f"anonymous-{row.line}"
            if width > 1 and len(places.get("item", ())) == 1:
                cells["item"] += f"-{n + 1}"
            if cells[answer]:
                yield Row(row.line, cells)
            else:
                layout.note("left out {} blank", row.line)
    layout.refuse(problems)


def _fields(header: list[str], cells: tuple[str | None, ...]) -> dict[str, str]:
    """Cells by heading. An answer in JSON is opened, as Answer.taskAnswers.caption."""
    found = defaultdict(list)
    for heading, cell in zip_longest(header, cells):
        parts = [("", "" if cell in BLANK else str(cell))]
        if cell and heading.lower().startswith("answer.") and nested.is_packed(cell):
            with suppress(ValueError):  # it is refused later, if it is wanted
                parts = nested.unpack(cell)
        for name, text in parts:
            found[f"{heading}.{name}" if name else heading].append(text)
    return {name: json.dumps(texts) if texts[1:] else texts[0] for name, texts in found.items()}


def _cell(row: Row, place: Place) -> str:
    if place[0] not in row.values:  # in this row, the answer that should hold it was not opened
        for heading, cell in row.values.items():
            if cell and place[0].startswith(f"{heading}."):
                raise ValueError(f"{heading} is not valid JSON: {cell[:60]!r}")
    if len(place) == 1:
        return row.values.get(place[0], "")
    ticked = [_button(at)[1] for at in place if row.values.get(at, "").lower() == "true"]
    if len(ticked) > 1:
        raise ValueError(f"{' and '.join(ticked)} are ticked together in {_button(place[0])[0]}")
    return "".join(ticked)


def _button(heading: str) -> tuple[str, str]:
    """Its group and its label. One with a name of its own is Answer.good.on or Answer.good.good."""
    group, _, label = heading.rpartition(".")
    outer, _, name = group.rpartition(".")
    return (outer, name) if label in ("on", name) else (group, label)


def relabel(table: Table[Row], names: Sequence[str], labels: Mapping[str, str]) -> None:
    """Replace the requester's own labels in those columns. Every one must be given a value."""

    def relabelled(row: Row) -> Row:
        for name in filter(row.values.get, names):
            if row[name] not in labels and row[name] not in labels.values():
                example = option("label", f"'{row[name][:200]}=VALUE'")
                raise Refused(f"Give each label a value, as in {example}.", field="label")
            row.values[name] = labels.get(row[name], row[name])
        return row

    if labels:
        table.rows = Rows(map(relabelled, table))


def _find(ticks: dict[str, bool], name: str, where: str | Sequence[str]) -> list[Place]:
    found = []
    for pattern in [where] if isinstance(where, str) else where:
        matches = [pattern] if pattern in ticks else _matching(ticks, pattern)
        matches = _inside(ticks, name, pattern) or matches
        if not matches:
            raise Refused(f"No column is headed {pattern}. {_own(ticks)}", field="column")
        # MTurk sorts answers as text (1, 10, 2), but not inputs.
        found += sorted(matches, key=lambda heading: [*map(int, re.findall(r"\d{1,9}", heading))])
    if all(ticks[heading] and heading.count(".") > 1 for heading in found):
        return [list(group) for _, group in groupby(found, lambda heading: _button(heading)[0])]
    return [[heading] for heading in found]


def _matching(headings: Iterable[str], pattern: str) -> list[str]:
    return [heading for heading in headings if fnmatchcase(heading.lower(), pattern.lower())]


def _inside(ticks: dict[str, bool], name: str, outer: str) -> list[str]:
    """The wanted fields of an answer that has several, or the buttons of a group."""
    inner = [heading for heading in ticks if heading.lower().startswith(f"{outer.lower()}.")]
    if all(ticks[heading] for heading in inner):
        return inner
    fields = {heading: heading[len(outer) + 1 :].partition(".")[0] for heading in inner}
    column = TEXT if name == TEXT.name else Column(name, many=True)
    if not (chosen := nested.choose(fields.values(), column)):
        where = option("column", f"{name}=HEADING")
        raise Refused(f"Say which field is the {name}, with {where}. {_own(inner)}", field="column")
    return [heading for heading in inner if fields[heading] in chosen]


def _own(headings: Iterable[str]) -> str:
    own = [heading for heading in headings if heading.startswith(("Input.", "Answer."))]
    return f"The file has: {', '.join(own[:40])}."
