"""Comparisons in a file, whose systems may change sides from row to row."""

from collections.abc import Sequence
from typing import Any

from annotations.lib.advice import option
from annotations.lib.errors import Refused

MIRRORED = [("grade_a", "grade_b"), ("caption_a", "caption_b"), ("system_a", "system_b")]
MOST_SYSTEMS = 50


class Sides:
    """Turns each row so that A is the system that was given, or else met, before B."""

    def __init__(self, given: Sequence[str]) -> None:
        self.given = list(given)
        self.met: dict[str, None] = {}
        self.shuffled = self.winners_named = False
        self.unnamed: int | None = None  # the first line that names no system

    def turn(self, line: int, cells: dict[str, Any]) -> None:
        """Raise ValueError if the row makes no sense."""
        if (cells["grade_a"] is None) != (cells["grade_b"] is None):
            raise ValueError("only one of the two captions has a grade")
        a, b, winner = cells["system_a"], cells["system_b"], cells["preference"]
        if isinstance(winner, str):
            if winner not in (a, b):
                raise ValueError(f"the preference {winner[:60]!r} is not A, B, same, {a} or {b}")
            cells["preference"], self.winners_named = -2 if winner == a else 2, True
        if not (a or b):
            self.unnamed = self.unnamed or line
            return
        a, b = cells["system_a"], cells["system_b"] = a or "A", b or "B"
        if a == b:
            raise ValueError(f"{a} is on both sides")
        self.met |= dict.fromkeys([a, b])
        if len(self.met) > MOST_SYSTEMS:
            raise Refused(f"A file holds at most {MOST_SYSTEMS} systems. Check their columns.")
        order = self.given if {a, b} == set(self.given) else list(self.met)
        if order.index(a) > order.index(b):
            self.shuffled = True
            cells["preference"] *= -1
            for one, other in MIRRORED:
                cells[one], cells[other] = cells[other], cells[one]

    def systems(self, name: str) -> list[str]:
        """Once all rows are read. Given names also rename two systems that keep their sides."""
        met = list(self.met)
        if self.unnamed and (self.shuffled or len(met) > 2):
            raise Refused(f"Row {self.unnamed} of {name} does not say which systems it compares.")
        if self.winners_named and {"a", "b"} & {system.lower() for system in met}:
            raise Refused(
                f"In {name}, A and B could be sides or systems. Give the side that won, or "
                "rename the systems."
            )
        if self.given and set(self.given) != set(met) and (self.shuffled or len(met) > 2):
            raise Refused(
                f"{name} names its own systems: {', '.join(met)}. Leave out {option('systems')}.",
                field="systems",
            )
        return self.given or met
