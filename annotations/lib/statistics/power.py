"""The sign test, and how many items a study needs before it can show a given gain."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from scipy import stats

from annotations.lib.errors import Refused
from annotations.lib.statistics.report import LEVEL, PValue

POWER = 80
MOST_ITEMS = 10_000_000


def sign_test(wins: int, losses: int) -> PValue:
    """Exact and two-sided. On the items where two yes/no verdicts differ, it is McNemar's test."""
    return PValue(stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1)


def sign_test_power(items: int, gain: float, decided: float) -> float:
    """The chance, in percent, that the sign test finds a true gain, in its true direction.

    `gain` is wins less losses and `decided` is wins plus losses, both in percent of the items.
    """
    untied = stats.binom(items, decided / 100)
    sizes = np.arange(untied.ppf(1e-7), untied.ppf(1 - 1e-7) + 1)
    too_few_wins = stats.binom.isf(LEVEL / 2, sizes, 0.5)
    found = stats.binom.sf(too_few_wins, sizes, (1 + abs(gain) / decided) / 2)
    return float(100 * untied.pmf(sizes) @ found)


def items_for_gain(gain: float, decided: float, power: float = POWER) -> int | None:
    """Items for the sign test to find this gain, or None if that is over MOST_ITEMS."""
    if not 0 < abs(gain) <= decided <= 100:
        raise Refused(
            f"A gain of {gain:g} points cannot be shown with {100 - decided:g}% ties. Give ties "
            "from 0 to 100, and a gain above 0 and at most the share of items that are not ties."
        )
    return _fewest(lambda items: sign_test_power(items, gain, decided), power)


def items_for_mean(gain: float, spread: float, power: float = POWER) -> int | None:
    """Pivots, each rated in both conditions, to find this gain in the mean. By the paired t-test.

    `spread` is the standard deviation, over pivots, of the difference between the conditions.
    """
    if not (0 < abs(gain) < np.inf and 0 < spread < np.inf):
        raise Refused("Give a gain and a spread above 0.")

    def chance(items: int) -> float:
        critical = stats.t.isf(LEVEL / 2, items - 1)
        return 100 * stats.nct.sf(critical, items - 1, abs(gain) / spread * np.sqrt(items))

    return _fewest(chance, power)


def _fewest(chance: Callable[[int], float], power: float) -> int | None:
    if not 50 <= power <= 99.9:
        raise Refused(f"A power of {power:g} is out of range. Give a percentage from 50 to 99.9.")
    enough = 2
    while chance(enough) < power:
        if enough == MOST_ITEMS:
            return None
        enough = min(2 * enough, MOST_ITEMS)
    return bisect_left(range(enough), power, lo=max(2, enough // 2), key=chance)
