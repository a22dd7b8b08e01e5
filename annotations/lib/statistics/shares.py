"""Intervals for percentages. A bootstrap would say that 40 of 40 is certainly 100%."""

from statistics import NormalDist

import numpy as np

from annotations.lib.statistics.report import CONFIDENCE, Estimate
from annotations.lib.statistics.resampling import Measure

Z = NormalDist().inv_cdf(0.5 + CONFIDENCE / 200)
TINY = 1e-18  # a variance below this is rounding


def of(yes: np.ndarray) -> Measure:
    """From one yes or no an item."""
    return Measure(100 * yes, np.ones(len(yes)))


def share(measure: Measure, digits: int = 1) -> Estimate:
    """Wilson's interval. `total` counts 100 for each yes.

    An item's observations are not independent, so they count as the number of independent ones
    that would vary as much (Kish's effective sample size).
    """
    seen = measure.seen.sum()
    if not seen:
        return Estimate()
    value = float(measure.total.sum() / seen)
    variance = np.sort(_errors(measure) ** 2).sum()
    size = min(seen, value * (100 - value) / variance) if variance > TINY else None
    low, high = wilson(value, size or int(np.count_nonzero(measure.seen)))
    return Estimate(value, low, high, digits)


def wilson(percent: float, size: float) -> tuple[float, float]:
    p, pull = percent / 100, Z * Z / size
    centre, half = p + pull / 2, Z * np.sqrt(p * (1 - p) / size + pull / size / 4)
    low, high = 100 * (centre - half) / (1 + pull), 100 * (centre + half) / (1 + pull)
    return float(low if p > 0 else 0), float(high if p < 1 else 100)


def difference(a: Measure, b: Measure, digits: int = 1) -> Estimate:
    """The share of a less that of b, with Newcombe's interval (1998, method 10 for pairs)."""
    first, second = share(a), share(b)
    if first.value is None or second.value is None:
        return Estimate()
    x, x_low, x_high, y, y_low, y_high = np.array(
        [end for each in (first, second) for end in (each.value, each.low, each.high)]
    )
    r = _correlation(a, b)

    def reach(p: float, q: float) -> float:
        return np.sqrt(max(0, p * p - 2 * r * p * q + q * q))

    low, high = x - y - reach(x - x_low, y_high - y), x - y + reach(x_high - x, y - y_low)
    return Estimate(float(x - y), float(max(low, -100)), float(min(high, 100)), digits)


def _errors(measure: Measure) -> np.ndarray:
    """What each item adds to the error of the share."""
    seen = measure.seen.sum()
    return (measure.total - measure.seen * measure.total.sum() / seen) / seen


def _correlation(a: Measure, b: Measure) -> float:
    x, y = _errors(a), _errors(b)
    # Sorted sums do not depend on the order of the items.
    covariance, scale = np.sort(x * y).sum(), np.sort(x * x).sum() * np.sort(y * y).sum()
    if scale < TINY**2:
        # If one side won every pair, its first loss would be the other's win. Newcombe takes 0
        # here, which puts two wins of two clear of a gain of 0.
        gaps = np.abs(a.total * b.seen - b.total * a.seen)
        paired = np.array_equal(a.seen > 0, b.seen > 0)
        return -1 if paired and np.array_equal(gaps, 100 * a.seen * b.seen) else 0
    if covariance > 0:  # Newcombe's correction: perfect agreement so far is no certainty
        items = np.count_nonzero(a.seen + b.seen)
        covariance = max(0, covariance - 100**2 / (2 * items**2))
    return float(covariance / np.sqrt(scale))
