import random

import numpy as np
import pytest

from annotations.lib.pairing import words

ENGLISH = "dog cat horse girl man bird runs jumps sleeps eats sings swims".split()  # noqa: SIM905
INVENTED = "ঙাপু মিলো তেকা ফুনি রোসা বাদে কিচু লমো নেহা যুপি গাথো শিবু".split()  # noqa: SIM905
HAN = "狗猫马女男鸟跑跳睡吃唱游"


def scenes(lexicon, joiner=" ", size=150):
    """Each sentence's translation is its pivot's second description; the others are near misses."""
    rng = random.Random(0)
    for _ in range(size):
        (who, other), (verb, instead) = rng.sample(range(6), 2), rng.sample(range(6, 12), 2)
        offered = [(other, verb), (who, verb), (who, instead)]
        yield (
            [lexicon[verb] + joiner + lexicon[who]],
            [f"a {ENGLISH[a]} {ENGLISH[b]}" for a, b in offered],
        )


@pytest.mark.parametrize(("lexicon", "joiner"), [(INVENTED, " "), (HAN, "")])
def test_learns_a_language_it_has_never_seen(lexicon, joiner):
    scores = words.score(list(scenes(lexicon, joiner)))
    assert np.mean([matrix.argmax() == 1 for matrix in scores]) > 0.95


def test_a_colour_is_not_taken_for_a_translation_of_its_noun():
    """Only dogs are brown, and the collected sentences never say so."""
    groups = [
        (left, [text.replace("dog", "brown dog") for text in right[:2]] + right[1:2])
        for left, right in scenes(INVENTED)
    ]
    scores = words.score(groups)
    dogs = [row for (_, right), [row] in zip(groups, scores, strict=True) if "brown" in right[1]]
    assert len(dogs) > 10
    assert all(row.argmax() == 2 for row in dogs)


def test_a_borrowed_word_seen_once_finds_its_source():
    rare = ["গিটার মিলো"], ["a cat violin", "a cat guitar", "a cat banjo"]
    assert words.score([*scenes(INVENTED), rare])[-1].argmax() == 1


def test_blocks_keep_every_group_in_its_place(monkeypatch):
    monkeypatch.setattr(words, "BLOCK", 2000)
    groups = [
        (left * (1 + n % 3), right) for n, (left, right) in enumerate(scenes(INVENTED, size=300))
    ]
    scores = words.score(groups)
    assert [matrix.shape for matrix in scores] == [(len(a), len(b)) for a, b in groups]
    assert np.mean([matrix[0].argmax() == 1 for matrix in scores]) > 0.9


@pytest.mark.parametrize(
    "groups", [[], [(["a"], ["b"])], [(["…"], ["!", "a dog"])], [(["x " * 5000], ["ा"])]]
)
def test_scores_stay_between_0_and_1_on_odd_input(groups):
    scores = words.score(groups)
    assert len(scores) == len(groups)
    assert all(((matrix > 0) & (matrix < 1)).all() for matrix in scores)
