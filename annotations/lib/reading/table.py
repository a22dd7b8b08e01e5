"""Read declared columns from any table, or refuse the whole file with its bad lines."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Generic, NoReturn, TypeVar

from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.reading import nested
from annotations.lib.reading.columns import Column
from annotations.lib.reading.formats import open_grid
from annotations.lib.reading.grid import Grid
from annotations.lib.reading.header import Finder, Plan
from annotations.lib.reading.options import DEFAULTS, Options
from annotations.lib.reading.scratch import Rows

T = TypeVar("T")
Problem = tuple[int, str]

SHOWN = 10
MOST_PROBLEMS = 1_000
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")  # in captions copied from a log
SHEET_ERRORS = {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"}


@dataclass(slots=True)
class Row:
    line: int
    values: dict[str, Any]  # every declared column; None where empty or absent, () if `many`

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def __reduce__(self) -> tuple[Any, ...]:  # several times quicker than the default
        return Row, (self.line, self.values)


@dataclass
class Layout:
    """How a file was read."""

    name: str
    format: str
    encoding: str = ""
    unit: str = "line"  # what the rows' numbers count
    sheet: str = ""
    header: list[str] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)  # wanted -> the file's columns
    ignored: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rows: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # of the rows under each note
    firsts: dict[str, list[str]] = field(default_factory=dict)

    def note(self, what: str, line: int) -> None:
        """Count and name a row under a note such as "skipped {} with no sentence"."""
        self.counts[what] += 1
        if self.counts[what] <= SHOWN:
            self.firsts.setdefault(what, []).append(str(line))

    def __str__(self) -> str:
        how = filter(None, [self.format, self.encoding, self.sheet and f"sheet {self.sheet}"])
        parts = [f"{name} from {some(found)}" for name, found in self.columns.items()]
        parts += [f"ignored {some(self.ignored, SHOWN)}"] if self.ignored else []
        for what, count in self.counts.items():
            lines = f"{self.unit}{'s' * (count > 1)} {some(self.firsts[what], SHOWN, count)}"
            parts.append(f"{what.format(f'{count:,}')} ({lines})")
        rows = f"{self.rows:,} {'file' if self.unit == 'file' else 'row'}{'s' * (self.rows != 1)}"
        return f"Read {rows} of {self.name} ({', '.join(how)}): {'; '.join(parts + self.notes)}."

    def refuse(self, problems: Iterable[Problem], advice: str = "") -> None:
        """Raise Refused if there are any (line, cause) problems."""
        if found := sorted(islice(problems, MOST_PROBLEMS)):
            lines = [f"  {self.unit} {line}: {cause}" for line, cause in found[:SHOWN]]
            if len(found) > SHOWN:
                least = "at least " * (len(found) == MOST_PROBLEMS)
                lines.append(f"  and {least}{len(found) - SHOWN:,} more")
            start = f"Nothing was taken from {self.name}. Correct or remove:"
            raise Refused("\n".join([start, *lines, advice]).rstrip())


class Table(Generic[T]):
    """Rows that have all been read and checked. They wait on disk."""

    def __init__(self, rows: Iterable[T], layout: Layout) -> None:
        self.rows, self.layout = Rows(rows), layout

    def __iter__(self) -> Iterator[T]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def read_table(
    path: str | Path, columns: Sequence[Column], options: Options = DEFAULTS
) -> Table[Row]:
    """Cells come stripped and in NFC. With no header, `columns` gives the order."""
    rows, layout = scan(Path(path), columns, options)
    return Table(rows, layout)


def scan(path: Path, columns: Sequence[Column], options: Options) -> tuple[Iterator[Row], Layout]:
    """The good rows one by one. Bad ones are refused together, after the last."""
    finder = Finder(path.name, columns, options)
    grid, encoding = open_grid(path, options, finder.headings)
    if not grid.head:
        _empty(path.name)
    plan = finder.plan(grid)
    layout = _describe(Layout(path.name, grid.format, encoding, grid.unit, grid.sheet), grid, plan)
    return _rows(grid, plan, columns, layout), layout


def _empty(name: str) -> NoReturn:
    raise Refused(f"{name} has no rows of data. Check that it was saved completely.")


def _describe(layout: Layout, grid: Grid, plan: Plan) -> Layout:
    body = [cells for _, cells in grid.head[plan.skip :]]
    used = {at for cells in body for at, cell in enumerate(cells) if cell.strip()}
    labels = {at: f"column {at + 1}" for at in sorted(used)}
    labels |= {at: f'"{heading}"' for at, heading in enumerate(plan.header) if heading}
    layout.header, layout.notes = plan.header, grid.notes
    for name, places in plan.places.items():
        if found := [labels.pop(at) for at in places if at in labels]:
            layout.columns[name] = list(dict.fromkeys(found))
    layout.ignored = list(dict.fromkeys(labels.values()))
    if above := grid.head[: plan.skip - bool(plan.header)]:
        texts = [f'{grid.unit} {n} "{" ".join(cells).strip()[:40]}"' for n, cells in above]
        layout.notes.append(f"skipped above the table: {some(texts)}")
    return layout


def _rows(grid: Grid, plan: Plan, columns: Sequence[Column], layout: Layout) -> Iterator[Row]:
    problems: list[Problem] = []
    wanted = [(column, places) for column in columns if (places := plan.places[column.name])]
    blank = {column.name: () if column.many else None for column in columns}
    header = grid.head[plan.skip - 1][1] if plan.header and not grid.named else None
    for line, cells in grid.rows(plan.skip):
        if cells == header:  # files joined end to end
            continue
        layout.rows += 1
        try:
            if len(cells) > plan.width and "".join(cells[plan.width :]).strip():
                raise ValueError(
                    f"{len(cells)} cells where {plan.width} were expected. Quote a cell that "
                    f"holds {grid.delimiter!r}, or choose columns with {option('column')}"
                )
            values: dict[str, Any] = blank.copy()
            for column, places in wanted:
                values[column.name] = _value(column, places, cells)
        except ValueError as error:
            hint = f" (if this is a header, use {option('header', True)} and {option('column')})"
            problems.append((line, f"{error}{hint * (layout.rows == 1 and not plan.header)}"))
            if len(problems) == MOST_PROBLEMS:
                break
        else:
            yield Row(line, values)
    layout.refuse(problems)
    if not layout.rows:
        _empty(layout.name)


def _value(column: Column, places: list[int], cells: list[str]) -> Any:
    if column.join and len(places) > 1:
        parts = [cells[at].strip() if at < len(cells) else "" for at in places]
        value = parse_cell(column, column.join(parts))
        empty = value is None
    elif not column.many:
        value = parse_cell(column, cells[places[0]]) if places[0] < len(cells) else None
        empty = value is None
    else:
        value = ()
        for at in places:
            if at >= len(cells):
                break
            value += parse_cells(column, cells[at])
        empty = value.count(None) == len(value)
    if empty and column.required and not column.blank:
        raise ValueError(f"the {column.name} is empty")
    return value


def parse_cells(column: Column, cell: str) -> tuple[Any, ...]:
    """For a column of many values."""
    if not (column.packed and nested.is_packed(cell := cell.strip())):
        return (parse_cell(column, cell),)
    try:
        texts = nested.texts(cell, column)
    except ValueError as error:
        raise ValueError(f"the {column.name} {cell[:60]!r} {error}") from None
    return tuple(parse_cell(column, text) for text in texts)


def parse_cell(column: Column, cell: str) -> Any:
    if not (cell := cell.strip()):
        return None
    if not cell.isprintable():
        if UNSTORABLE.search(cell):
            raise ValueError(f"the {column.name} holds a NUL or half of a character")
        cell = COLOUR_CODE.sub("", cell).strip("\ufeff\u200b ")
    if cell in SHEET_ERRORS:
        raise ValueError(f"the {column.name} is the spreadsheet error {cell}")
    cell = unicodedata.normalize("NFC", cell)
    try:
        return column.parse(cell) if column.parse and cell else cell or None
    except ValueError as error:
        raise ValueError(f"the {column.name} {cell[:60]!r} {error}") from None


def some(names: Sequence[str], most: int = 4, total: int = 0) -> str:
    more = (total or len(names)) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")
