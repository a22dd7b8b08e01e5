"""Result files from MTurk's website: a row for each assignment, with its items side by side."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from annotations.lib.errors import Refused
from annotations.lib.reading import Column, Options, Row, Table, read_table

FIXED = {"item": "HITId", "worker": "WorkerId", "status": "AssignmentStatus"}
BLANK = (None, "{}")  # MTurk writes {} for a box that was left empty


def read(path: Path, options: Options, answer: str) -> Table[Row]:
    """One row for each item of each assignment that was not rejected and has the `answer` column.

    `options.columns` names the wanted columns. A pattern such as Answer.caption* stands for one
    column an item, in the order of their numbers; a single column holds for every item.
    """
    ids = [Column(heading, needs_heading=True) for heading in FIXED.values()]
    header = read_table(path, ids, replace(options, columns={}, header=True)).layout.header
    if answer not in options.columns:
        raise Refused(f"Say where the {answer} is, with --column {answer}=HEADING. {_own(header)}")
    places = {name: _find(header, where) for name, where in {**FIXED, **options.columns}.items()}
    width = len(places[answer])
    for name, found in places.items():
        if len(found) not in (1, width):
            raise Refused(f"There are {len(found)} columns for {name} but {width} for {answer}.")
    used = {f"c{at}": str(at + 1) for found in places.values() for at in found}
    columns = [Column(name, required=False) for name in used]
    table = read_table(path, columns, replace(options, columns=used, header=True))
    rows, rejected = [], 0
    for row in table:
        if row[f"c{places['status'][0]}"] == "Rejected":
            rejected += 1
            continue
        for n in range(width):
            cells = {name: row[f"c{found[n % len(found)]}"] for name, found in places.items()}
            cells = {name: "" if cell in BLANK else cell for name, cell in cells.items()}
            if width > 1 and len(places["item"]) == 1:
                cells["item"] += f"-{n + 1}"
            if cells[answer]:
                rows.append(Row(row.line, cells))
    layout = table.layout
    layout.columns = {name: [f'"{header[at]}"' for at in found] for name, found in places.items()}
    layout.ignored = []
    layout.notes += [f"left out {rejected:,} rejected"] if rejected else []
    if not rows:
        raise Refused(f"{layout} That leaves nothing. Check the columns.")
    return Table(rows, layout)


def relabel(table: Table[Row], names: Sequence[str], labels: Mapping[str, str]) -> None:
    """Replace the requester's own labels in those columns. Every one must be given a value."""
    found = {row[name] for row in table for name in names if row.values.get(name)}
    if labels and (missing := sorted(found - set(labels) - set(labels.values()))):
        raise Refused(f"Give each label a value, as in --label '{missing[0][:200]}=VALUE'.")
    for row in table:
        row.values.update({n: labels.get(row[n], row[n]) for n in names if n in row.values})


def _find(header: list[str], where: str | Sequence[str]) -> list[int]:
    found = []
    for pattern in [where] if isinstance(where, str) else where:
        matches = [at for at, heading in enumerate(header) if heading == pattern] or [
            at for at, heading in enumerate(header) if fnmatchcase(heading.lower(), pattern.lower())
        ]
        if not matches:
            raise Refused(f"No column is headed {pattern}. {_own(header)}")
        # MTurk sorts answers as text (1, 10, 2), but not inputs.
        found += sorted(matches, key=lambda at: [*map(int, re.findall(r"\d{1,9}", header[at]))])
    return found


def _own(header: list[str]) -> str:
    own = [heading for heading in header if heading.startswith(("Input.", "Answer."))]
    return f"The file has: {', '.join(own[:40])}."
