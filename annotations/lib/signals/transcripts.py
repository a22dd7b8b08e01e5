"""How alike two transcripts of one recording are."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from annotations.lib.text import tokens

# Of the characters. Spellings differ honestly, and unrelated sentences still share about a third.
LEAST_AGREEMENT = 0.6


def by_characters(one: str, other: str) -> float:
    return _matching("".join(tokens(one)), "".join(tokens(other)))


def by_words(one: str, other: str) -> float:
    return _matching(tokens(one), tokens(other))


def _matching(one: Sequence[str], other: Sequence[str]) -> float:
    """The share of both that matches in order, from 0 to 1, whichever is given first."""
    first, second = sorted([list(one), list(other)])
    return SequenceMatcher(None, first, second, autojunk=False).ratio()
