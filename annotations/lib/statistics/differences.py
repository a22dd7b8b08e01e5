"""Differences between conditions: each with its interval, its test and what it means."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from annotations.lib.statistics import phrases, resampling, shares
from annotations.lib.statistics.report import Cell, Estimate, Intervals, PValue, Report, Table
from annotations.lib.statistics.resampling import Measure

# Past this many conditions, shuffling each pair is slow, and the smallest p that it can give comes
# close to what Holm's adjustment asks for.
FEW = 10
MAY_BE_CHANCE = " One that is not could be chance, which does not make the two equal."
APPROXIMATED = f"With over {FEW} conditions, the permutation test has its normal approximation."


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
    if many := len(means) > FEW:
        seen = {name: measures[name] for name in means}
        at_once = {} if percent else resampling.means_and_differences(seen, seed, digits)[1]
    for pair in combinations(means, 2):
        higher, lower = sorted(pair, key=lambda name: -means[name])
        a, b = measures[higher], measures[lower]
        gaps = np.sort(np.subtract(*shared_means(a, b)))
        spread = float(gaps.std(ddof=1)) if len(gaps) > 1 else None
        ties = float(100 * (gaps == 0).mean()) if len(gaps) else None
        if percent:
            estimate = shares.difference(a, b, digits)
        else:
            estimate = at_once[higher, lower] if many else resampling.difference(a, b, seed, digits)
        p = resampling.approximate_test(a, b) if many else resampling.permutation_test(a, b, seed)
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
    report.findings += findings(what, differences)
    report.notes.append(
        "Differences are tested by a two-sided permutation test, paired for the items whose pivot "
        "is in both conditions. Holm's adjustment allows for testing several pairs, and decides "
        "what is called significant; the intervals are not adjusted."
    )
    if len(report.figures["conditions"]) > FEW:
        report.notes.append(APPROXIMATED)
    else:
        chart = Intervals("differences", f"Differences in {what}", rows, mark_zero=True)
        report.charts.append(chart)


def findings(what: str, differences: list[Difference]) -> list[str]:
    if len(differences) <= 3:
        return [_finding(what, each, len(differences) > 1) for each in differences]
    behind = {each.lower for each in differences}
    of_best = [each for each in differences if each.higher not in behind]
    closest = min(of_best, key=lambda each: each.difference.value or 0)
    return [
        _finding(what, closest, adjusted=True),
        f"{len(leads(differences))} of the {len(differences)} differences in {what} are "
        "statistically significant." + MAY_BE_CHANCE * (len(leads(differences)) < len(differences)),
    ]


def _finding(what: str, found: Difference, adjusted: bool) -> str:
    if not found.difference.value:
        return f"{found.higher} and {found.lower} are level in {what}."
    lead = f"{found.higher} is ahead of {found.lower} in {what} by {found.difference}"
    return f"{lead}. {phrases.verdict(found.p_adjusted, adjusted)}"
