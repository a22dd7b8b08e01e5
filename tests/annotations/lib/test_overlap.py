from collections import defaultdict
from itertools import permutations
from statistics import mean

import pytest

from annotations.lib.overlap import mean_overlap_f1
from tests.data import DATA, needs_data


@pytest.mark.parametrize(
    ("sentences", "score"),
    [
        ([], None),
        (["a cat"], None),
        (["A cat.", "a CAT"], 1),
        (["a a a cat", "a a dog"], 4 / 7),
        (["a cat", "a dog", "the bird"], 1 / 6),
        (["", "..."], 0),
    ],
)
def test_scores_worked_by_hand(sentences, score):
    assert mean_overlap_f1(sentences) == score


def test_the_order_of_descriptions_never_breaks_a_tie():
    sentences = ["a b c", "a b d e f g h", "a c d x y", "b c q r s t u v w x y"]
    assert len({mean_overlap_f1(order) for order in permutations(sentences)}) == 1


@needs_data
def test_tgif_figures():
    descriptions = defaultdict(list)
    for line in (DATA / "tgif/three-descriptions.tsv").read_text("utf-8").splitlines():
        pivot, sentence = line.split("\t")
        descriptions[pivot].append(sentence)
    scores = sorted(map(mean_overlap_f1, descriptions.values()), reverse=True)
    figures = [mean(scores), scores[0], scores[299], mean(scores[:300])]
    assert figures == pytest.approx([0.402639, 0.839683, 0.5, 0.580489], abs=1e-6)
