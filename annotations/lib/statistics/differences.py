"""Differences between conditions: each with its interval, its test and what it means."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from annotations.lib.statistics import phrases, resampling, shares
from annotations.lib.statistics.report import Cell, Estimate, Intervals, PValue, Report, Table
from annotations.lib.statistics.resampling import Measure

# Past this many conditions, testing every pair leaves no test any power.
ALL_PAIRS_UP_TO = 10


@dataclass(frozen=True)
class Difference:
    """`higher` less `lower`."""

    higher: str
    lower: str
    paired: int
    # For planning the next study: the paired differences' standard deviation, and percent of zeros.
    spread: float | None
    ties: float | None
    difference: Estimate
    p_value: PValue
    p_adjusted: PValue

    @property
    def label(self) -> str:
        return f"{self.higher} − {self.lower}"

    @property
    def figures(self) -> dict[str, Any]:
        return vars(self) | {"significant": self.p_adjusted.significant}


def pairs_of(names: list[str]) -> list[tuple[str, str]]:
    if len(names) <= ALL_PAIRS_UP_TO:
        return list(combinations(names, 2))
    return [(names[0], other) for other in names[1:]]


def shared_means(a: Measure, b: Measure) -> tuple[np.ndarray, np.ndarray]:
    shared = (a.seen > 0) & (b.seen > 0)
    return a.total[shared] / a.seen[shared], b.total[shared] / b.seen[shared]


def holm(p_values: list[PValue]) -> list[PValue]:
    """Adjust so that the chance of any false finding among these tests stays at the level."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [PValue(min(1.0, p)) for p in adjusted]


def between(
    measures: dict[str, Measure], seed: int, digits: int = 2, *, percent: bool = False
) -> list[Difference]:
    means = {name: m.total.sum() / m.seen.sum() for name, m in measures.items() if m.seen.any()}
    found = []
    for pair in pairs_of(list(means)):
        higher, lower = sorted(pair, key=lambda name: -means[name])
        a, b = measures[higher], measures[lower]
        gaps = np.sort(np.subtract(*shared_means(a, b)))
        spread = float(gaps.std(ddof=1)) if len(gaps) > 1 else None
        ties = float(100 * (gaps == 0).mean()) if len(gaps) else None
        estimate = (
            shares.difference(a, b, digits)
            if percent
            else resampling.difference(a, b, seed, digits)
        )
        p = resampling.permutation_test(a, b, seed)
        found.append(Difference(higher, lower, len(gaps), spread, ties, estimate, p, p))
    adjusted = holm([each.p_value for each in found])
    return [replace(each, p_adjusted=p) for each, p in zip(found, adjusted, strict=True)]


def leads(differences: list[Difference]) -> set[tuple[str, str]]:
    return {(each.higher, each.lower) for each in differences if each.p_adjusted.significant}


def table(what: str, differences: list[Difference]) -> Table:
    columns = ["Conditions", "Paired items", "Difference", "p", "p (Holm)", "Significant"]
    rows: list[list[Cell]] = [
        [d.label, d.paired, d.difference, d.p_value, d.p_adjusted, phrases.yes_no(d.p_adjusted)]
        for d in differences
    ]
    return Table(f"Differences in {what}", columns, rows)


def add(report: Report, what: str, differences: list[Difference]) -> None:
    """Give a report the differences in its main figure: table, chart, findings and method."""
    report.figures["differences"] = [each.figures for each in differences]
    if not differences:
        return
    report.tables.append(table(what, differences))
    rows = {each.label: each.difference for each in differences}
    report.charts.append(Intervals("differences", f"Differences in {what}", rows, mark_zero=True))
    report.findings += findings(what, differences)
    report.notes.append(
        "Differences are tested by a two-sided permutation test, paired for the items whose pivot "
        "is in both conditions. Holm's adjustment allows for testing several pairs, and decides "
        "what is called significant; the intervals are not adjusted."
    )
    if len(report.figures["conditions"]) > ALL_PAIRS_UP_TO:
        report.notes.append(
            f"With over {ALL_PAIRS_UP_TO} conditions, each is compared only with the first by name."
        )


def findings(what: str, differences: list[Difference]) -> list[str]:
    if len(differences) <= 3:
        return [_finding(what, each, len(differences) > 1) for each in differences]
    behind = {each.lower for each in differences}
    of_best = [each for each in differences if each.higher not in behind]
    closest = min(of_best, key=lambda each: each.difference.value or 0)
    return [
        _finding(what, closest, adjusted=True),
        f"{len(leads(differences))} of the {len(differences)} differences in {what} are "
        "statistically significant. One that is not could be chance, which does not make the two "
        "equal.",
    ]


def _finding(what: str, found: Difference, adjusted: bool) -> str:
    if not found.difference.value:
        return f"{found.higher} and {found.lower} are level in {what}."
    lead = f"{found.higher} is ahead of {found.lower} in {what} by {found.difference}"
    return f"{lead}. {phrases.verdict(found.p_adjusted, adjusted)}"
