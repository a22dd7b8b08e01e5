"""Score pairs with word translations learnt from the collection itself.

Sentences about one pivot are treated as loose translations of each other, and IBM Model 1 is
trained in both directions at once. Nothing here knows any language.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from annotations.lib.pairing import Group
from annotations.lib.progress import track
from annotations.lib.segments import segments

# Words are cut to a stem, so that inflections and misspellings pool their evidence. No length
# suits every language, so scores are averaged over a model for each (letters, marks kept).
STEMS = ((3, True), (4, True), (3, False))
ROUNDS = 5
SMOOTHING = 0.3
RIVALS = 4  # the best of several words beats chance by about this much through luck
MOST_WORDS = 60
# Word pairs learnt from at once: some thousands of pivots, which is plenty and bounds memory.
BLOCK = 2_000_000
MARKS = regex.compile(r"\p{M}")

Words = list[list[list[str]]]  # by group, then by sentence


def score(groups: Sequence[Group]) -> list[np.ndarray]:
    """Return for each group a matrix of scores from 0 to 1, a row for each left sentence."""
    blocks = list(_blocks(groups))
    return [m for b in track(blocks, "Learning words", len(blocks)) for m in _score_block(b)]


def _blocks(groups: Sequence[Group]) -> Iterator[Sequence[Group]]:
    """Cut into blocks of equal size, so that no short last block has too little to learn from."""
    sizes = np.array([_length(left) * _length(right) for left, right in groups])
    count = int(sizes.sum() // BLOCK) + 1
    ends = np.searchsorted(sizes.cumsum(), sizes.sum() * np.arange(1, count) / count)
    for start, end in zip([0, *ends], [*ends, len(groups)], strict=True):
        if end > start:
            yield groups[start:end]


def _length(texts: Sequence[str]) -> int:
    return sum(min(len(segments(text)), MOST_WORDS) for text in texts)


def _score_block(groups: Sequence[Group]) -> list[np.ndarray]:
    left, right = (
        [[segments(text)[:MOST_WORDS] or [""] for text in group[side]] for group in groups]
        for side in (0, 1)
    )
    shapes = np.array([(len(a), len(b)) for a, b in groups])
    sizes = shapes.prod(axis=1)
    group, place = _spread(sizes)
    firsts = shapes.cumsum(axis=0) - shapes
    rows, columns = np.divmod(place, shapes[group, 1])
    scores = np.mean(
        [
            _score_pairs(
                _Side.of(left, firsts[group, 0] + rows, *stem),
                _Side.of(right, firsts[group, 1] + columns, *stem),
                group,
                # A pivot with many descriptions is still one scene, and one piece of evidence.
                weight=1 / shapes.max(axis=1)[group],
            )
            for stem in STEMS
        ],
        axis=0,
    )
    parts = np.split(scores, sizes.cumsum()[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def _spread(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these sizes laid end to end, return each element's run and place in it."""
    run = np.repeat(np.arange(len(sizes)), sizes)
    return run, np.arange(len(run)) - (sizes.cumsum() - sizes)[run]


