"""How many of a corpus's pairs are good, judging by a rated sample.

A rating round rates pairs made at random, not the best-matching ones that are exported. So a
logistic curve from score to "rated good" is fitted to the sample and averaged over the corpus.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

RESAMPLES = 1000
NEWTON_STEPS = 12
# Keeps the curve finite when a small sample happens to split perfectly.
PENALTY = 0.1
QUANTILES = 200


class Share(NamedTuple):
    value: float
    low: float  # of a 95% interval
    high: float


def good_shares(
    rated: Sequence[tuple[float, float]], corpora: Sequence[Sequence[float]], seed: int
) -> list[Share]:
    """Estimate for each corpus, given as its scores, from (score, share of ratings that are good).

    The interval is a Bayesian bootstrap over rated pairs. It leaves out the risk that the true
    curve is not logistic.
    """
    scores, good = np.array(rated).T
    centre, spread = scores.mean(), scores.std() or 1
    # One imagined pair, half good, keeps the interval open when every rating agrees.
    x, good = np.append((scores - centre) / spread, [0, 0]), np.append(good, [0, 1])
    prior = np.append(np.ones(len(scores)), [0.5, 0.5])
    weights = np.vstack([prior, np.random.default_rng(seed).gamma(prior, size=(RESAMPLES, len(x)))])
    design = np.column_stack([np.ones_like(x), x])
    curves = np.zeros((len(weights), 2))
    for _ in range(NEWTON_STEPS):
        chance = expit(curves @ design.T)
        gradient = (weights * (good - chance)) @ design - PENALTY * curves
        curvature = np.einsum("rn,ni,nj->rij", weights * chance * (1 - chance), design, design)
        curves += np.linalg.solve(curvature + PENALTY * np.eye(2), gradient[..., None])[..., 0]
    shares = []
    for corpus in corpora:
        points = (np.quantile(corpus, (np.arange(QUANTILES) + 0.5) / QUANTILES) - centre) / spread
        means = expit(curves[:, :1] + curves[:, 1:] * points).mean(axis=1)
        shares.append(Share(float(means[0]), *np.quantile(means[1:], [0.025, 0.975]).tolist()))
    return shares
