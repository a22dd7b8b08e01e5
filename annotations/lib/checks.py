"""Controls: how they are made and hidden, what passes them, and when one is unfair."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import regex

from annotations.lib.judgements import ACCEPTABLE
from annotations.lib.overlap import mean_overlap_f1
from annotations.lib.text import tokens

MISMATCH = {"at_most": 2}
BAD = {"grade_below": ACCEPTABLE}
A_WINS = {"prefers": "A"}

# Marks inside a word or a number belong to it.
PUNCTUATION = regex.compile(
    r"(?<=[\p{L}\p{M}\p{N}])['-](?=[\p{L}\p{N}])(*SKIP)(*F)|(?<=\d)[.,:/](?=\d)(*SKIP)(*F)"
    r"|[^\P{P}%&]|\|"
)
SPLIT_CLITIC = regex.compile(r" (?=(?:'(?:s|re|ve|ll|d|m)|n't)\b)")

# A rater vouches against a control only after passing this many others like it.
PROVEN_BY = 2
WITNESSES, WITNESS_SHARE = 3, 1 / 3
CROWD, CROWD_SHARE, CHANCE = 5, 1 / 2, 0.001


def plain(text: str) -> str:
    """The sentence without case or punctuation, which would tell where it came from."""
    text = SPLIT_CLITIC.sub("", text.lower().replace("’", "'"))
    return " ".join(PUNCTUATION.sub(" ", text).split()) or text


def passes(expected: Mapping[str, Any], value: Mapping[str, Any]) -> bool:
    if "at_least" in expected:
        return value["score"] >= expected["at_least"]
    if "at_most" in expected:
        return value["score"] <= expected["at_most"]
    if "grade_below" in expected:
        return value["grade"] < expected["grade_below"]
    # A is a real caption, and may be so wrong that it is honestly no better than nonsense.
    both_bad = max(value["grade_a"], value["grade_b"]) < ACCEPTABLE
    return value["preference"] < 0 or (value["preference"] == 0 and both_bad)


def mismatches(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each first sentence with the second of the pair least like its own, none used twice."""
    free, crossed = list(pairs), []
    for first, second in pairs:
        shared = {
            other: mean_overlap_f1([" ".join(other), f"{first} {second}"]) or 0
            for other in free
            if other[0] != first and other[1] != second
        }
        if shared:
            free.remove(other := min(shared, key=shared.__getitem__))
            crossed.append((first, other[1]))
    return crossed


def nonsense(caption: str, avoid: Iterable[str], others: Iterable[str], rng: random.Random) -> str:
    """Text as long as the caption, of words from `others` that nothing in `avoid` uses.

    It needs no knowledge of the language. Without enough such words, or without spaces between
    words, it is made of letters instead.
    """
    words = plain(caption).split()
    used = {token for text in [caption, *avoid] for token in tokens(text)}
    every = sorted({word for text in others for word in plain(text).split()})
    foreign = [word for word in every if used.isdisjoint(tokens(word))]
    if 1 < len(words) <= len(foreign):
        return " ".join(rng.sample(foreign, len(words)))
    letters = regex.findall(r"\X", "".join(words + every))
    return " ".join(
        "".join(rng.choices(letters, k=max(3, len(regex.findall(r"\X", word))))) for word in words
    )


class Attempt(NamedTuple):
    control: int
    worker: Hashable
    passed: bool


def unfair(attempts: Iterable[Attempt]) -> list[int]:
    """Among controls that expect the same answer, those that honest raters fail.

    Cheats fail all such controls alike, so a count of failures proves nothing. Either raters who
    pass the others must fail this one, or it must be failed far more often than the others are.
    """
    results: dict[int, dict[Hashable, bool]] = defaultdict(dict)
    for control, worker, passed in attempts:
        results[control].setdefault(worker, passed)
    met = Counter(worker for raters in results.values() for worker in raters)
    won = Counter(worker for raters in results.values() for worker in raters if raters[worker])
    all_met, all_failed = met.total(), met.total() - won.total()
    found = []
    for control, raters in results.items():
        proven = [
            passed
            for worker, passed in raters.items()
            if won[worker] - passed >= max(PROVEN_BY, (met[worker] - 1) * 2 / 3)
        ]
        failed = len(raters) - sum(raters.values())
        if proven.count(False) >= max(WITNESSES, len(proven) * WITNESS_SHARE):
            found.append(control)
        elif failed >= max(CROWD, len(raters) * CROWD_SHARE):
            from scipy.stats import hypergeom

            # Fisher's exact test of this control against the rest.
            if hypergeom.sf(failed - 1, all_met, all_failed, len(raters)) < CHANCE:
                found.append(control)
    return found