@dataclass
class _Side:
    """One language's half of every pair. A slot is one word of one pair."""

    length: np.ndarray  # of each pair's sentence
    pair: np.ndarray  # of each slot, as are the rest
    word: np.ndarray
    chance: np.ndarray  # the word's share of all words
    rarity: np.ndarray

    @classmethod
    def of(cls, words: Words, sentence: np.ndarray, letters: int, marks: bool) -> "_Side":
        sentences = [each for group in words for each in group]
        stems: dict[str, int] = {}
        number = {
            word: stems.setdefault((word if marks else MARKS.sub("", word))[:letters], len(stems))
            for word in dict.fromkeys(word for each in sentences for word in each)
        }
        bags = [sorted({number[word] for word in each}) for each in sentences]
        flat = np.array([stem for bag in bags for stem in bag])
        lengths = np.array([len(bag) for bag in bags])
        pair, place = _spread(lengths[sentence])
        word = flat[(lengths.cumsum() - lengths)[sentence][pair] + place]
        uses = np.bincount(flat)[word]
        return cls(lengths[sentence], pair, word, uses / len(flat), np.log((len(bags) + 1) / uses))

    def mean(self, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """Average the slots of each pair."""
        if weights is None:
            return np.bincount(self.pair, values) / self.length
        return np.bincount(self.pair, values * weights) / np.bincount(self.pair, weights)


def _score_pairs(a: _Side, b: _Side, group: np.ndarray, weight: np.ndarray) -> np.ndarray:
    # A link joins a slot of `a` to a slot of `b` in the same pair.
    pair, place = _spread(a.length * b.length)
    row, column = np.divmod(place, b.length[pair])
    slot_a = (a.length.cumsum() - a.length)[pair] + row
    slot_b = (b.length.cumsum() - b.length)[pair] + column
    word_a, word_b = a.word[slot_a], b.word[slot_b]
    chance_a, chance_b = a.chance[slot_a], b.chance[slot_b]
    both = _numbered(word_a, word_b)
    weight, group = weight[pair], group[pair]

    def translations(joint: np.ndarray, of_a: np.ndarray, of_b: np.ndarray) -> list[np.ndarray]:
        return [
            (joint + SMOOTHING * chance_a) / (of_b + SMOOTHING),
            (joint + SMOOTHING * chance_b) / (of_a + SMOOTHING),
        ]

    to_a, to_b = chance_a, chance_b
    for _ in range(ROUNDS):
        # A link counts as far as both directions agree on it; `chance` stands for the empty word.
        share_a = to_a / (np.bincount(slot_a, to_a) + a.chance)[slot_a]
        share_b = to_b / (np.bincount(slot_b, to_b) + b.chance)[slot_b]
        count = np.sqrt(share_a * share_b) * weight
        totals = [np.bincount(key, count)[key] for key in (both, word_a, word_b)]
        to_a, to_b = translations(*totals)

    # Any two rare words of one pivot look like translations, so its own counts are held back.
    own = [np.bincount(k, count)[k] for k in (_numbered(group, w) for w in (both, word_a, word_b))]

    def without_own(share: float) -> list[np.ndarray]:
        return translations(
            *(np.maximum(total - share * part, 0) for total, part in zip(totals, own, strict=True))
        )

    # How fully each sentence's words, the rare ones above all, find a match in the other.
    to_a, to_b = without_own(0.5)
    likeness = (to_a * to_b) ** 0.25
    found_a = a.mean(_best(slot_a, likeness), np.sqrt(a.rarity))
    found_b = b.mean(_best(slot_b, likeness), np.sqrt(b.rarity))
    coverage = 2 * found_a * found_b / (found_a + found_b)

    # How much likelier than chance each sentence makes the other, by other pivots' evidence alone.
    to_a, to_b = without_own(1)
    lift_a = _best(slot_a, to_a) / (RIVALS * a.chance)
    lift_b = _best(slot_b, to_b) / (RIVALS * b.chance)
    lift = np.exp((a.mean(np.log((1 + lift_a) / 2)) + b.mean(np.log((1 + lift_b) / 2))) / 2)

    # "A child is playing" matches word for word and still leaves out most of any description.
    information = np.bincount(a.pair, a.rarity)
    substance = information / (information + information.mean())

    # A length prior: translations say about as much as each other, for their languages.
    ratio = information / np.bincount(b.pair, b.rarity)
    balance = np.minimum(ratio, typical := np.median(ratio)) / np.maximum(ratio, typical)
    return (6 * coverage + 6 * lift / (1 + lift) + 4 * substance + balance / 2) / 16.5


def _numbered(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Give each distinct combination a small number."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]


def _best(slot: np.ndarray, values: np.ndarray) -> np.ndarray:
    best = np.zeros(slot.max() + 1)
    np.maximum.at(best, slot, values)
    return best
