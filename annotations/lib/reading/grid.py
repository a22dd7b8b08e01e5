"""What every format is reduced to: numbered rows of text cells."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeVar

from annotations.lib.errors import Refused
from annotations.lib.reading import limits

T = TypeVar("T")
Cells = tuple[int, list[str]]

SAMPLE = 200  # rows looked at to find the delimiter, the header and the columns


@dataclass
class Grid:
    format: str
    rest: Iterator[Cells]
    unit: str = "line"
    delimiter: str = ""
    sheet: str = ""
    named: bool = False  # the first row is known to be the header
    notes: list[str] = field(default_factory=list)
    head: list[Cells] = field(init=False)

    def __post_init__(self) -> None:
        self.rest = (row for row in self.rest if "".join(row[1]).strip())
        self.head = sample(self.rest, lambda row: "".join(row[1]))

    def rows(self, skip: int) -> Iterator[Cells]:
        return chain(self.head[skip:], self.rest)


def sample(rows: Iterator[T], text: Callable[[T], str]) -> list[T]:
    """Take the first rows that hold text; fewer if they are huge."""
    taken, count, size = [], 0, 0
    for row in rows:
        taken.append(row)
        count, size = count + bool(text(row).strip()), size + len(text(row))
        if count == SAMPLE or size > limits.MAX_RECORD:
            break
    return taken


def narrow(where: str, cells: Sequence[Any]) -> list[Any]:
    """A row that is too wide, without the empty cells at its end."""
    rest = cells[limits.MAX_COLUMNS :]
    if len(cells) > limits.MAX_CELLS or "".join(map(cell_text, set(rest))).strip():
        raise Refused(
            f"{where}: over {limits.MAX_COLUMNS:,} columns. Delete those that you do not need."
        )
    return list(cells[: limits.MAX_COLUMNS])


def cell_text(value: Any) -> str:
    """A typed cell as a person would have typed it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def usual(counts: Iterable[int]) -> int:
    """The most common count; the larger on a tie, and 0 of none."""
    tally = Counter(counts)
    return max(tally, key=lambda count: (tally[count], count), default=0)
