"""How far raters agree with each other, and two sets of grades with each other."""

from typing import Literal

import numpy as np

from annotations.lib.statistics.report import RESAMPLES, Estimate, PValue
from annotations.lib.statistics.resampling import bootstrap

# On few items, spearmanr's approximate p is too small: 0 for three items in the same order.
SHUFFLED_UP_TO = 50


def alpha(*counts: np.ndarray, level: Literal["nominal", "ordinal"], seed: int) -> Estimate:
    """Krippendorff's alpha, from how many raters chose each value (columns) for each item (rows).

    Several arrays are several questions about the same items. It is undefined when no item has two
    ratings, or when all ratings are the same. The `krippendorff` package, which the tests compare
    this with, cannot weight items and so would have to start afresh for each resample.
    """
    width = counts[0].shape[1]
    same = np.eye(width)

    def statistic(patterns: np.ndarray, weights: np.ndarray) -> np.ndarray:
        units = patterns.reshape(len(patterns), len(counts), width)
        pairs = units[..., None] * (units[..., None, :] - same)
        pairs /= np.maximum(units.sum(axis=-1) - 1, 1)[..., None, None]
        observed = (weights @ pairs.sum(axis=1).reshape(len(patterns), -1)).reshape(-1, *same.shape)
        totals = observed.sum(axis=-1)
        expected = totals[:, :, None] * totals[:, None] / (totals.sum(axis=1) - 1)[:, None, None]
        ranks = totals.cumsum(axis=1) - totals / 2
        distance = 1 - same if level == "nominal" else (ranks[:, :, None] - ranks[:, None]) ** 2
        return 1 - (observed * distance).sum(axis=(1, 2)) / (expected * distance).sum(axis=(1, 2))

    pairable = np.any([each.sum(axis=1) > 1 for each in counts], axis=0)
    return bootstrap(np.hstack(counts)[pairable], statistic, seed, digits=3)


def spearman(a: np.ndarray, b: np.ndarray, seed: int) -> tuple[Estimate, PValue | None]:
    """Rank correlation, ties sharing their mean rank. Undefined if either side is constant."""
    from scipy import stats

    if len(a) < 3 or np.ptp(a) == 0 or np.ptp(b) == 0:
        return Estimate(), None

    def centred_ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        levels, level = np.unique(values, return_inverse=True)
        return (weights @ np.sign(levels - values[:, None]))[:, level]

    def statistic(patterns: np.ndarray, weights: np.ndarray) -> np.ndarray:
        x, y = (centred_ranks(column, weights) for column in patterns.T)
        spread = (weights * x * x).sum(axis=1) * (weights * y * y).sum(axis=1)
        return (weights * x * y).sum(axis=1) / np.sqrt(spread)

    # Sorted, so that p does not depend on the order of the items.
    rows = np.column_stack([a, b])[np.lexsort([a, b])]
    if len(rows) > SHUFFLED_UP_TO:
        p_value = stats.spearmanr(rows).pvalue
    else:
        shuffles = stats.PermutationMethod(RESAMPLES, rng=np.random.default_rng(seed))
        p_value = stats.pearsonr(*stats.rankdata(rows.T, axis=1), method=shuffles).pvalue
    return bootstrap(rows, statistic, seed, digits=3), PValue(p_value)
