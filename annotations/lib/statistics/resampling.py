"""Bootstrap intervals and permutation tests over items.

Items with the same numbers are interchangeable, so drawing n of them with replacement is one
multinomial draw over the distinct rows. That is the ordinary bootstrap, but its cost does not grow
with n and its result does not depend on the items' names or order. (scipy.stats.bootstrap copies
every item for every resample.)
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from math import erfc, sqrt
from typing import NamedTuple

import numpy as np

from annotations.lib.statistics.report import CONFIDENCE, RESAMPLES, Estimate, PValue

# Takes the distinct rows and, for each resample, how often each was drawn. Gives a figure for each.
Statistic = Callable[[np.ndarray, np.ndarray], np.ndarray]

CELLS_AT_ONCE = 2_000_000


class Measure(NamedTuple):
    """For each item, the sum of what was observed and the number of observations, maybe none."""

    total: np.ndarray
    seen: np.ndarray


def distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """np.unique(rows, axis=0) with counts, several times faster."""
    rows = rows[np.lexsort(rows.T)]
    first = np.ones(len(rows), dtype=bool)
    first[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    return rows[first].astype(float), np.diff(np.flatnonzero(first), append=len(rows))


def _batches(width: int) -> Iterator[int]:
    size = max(1, CELLS_AT_ONCE // width)
    return (min(size, RESAMPLES - done) for done in range(0, RESAMPLES, size))


def bootstrap(rows: np.ndarray, statistic: Statistic, seed: int, digits: int = 2) -> Estimate:
    """The statistic and its percentile interval, from the resamples in which it is defined."""
    if not len(rows):
        return Estimate()
    return bootstrap_each(rows, lambda *given: statistic(*given)[:, None], seed, digits)[0]


def bootstrap_each(
    rows: np.ndarray, statistic: Statistic, seed: int, digits: int = 2
) -> list[Estimate]:
    """The same for a statistic that gives a row of figures for each resample."""
    patterns, counts = distinct(rows)
    random = np.random.default_rng(seed)
    with np.errstate(divide="ignore", invalid="ignore"):
        values = statistic(patterns, counts[None].astype(float))[0]
        if len(rows) == 1 or not np.isfinite(values).any():
            return [
                Estimate(float(v), digits=digits) if np.isfinite(v) else Estimate() for v in values
            ]
        draws = (
            random.multinomial(len(rows), counts / len(rows), size).astype(float)
            for size in _batches(max(len(counts), min(rows.shape[1] ** 2, 2_500)))
        )
        resampled = np.concatenate([statistic(patterns, weights) for weights in draws])
    tail = (100 - CONFIDENCE) / 2
    ends = (np.percentile(each[np.isfinite(each)], [tail, 100 - tail]) for each in resampled.T)
    return [
        Estimate(float(value), float(low), float(high), digits)
        for value, (low, high) in zip(values, ends, strict=True)
    ]


def mean(measure: Measure, seed: int, digits: int = 2) -> Estimate:
    """The mean of single observations. An item's observations are resampled together."""

    def ratio(patterns: np.ndarray, weights: np.ndarray) -> np.ndarray:
        total, count = (weights @ patterns).T
        return total / count

    return bootstrap(np.column_stack(measure)[measure.seen > 0], ratio, seed, digits)


def _gap(sums: np.ndarray) -> np.ndarray:
    return sums[..., 0] / sums[..., 1] - sums[..., 2] / sums[..., 3]


def difference(a: Measure, b: Measure, seed: int, digits: int = 2) -> Estimate:
    """The mean of a less that of b. Where both saw an item, it is resampled for both at once."""
    rows = np.column_stack([*a, *b])[a.seen + b.seen > 0]
    return bootstrap(rows, lambda patterns, weights: _gap(weights @ patterns), seed, digits)


def means_and_differences(
    measures: dict[str, Measure], seed: int, digits: int
) -> tuple[dict[str, Estimate], dict[tuple[str, str], Estimate]]:
    """Every mean and every difference, higher less lower, from one resampling of the pivots."""
    names = sorted(measures, key=lambda n: -measures[n].total.sum() / measures[n].seen.sum())
    higher, lower = np.triu_indices(len(names), 1)

    def statistic(patterns: np.ndarray, weights: np.ndarray) -> np.ndarray:
        sums = weights @ patterns
        means = sums[:, ::2] / sums[:, 1::2]
        return np.hstack([means, means[:, higher] - means[:, lower]])

    rows = np.column_stack([column for name in names for column in measures[name]])
    found = bootstrap_each(rows[rows.any(axis=1)], statistic, seed, digits)
    gaps = zip(combinations(names, 2), found[len(names) :], strict=True)
    return dict(zip(names, found, strict=False)), dict(gaps)


def permutation_test(a: Measure, b: Measure, seed: int) -> PValue:
    """Two-sided p for the difference of means, for paired, unpaired or partly paired items.

    If the conditions were alike, a pair could as well be the other way round, and an item seen in
    only one of them could as well have been in the other.
    """
    rows = np.column_stack([*a, *b])
    in_a, in_b = a.seen > 0, b.seen > 0
    pairs, pair_counts = distinct(rows[in_a & in_b])
    singles, single_counts = distinct((rows[:, :2] + rows[:, 2:])[in_a ^ in_b])
    only_a = int((in_a & ~in_b).sum())
    sums = rows.sum(axis=0)
    observed = _gap(sums)

    random = np.random.default_rng(seed)
    above = below = 0
    for size in _batches(len(pairs) + len(singles)):
        swapped = random.binomial(pair_counts, 0.5, (size, len(pairs)))
        to_a = (pair_counts - swapped) @ pairs[:, :2] + swapped @ pairs[:, 2:]
        if len(singles):
            to_a += random.multivariate_hypergeometric(single_counts, only_a, size) @ singles
        gaps = _gap(np.column_stack([to_a, sums[:2] + sums[2:] - to_a]))
        # The margin keeps rounding from separating a gap from its equal.
        above += int((gaps >= observed - 1e-9).sum())
        below += int((gaps <= observed + 1e-9).sum())
    return PValue(min(1.0, 2 * (min(above, below) + 1) / (RESAMPLES + 1)))


def approximate_test(a: Measure, b: Measure) -> PValue:
    """The normal approximation to swapping each item's sides. Its p has no floor."""
    pooled = (a.total.sum() + b.total.sum()) / (a.seen.sum() + b.seen.sum())
    x, y = ((each.total - each.seen * pooled) / each.seen.sum() for each in (a, b))
    gaps = np.sort(x - y)  # Sorted sums do not depend on the order of the items.
    spread = np.linalg.norm(gaps)
    return PValue(erfc(abs(gaps.sum()) / spread / sqrt(2)) if spread > 1e-9 else 1.0)
