"""The same sentence again: the worker's own, another worker's, or the instructions'."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from annotations.lib.segments import segments
from annotations.lib.signals import Flag, quote

NEAR = 0.8  # shared words over all words
STOCK_USES = 5
# People hit on the same short sentence all the time, so only long ones count as copies.
LONG_LETTERS = 30
VERY_LONG_LETTERS = 45
MOST_WORDS = 30
EXAMPLE_LETTERS = 20

Bag = frozenset[str]


@lru_cache(maxsize=4096)
def bag(text: str) -> Bag:
    """A sentence's words, whatever their order, case and punctuation, and any numbering."""
    return frozenset(word for word in segments(text) if not word.isdecimal())


def _near(a: Bag, b: Bag) -> bool:
    shared = len(a & b)
    return shared > 0 and shared >= NEAR * (len(a) + len(b) - shared)


def _letters(words: Bag) -> int:
    return sum(map(len, words))


def own(texts: Sequence[str], earlier: Sequence[str]) -> Iterator[Flag]:
    """Flag a task made mostly of sentences in their third use, or one stock sentence overused."""
    before = [bag(text) for text in earlier]
    worn = []
    for position, text in enumerate(texts):
        words, on_page = bag(text), texts[:position].count(text)
        if (uses := before.count(words) + on_page + 1) >= STOCK_USES:
            yield Flag("repeated", f"{quote(text)} was given {uses} times in recent tasks.")
            return
        if on_page + sum(_near(words, other) for other in before) >= 2:
            worn.append(text)
    if 2 * len(worn) > len(texts):
        yield Flag(
            "repeated",
            f"{len(worn)} of {len(texts)} sentences had each been given twice or more before, "
            f"such as {quote(worn[0])}.",
        )


def examples(texts: Sequence[str], shown: Iterable[str]) -> Iterator[Flag]:
    """One short example may be a coincidence; a long one, or two, are not."""
    bags = [bag(example) for example in shown]
    copies = [text for text in texts if any(_near(bag(text), other) for other in bags)]
    if len(copies) > 1 or (copies and _letters(bag(copies[0])) >= EXAMPLE_LETTERS):
        yield Flag("example", f"{quote(copies[0])} is in the instructions.")


@dataclass(frozen=True)
class Fingerprints:
    """Numbers that two tasks share when one copies the other, to look up in an index."""

    texts: Sequence[str]
    sentences: list[set[int]]
    page: list[int]  # the whole set of sentences, for its first use and its second

    @classmethod
    def of(cls, texts: Sequence[str], scope: str) -> "Fingerprints":
        def digest(parts: Iterable[str]) -> int:
            data = " ".join([scope, *parts]).encode()
            return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)

        ordered = [sorted(bag(text))[:MOST_WORDS] for text in texts]
        sentences = []
        for words in ordered:
            letters = sum(map(len, words))
            variants = [words] if letters >= LONG_LETTERS else []
            if letters >= VERY_LONG_LETTERS:
                # Two sentences that differ by one word have one of these in common.
                variants += [words[:n] + words[n + 1 :] for n in range(len(words))]
            sentences.append(set(map(digest, variants)))
        page = sorted(" ".join(words) + "." for words in ordered)
        return cls(texts, sentences, [digest([use, *page]) for use in "12"])

    def all(self) -> set[int]:
        return set(self.page).union(*self.sentences)

    def new(self, seen: Mapping[int, int]) -> list[int]:
        """Return those to store, in order, so that two writers never wait on each other."""
        page = [key for key in self.page if key not in seen][:1]
        return sorted(set(page).union(*self.sentences) - seen.keys())

    def flags(self, seen: Mapping[int, int]) -> Iterator[Flag]:
        """`seen` gives, for the fingerprints already stored, the assignment that had them."""
        copies = [
            (text, min(seen[key] for key in keys if key in seen))
            for text, keys in zip(self.texts, self.sentences, strict=True)
            if not keys.isdisjoint(seen)
        ]
        if 2 * len(copies) > len(self.texts):
            text, source = copies[0]
            yield Flag(
                "copied",
                f"{len(copies)} of {len(self.texts)} sentences were submitted before, such as "
                f"{quote(text)} in assignment {source}.",
            )
        elif len(self.texts) > 2 and all(key in seen for key in self.page):
            first, second = (seen[key] for key in self.page)
            yield Flag("copied", f"Assignments {first} and {second} have these same sentences.")
