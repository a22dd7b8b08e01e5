"""Guards on `words` pairing. They read the development labels, so nothing is tuned to the rest."""

import pytest

from annotations.lib.pairing import words
from benchmarks import quality_pairs as pairs
from benchmarks import quality_weights as weights
from tests.data import DATA, needs_data

pytestmark = needs_data


def test_words_finds_far_more_good_pairs_than_chance():
    captions = pairs.Captions(DATA)
    rated = list(captions.rated(words.score, captions.development, captions.hindi).values())
    chance = 100 * sum((each[:, 1] >= pairs.GOOD).mean() for each in rated) / len(rated)
    assert pairs.good(pairs.chosen(rated)) > 1.75 * chance
    assert pairs.good(pairs.chosen(rated), 0.75) > 2.25 * chance


def test_the_weights_are_those_that_fit_the_clues():
    fitted = weights.fit(weights.designs(pairs.Captions(DATA)))
    assert fitted == pytest.approx(words.WEIGHTS, abs=0.02)
