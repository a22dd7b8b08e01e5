"""What a report holds, whichever kind made it and whichever format shows it."""

from dataclasses import dataclass, field
from typing import Any

from annotations.lib.text import INVISIBLE

CONFIDENCE = 95
LEVEL = 0.05
RESAMPLES = 10_000
# The same for every report, so that exported judgements read back to the same intervals.
SEED = 0


@dataclass(frozen=True)
class Estimate:
    """A figure and its interval. None means that the data cannot say."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    digits: int = 2

    def _number(self, number: float) -> str:
        return f"{number:z.{self.digits}f}"

    @property
    def figure(self) -> str:
        return "n/a" if self.value is None else self._number(self.value)

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"[{self._number(self.low)}, {self._number(self.high)}]"

    def __str__(self) -> str:
        return f"{self.figure} {self.interval}".rstrip()


class PValue(float):
    def __str__(self) -> str:
        return "< 0.001" if self < 0.001 else f"{self:.3f}"

    @property
    def significant(self) -> bool:
        return self < LEVEL

    @property
    def stated(self) -> str:
        return f"p {self}" if self < 0.001 else f"p = {self}"


# str() of a cell is how it reads.
Cell = str | int | Estimate | PValue


def plain(cell: Cell) -> str:
    """On one line, with nothing that a terminal would obey."""
    return INVISIBLE.sub("", " ".join(str(cell).split()))


@dataclass(frozen=True)
class Table:
    """The first cell of each row names it."""

    title: str
    columns: list[str]
    rows: list[list[Cell]]
    prose: bool = False  # it holds sentences, not figures


@dataclass(frozen=True)
class Intervals:
    """A chart of figures with their intervals."""

    name: str
    title: str
    rows: dict[str, Estimate]
    mark_zero: bool = False


@dataclass(frozen=True)
class Shares:
    """A chart of how each row divides among ordered levels, from counts."""

    name: str
    title: str
    levels: list[str]
    rows: dict[str, list[int]]


@dataclass(frozen=True)
class Curves:
    """A chart of how figures change with a number, such as a training set's size."""

    name: str
    title: str
    axis: str
    rows: dict[str, dict[int, Estimate]]


Chart = Intervals | Shares | Curves


@dataclass
class Report:
    name: str
    kind: str
    # Nested as the JSON is.
    figures: dict[str, Any]
    signature: str
    # What the figures say, in plain words.
    findings: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    # How they were made.
    notes: list[str] = field(default_factory=list)


def signature(seed: int, **settings: object) -> str:
    settings |= {"ci": f"{CONFIDENCE}-percentile", "resamples": RESAMPLES, "seed": seed}
    return "|".join(
        f"{key}:{','.join(map(str, value)) if isinstance(value, list) else value}"
        for key, value in settings.items()
    )
