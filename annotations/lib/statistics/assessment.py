"""Direct assessment: scores from 0 to 100, standardised for each rater (Graham et al. 2013)."""

from array import array
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats

from annotations.lib.errors import Refused
from annotations.lib.judgements import Judgement
from annotations.lib.statistics import differences, phrases, ranking
from annotations.lib.statistics.differences import Difference
from annotations.lib.statistics.report import (
    SEED,
    Cell,
    Estimate,
    Intervals,
    PValue,
    Report,
    Table,
    signature,
)
from annotations.lib.statistics.resampling import Measure, means_and_differences
from annotations.lib.statistics.tally import Items

COLUMNS = {"items": "Items", "n": "Scores", "mean": "Mean score"}


def standardised(scores: np.ndarray, rater: np.ndarray) -> np.ndarray:
    """Each score less its rater's mean, over their standard deviation; NaN if they have none."""
    given = np.bincount(rater)
    gaps = scores - (np.bincount(rater, scores) / given)[rater]
    spread = np.sqrt(np.bincount(rater, gaps**2) / np.maximum(given - 1, 1))
    return gaps / np.where(spread > 1e-9, spread, np.nan)[rater]


def report(name: str, kind: str, judgements: Iterable[Judgement], *, seed: int = SEED) -> Report:
    numbers: dict[tuple[str, str, str], int] = {}
    people: dict[str, int] = {}
    columns = array("d")
    for row in judgements:
        number = numbers.setdefault((row.condition, row.scene or row.item, row.item), len(numbers))
        columns.extend([number, people.setdefault(row.worker, len(people)), row.score or 0])
    table = np.asarray(columns).reshape(-1, 3)
    item, rater, raw = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]
    items, z = Items.of(key[:2] for key in numbers), standardised(raw, rater)
    kept = ~np.isnan(z)
    if not kept.any():
        raise Refused(f"No rater in {name} gave two different scores, so none can be standardised.")
    given = np.bincount(item, kept)

    def by_system(scores: np.ndarray) -> dict[str, Measure]:
        means = np.bincount(item, np.where(kept, scores, 0)) / np.maximum(given, 1)
        found = items.measure(np.round(means, 12), given > 0)
        return {system: each for system, each in found.items() if each.seen.any()}

    standard = by_system(z)
    z_means, gaps = means_and_differences(standard, seed, digits=3)
    raw_means, _ = means_and_differences(by_system(raw), seed, digits=1)
    conditions: dict[str, dict[str, Any]] = {
        system: {
            "items": int(measure.seen.sum()),
            "n": int(given[items.conditions[system]].sum()),
            "mean": raw_means[system],
            "z": z_means[system],
        }
        for system, measure in standard.items()
    }
    size = {"judgements": len(raw), "items": len(numbers), "raters": len(people)}
    left_out = int((~kept).sum())
    result = Report(
        name,
        kind,
        {"conditions": conditions, "differences": [], "left_out": left_out, **size},
        signature(seed, kind=kind, z="rater", unit="item", test="wilcoxon+holm"),
        charts=[Intervals("means", "Mean score, 0 to 100", raw_means)],
        notes=[
            phrases.size(**size),
            "A z-score is a score less its rater's mean, over that rater's standard deviation. "
            "Scores are averaged for each item first, and then over the items. Left out because "
            f"their rater never gave two different scores: {phrases.count(left_out, 'score')}.",
            phrases.intervals(min(each["items"] for each in conditions.values())),
        ],
    )
    more = {head: {n: c[key] for n, c in conditions.items()} for key, head in COLUMNS.items()}
    if len(conditions) > 1:
        _add_ranking(result, standard, z_means, gaps, more)
        _warn_of_narrow_raters(result, items, item, rater)
    else:
        [(only, figures)] = conditions.items()
        rows: list[list[Cell]] = [[only, *(figures[key] for key in COLUMNS)]]
        result.tables.append(Table("Scores", ["System", *COLUMNS.values()], rows))
        result.findings.append(f"The mean score is {figures['mean']} out of 100.")
    return result


def wilcoxon(higher: Measure, lower: Measure) -> PValue:
    """Signed ranks if both were scored on the same pivots, else rank sums.

    The two-sided p, or 1 if the ranks favour the system with the lower mean.
    """
    a, b = (each.total[each.seen > 0] / each.seen[each.seen > 0] for each in (higher, lower))
    if ((higher.seen > 0) != (lower.seen > 0)).any():
        p = stats.mannwhitneyu(a, b, alternative="greater").pvalue
    elif (gaps := np.round(a - b, 9)).any():
        p = stats.wilcoxon(gaps[gaps != 0], alternative="greater").pvalue
    else:
        p = 1
    return PValue(min(1, 2 * p))


def _add_ranking(
    result: Report,
    measures: dict[str, Measure],
    means: dict[str, Estimate],
    gaps: dict[tuple[str, str], Estimate],
    more: dict[str, Any],
) -> None:
    tested = []
    for (higher, lower), gap in gaps.items():
        a, b = measures[higher], measures[lower]
        paired, p = int(np.count_nonzero(a.seen * b.seen)), wilcoxon(a, b)
        tested.append(Difference(higher, lower, paired, None, None, gap, p, p))
    adjusted = differences.holm([each.p_value for each in tested])
    tested = [replace(each, p_adjusted=p) for each, p in zip(tested, adjusted, strict=True)]
    result.figures["differences"] = [each.figures for each in tested]
    result.tables.append(differences.table("mean z-score", tested))
    result.notes.append(
        "Two systems that were scored on the same pivots have Wilcoxon's signed-rank test, and "
        "others the rank-sum test. Holm's adjustment allows for testing several pairs, and "
        "decides what is called significant; the intervals are not adjusted."
    )
    ranking.add(result, "Mean z-score", means, differences.leads(tested), more)


def _warn_of_narrow_raters(
    result: Report, items: Items, item: np.ndarray, rater: np.ndarray
) -> None:
    met = sum(np.bincount(rater, members[item]) > 0 for members in items.conditions.values())
    narrow = (np.asarray(met) == 1)[rater].mean()
    if narrow > 0.1:
        result.findings.append(
            f"{narrow:.0%} of the scores are by raters who saw only one system. Standardising "
            "makes their mean 0 however good it is, so the ranking understates the differences."
        )
