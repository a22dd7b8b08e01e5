"""Grades of single captions: Accept, and the correlation of PLuGS Table 8 (6.6)."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np

from annotations.lib.judgements import GRADES, GRADING, Judgement
from annotations.lib.statistics import differences, phrases, ranking
from annotations.lib.statistics.agreement import alpha, spearman
from annotations.lib.statistics.report import (
    SEED,
    Cell,
    Intervals,
    Report,
    Shares,
    Table,
    signature,
)
from annotations.lib.statistics.resampling import Measure, mean
from annotations.lib.statistics.shares import share
from annotations.lib.statistics.tally import accepted, ratings_needed, tally

COLUMNS = {
    "n": "Items",
    "accept": "Accept (%)",
    "mean": "Mean grade",
    "mean_median": "Mean median",
    "alpha": "Alpha",
}


def medians(counts: np.ndarray) -> np.ndarray:
    """Each item's median grade; halfway between the middle two where there are two."""
    below, half = counts.cumsum(axis=1), counts.sum(axis=1, keepdims=True) / 2
    return ((below < half).sum(axis=1) + (below <= half).sum(axis=1)) / 2


def report(
    name: str,
    kind: str,
    judgements: Iterable[Judgement],
    *,
    seed: int = SEED,
    min_ratings: int | None = None,
) -> Report:
    counted = tally(GRADING, judgements)
    counts = counted.counts["grade"]
    needed = ratings_needed(counted.items, counts, min_ratings)
    enough, thresholds = counts.sum(axis=1) >= needed, np.unique(needed).tolist()
    passed = accepted(counts)
    accepts = counted.items.measure(100 * passed, enough)
    grades = counted.items.measure(medians(counts), enough)
    means = counted.items.measure(counts @ np.array(list(GRADES)), counts.sum(axis=1) * enough)
    conditions: dict[str, dict[str, Any]] = {}
    for condition, members in counted.items.conditions.items():
        kept = counts[members & enough]
        conditions[condition] = {
            "n": len(kept),
            "accept": share(accepts[condition]),
            "mean": mean(means[condition], seed),
            "mean_median": mean(grades[condition], seed),
            "counts": dict(zip(GRADES.values(), kept.sum(axis=0).tolist(), strict=True)),
            "alpha": alpha(kept, level="ordinal", seed=seed),
        }
    # Pooled by scene, since the same pivot graded in two conditions is not two independent items.
    pooled = Measure(*np.array(list(accepts.values())).sum(axis=0))
    left_out = int((~enough).sum())
    figures: dict[str, Any] = {
        "n": int(enough.sum()),
        "accept": share(pooled),
        "alpha": alpha(counts[enough], level="ordinal", seed=seed),
        "conditions": conditions,
        "min_ratings": thresholds,
        "left_out": left_out,
        **counted.size,
    }
    rows = [[n, *(c[key] for key in COLUMNS)] for n, c in conditions.items()]
    chosen = {n: list(c["counts"].values()) for n, c in conditions.items()}
    result = Report(
        name,
        kind,
        figures,
        signature(
            seed,
            kind=kind,
            vote="majority",
            min_ratings=thresholds,
            test="permutation+holm",
            shares="wilson",
        ),
        findings=[f"Most raters accept {figures['accept']} percent of all the captions."],
        tables=[Table("Grades", ["Condition", *COLUMNS.values()], rows)],
        charts=[
            Intervals("accept", "Accept (%)", {n: c["accept"] for n, c in conditions.items()}),
            Shares("grades", "Single grades (%)", list(GRADES.values()), chosen),
        ],
        notes=[
            phrases.size(**counted.size),
            "A caption is accepted when more than half of its raters grade it Acceptable or "
            "better; a tie is not accepted. Grades run from 0 (Bad) to 3 (Excellent). The mean "
            "grade counts single grades. Medians fall halfway between the middle two of an even "
            "number of grades.",
            phrases.too_few(thresholds, left_out),
            phrases.intervals(min(each["n"] for each in conditions.values()), shares=True),
        ],
    )
    _add_means(result, differences.between(means, seed))
    differences.add(result, "Accept", differences.between(accepts, seed, 1, percent=True))
    _add_correlations(result, grades, seed)
    result.findings.append(phrases.agreement(figures["alpha"], "ordinal"))
    return result


def _add_means(result: Report, gaps: list[differences.Difference]) -> None:
    """Two systems can both be accepted everywhere, and one still be much better."""
    result.figures["mean_differences"] = [each.figures for each in gaps]
    if not gaps:
        return
    result.findings[:0] = differences.findings("mean grade", gaps)
    result.tables.append(differences.table("mean grade", gaps))
    means = {name: each["mean"] for name, each in result.figures["conditions"].items()}
    ranking.add(result, "Mean grade", means, differences.leads(gaps))


def _add_correlations(result: Report, grades: dict[str, Measure], seed: int) -> None:
    found = result.figures["correlations"] = []
    rows: list[list[Cell]] = []
    pairs = list(combinations(grades, 2))
    if len(grades) > differences.FEW:
        pairs = pairs[: len(grades) - 1]
        result.notes.append("Correlations are given only with the first condition by name.")
    for a, b in pairs:
        first, second = differences.shared_means(grades[a], grades[b])
        rho, p = spearman(first, second, seed)
        found.append({"a": a, "b": b, "n": len(first), "spearman": rho, "p_value": p})
        rows.append([f"{a} and {b}", len(first), rho, "n/a" if p is None else p])
        if p is not None and len(grades) <= 3:
            result.findings.append(
                f"The median grades of {a} and {b} have a Spearman correlation of {rho} over "
                f"{len(first):,} shared pivots ({p.stated})."
            )
    if rows:
        columns = ["Conditions", "Paired items", "Spearman", "p"]
        result.tables.append(Table("Correlation of median grades", columns, rows))
        result.notes.append(
            "A correlation needs three pivots graded in both conditions, and grades that vary. "
            "Tied medians share their mean rank."
        )
