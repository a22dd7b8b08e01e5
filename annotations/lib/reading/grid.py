"""What every format is reduced to: numbered rows of text cells."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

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
    head: list[Cells] = field(init=False)

    def __post_init__(self) -> None:
        self.rest = (row for row in self.rest if "".join(row[1]).strip())
        self.head = list(islice(self.rest, SAMPLE))

    def rows(self, skip: int) -> Iterator[Cells]:
        return chain(self.head[skip:], self.rest)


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
