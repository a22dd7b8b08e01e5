"""How far the descriptions of one pivot agree with each other."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations
from math import comb

from annotations.lib.text import tokens


def mean_overlap_f1(sentences: Iterable[str]) -> float | None:
    """Return the mean token-overlap F1 over all pairs, or None for under two sentences.

    The sum is exact, so equal scores tie whatever the order. Two empty sentences score 0.
    """
    bags = [_bag(sentence) for sentence in sentences]
    if len(bags) < 2:
        return None
    shared_by_size: Counter[int] = Counter()
    for a, b in combinations(bags, 2):
        shared_by_size[len(a) + len(b)] += 2 * len(a & b)
    total = sum(Fraction(shared, size) for size, shared in shared_by_size.items() if size)
    return float(total / comb(len(bags), 2))


def _bag(sentence: str) -> set[str]:
    """Mark each repeat of a token, so that set intersection counts as a multiset's does."""
    bag = set(words := tokens(sentence))
    if len(bag) < len(words):
        bag.update(f"{word} {n}" for word, count in Counter(words).items() for n in range(1, count))
    return bag
