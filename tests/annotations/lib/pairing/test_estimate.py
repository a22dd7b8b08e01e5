import numpy as np
import pytest
from scipy.special import expit

from annotations.lib.pairing.estimate import good_shares


def test_recovers_the_share_among_better_pairs_than_were_rated():
    rng = np.random.default_rng(0)
    scores = rng.uniform(0, 1, 400)
    rated = list(zip(scores, rng.random(400) < expit(8 * (scores - 0.6)), strict=True))
    corpus = np.linspace(0.6, 1, 50)
    [share] = good_shares(rated, [corpus], seed=1)
    assert share.low < expit(8 * (corpus - 0.6)).mean() < share.high < share.low + 0.2
    assert good_shares(rated, [corpus], seed=1) == [share]


@pytest.mark.parametrize("scores", [np.linspace(0, 1, 20), np.full(20, 0.5)])
def test_unanimous_ratings_still_leave_doubt(scores):
    [share] = good_shares([(score, 1) for score in scores], [scores], seed=0)
    assert 0.7 < share.low < 0.95 < share.value < 1
