"""Each method against another library's, or against simulation."""

import krippendorff
import numpy as np
import pytest
from scipy import stats

from annotations.lib.errors import Refused
from annotations.lib.statistics import agreement, differences, power, resampling, shares
from annotations.lib.statistics.report import Estimate, PValue
from annotations.lib.statistics.resampling import Measure


@pytest.fixture
def random():
    return np.random.default_rng(1)


def seen(values):
    """None marks an item that this condition lacks."""
    return Measure(
        np.array([v or 0 for v in values]), np.array([v is not None for v in values]) * 1
    )


def average(values, seed):
    return resampling.mean(Measure(values, np.ones(len(values))), seed)


def test_the_interval_is_scipys_bootstrap_of_whole_items(random):
    count = random.integers(1, 4, 150)
    total = count * random.integers(1, 6, 150)
    ours = resampling.mean(Measure(total, count), seed=0)
    theirs = stats.bootstrap(
        (total, count),
        lambda t, c, axis: t.sum(axis) / c.sum(axis),
        paired=True,
        method="percentile",
        rng=random,
    ).confidence_interval
    assert ours.value == total.sum() / count.sum()
    assert (ours.low, ours.high) == pytest.approx(theirs, abs=0.015)


def test_the_interval_follows_the_seed_and_not_the_order(random):
    values = random.normal(size=40)
    first = average(values, seed=3)
    assert average(random.permutation(values), seed=3) == first
    assert average(values, seed=4).low != first.low


def test_one_item_has_no_interval_and_none_has_no_value():
    assert average(np.array([4]), seed=0) == Estimate(4)
    assert average(np.array([]), seed=0) == Estimate()


@pytest.mark.parametrize("paired", [True, False])
def test_the_permutation_test_is_scipys_exact_one(paired):
    a, b = [5, 4, 4, 3, 5, 2, 4, 3], [3, 4, 2, 3, 4, 3, 1, 2]
    exact = stats.permutation_test(
        (a, b),
        lambda x, y, axis: x.mean(axis) - y.mean(axis),
        permutation_type="samples" if paired else "independent",
        n_resamples=np.inf,
    ).pvalue
    absent = [] if paired else [None] * 8
    ours = resampling.permutation_test(seen(a + absent), seen(absent + b), seed=0)
    assert ours == pytest.approx(exact, abs=0.012)


def test_pairing_finds_a_small_steady_difference(random):
    b = random.integers(1, 5, 60).tolist()
    a = [score + (n % 6 == 0) for n, score in enumerate(b)]
    apart = [None] * 60
    assert resampling.permutation_test(seen(a), seen(b), 0) < 0.01
    assert resampling.difference(seen(a), seen(b), 0).low > 0
    assert resampling.permutation_test(seen(a + apart), seen(apart + b), 0) > 0.3
    assert resampling.difference(seen(a + apart), seen(apart + b), 0).low < 0


def test_partly_paired_conditions_that_are_alike_seldom_differ(random, monkeypatch):
    monkeypatch.setattr(resampling, "RESAMPLES", 400)

    def p_value():
        scene = random.normal(size=40)
        a, b = ((scene + random.normal(size=40)).tolist() for _ in "ab")
        return resampling.permutation_test(seen(a[:35] + [None] * 5), seen([None] * 15 + b[15:]), 0)

    assert 0.02 < np.mean([p_value() < 0.05 for _ in range(400)]) < 0.08


def test_holm():
    found = differences.holm([PValue(p) for p in (0.04, 0.01, 0.03, 0.6)])
    assert found == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
def test_alpha_is_the_krippendorff_packages(random, level):
    leanings = random.dirichlet([0.4, 0.8, 0.01, 0.5, 0.3], 80)
    counts = random.multinomial(random.integers(1, 6, 80), leanings)
    expected = krippendorff.alpha(value_counts=counts, level_of_measurement=level)
    found = agreement.alpha(counts, level=level, seed=0)
    assert found.value == pytest.approx(expected)
    assert found.low < expected < found.high
    halves = agreement.alpha(counts[:40], counts[40:], level=level, seed=0)
    assert halves.value == pytest.approx(expected)


