import numpy as np
import pytest
from scipy.special import expit

from annotations.lib.pairing.estimate import Standing, good_shares


def alone(scores):
    """Sentences that have one possible partner each."""
    return [Standing(score, score) for score in scores]


def test_recovers_the_share_among_better_pairs_than_were_rated():
    rng = np.random.default_rng(0)
    scores = rng.uniform(0, 1, 400)
    rated = list(zip(alone(scores), rng.random(400) < expit(8 * (scores - 0.6)), strict=True))
    corpus = np.linspace(0.6, 1, 5000)
    [share] = good_shares(rated, [alone(corpus)], seed=1)
    assert share.low < expit(8 * (corpus - 0.6)).mean() < share.high < share.low + 0.2
    assert good_shares(rated, [alone(corpus)], seed=1) == [share]


def test_a_score_won_by_luck_among_partners_does_not_raise_the_estimate():
    rng = np.random.default_rng(0)
    quality = rng.normal(0.5, 0.1, 2000)
    scores = quality[:, None] + rng.normal(0, 0.1, (2000, 5))
    good = rng.random(2000) < expit(20 * (quality - 0.5))
    rated = [(Standing(row[0], row.mean()), each) for row, each in zip(scores, good, strict=True)]
    [share] = good_shares(rated, [[Standing(row.max(), row.mean()) for row in scores]], seed=0)
    assert share.low < good.mean() < share.high < share.low + 0.12


def test_a_small_corpus_is_less_certain_than_a_large_one():
    rated = [(standing, n % 2) for n, standing in enumerate(alone(np.linspace(0, 1, 1000)))]
    small, large = good_shares(rated, [alone([0.5] * 20), alone([0.5] * 20_000)], seed=0)
    assert small.high - small.low > 0.35 > 0.1 > large.high - large.low


@pytest.mark.parametrize("scores", [np.linspace(0, 1, 20), np.full(20, 0.5)])
def test_unanimous_ratings_still_leave_doubt(scores):
    [share] = good_shares([(each, 1) for each in alone(scores)], [alone(scores)], seed=0)
    assert 0.7 < share.low < 0.95 < share.value < 1