@pytest.mark.parametrize("counts", [[[1, 0], [0, 1]], [[3, 0], [2, 0]]])
def test_alpha_needs_pairs_of_ratings_that_vary(counts):
    assert agreement.alpha(np.array(counts), level="nominal", seed=0) == Estimate()


def test_spearman_is_scipys(random):
    a = random.integers(0, 4, 90)
    b = np.clip(a + random.integers(-3, 4, 90) / 2, 0, 3)
    rho, p = agreement.spearman(a, b, seed=0)
    assert (rho.value, p) == pytest.approx(tuple(stats.spearmanr(a, b)))
    resampled = [stats.spearmanr(a[i], b[i])[0] for i in random.integers(0, 90, (600, 90))]
    assert (rho.low, rho.high) == pytest.approx(np.percentile(resampled, [2.5, 97.5]), abs=0.03)
    assert agreement.spearman(a, np.ones(90), seed=0) == (Estimate(), None)


def test_the_planned_number_of_items_finds_the_gain_four_times_in_five(random):
    items = power.items_for_gain(10, decided=40)
    studies = random.multinomial(items, [0.25, 0.15, 0.6], 20_000)
    p_values = 2 * stats.binom.sf(studies[:, 0] - 1, studies[:, :2].sum(axis=1), 0.5)
    assert (p_values < 0.05).mean() == pytest.approx(0.8, abs=0.01)
    assert power.sign_test_power(items - 1, 10, 40) < 80


def test_the_paired_t_test_needs_34_pairs_for_half_a_deviation():
    assert power.items_for_mean(0.5, spread=1) == 34


@pytest.mark.parametrize(("gain", "decided"), [(0, 40), (50, 40), (5, 120), (float("nan"), 40)])
def test_an_impossible_gain_is_refused(gain, decided):
    with pytest.raises(Refused, match="cannot be shown"):
        power.items_for_gain(gain, decided)


def test_three_items_in_the_same_order_are_no_significant_correlation():
    rho, p = agreement.spearman(np.array([0, 1, 3]), np.array([1, 2, 3]), seed=0)
    assert (rho.value, p) == pytest.approx((1, 2 / 6))


@pytest.mark.parametrize("yes", [0, 1, 17, 40])
def test_a_share_has_scipys_wilson_interval(yes):
    found = shares.share(shares.of(np.arange(40) < yes))
    expected = stats.binomtest(yes, 40).proportion_ci(method="wilson")
    assert (found.low / 100, found.high / 100) == pytest.approx(expected)


def test_raters_who_always_agree_count_as_one():
    yes = np.arange(40) < 17
    alone, three = shares.share(shares.of(yes)), shares.share(Measure(300 * yes, np.full(40, 3)))
    assert (three.low, three.high) == pytest.approx((alone.low, alone.high))


@pytest.mark.parametrize(
    ("both_first_second_neither", "expected"),
    [
        ((20, 12, 2, 16), (5.62, 32.92)),
        ((0, 29, 1, 0), (66.66, 98.82)),
        ((54, 0, 0, 0), (-6.64, 6.64)),
    ],
)
def test_a_difference_of_shares_has_newcombes_published_interval(
    both_first_second_neither, expected
):
    a, b = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], both_first_second_neither, axis=0).T
    found = shares.difference(shares.of(a), shares.of(b))
    assert (found.low, found.high) == pytest.approx(expected, abs=0.01)


def test_a_clean_sweep_gains_no_more_surely_than_its_share_allows():
    wins, losses = shares.of(np.ones(4)), shares.of(np.zeros(4))
    assert shares.difference(wins, losses).low == pytest.approx(2 * shares.share(wins).low - 100)
