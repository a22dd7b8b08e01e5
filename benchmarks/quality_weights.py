"""Fit the weights of `words` pairing. Only the development labels are read."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from annotations.lib.pairing import words
from annotations.lib.pairing.layout import Layout
from benchmarks.quality_pairs import HEADERS, Captions, figures, show

FOLDS = 5
PENALTY = 2e-4
# Choosing among one sentence's partners is the harder job, so its errors count for more.
BETWEEN_SENTENCES = 0.3


class Labelled(NamedTuple):
    evidence: list[words.Evidence]
    ratings: np.ndarray  # a row a sentence
    fold: np.ndarray  # of each sentence; an image lies in one

    def scores(self, weights: np.ndarray) -> np.ndarray:
        return words.weigh(self.evidence, weights).reshape(self.ratings.shape)


def labelled(captions: Captions, collections: list[dict[str, list[int]]]) -> Labelled:
    """Each collection names the Hindi sentences it has of each image, by their places."""
    images = list(dict.fromkeys(pivot for pivot, _ in captions.development))
    ratings, folds, seen = [], [], set()
    parts: list[list[words.Evidence]] = [[], []]
    for places in collections:
        hindi = {p: [captions.hindi[p][n] for n in each] for p, each in places.items()}
        layout = Layout([(texts, captions.english[pivot]) for pivot, texts in hindi.items()])
        number = np.full(len(layout.group_of_pair), -1)
        for pivot, pairs in zip(hindi, layout.matrices(np.arange(len(number))), strict=True):
            for text, row in zip(hindi[pivot], pairs, strict=True):
                if (rated := captions.development.get((pivot, text))) and (pivot, text) not in seen:
                    seen.add((pivot, text))
                    number[row] = len(ratings) * len(row) + np.arange(len(row))
                    ratings.append([rated[english] for english in captions.english[pivot]])
                    folds.append(images.index(pivot) % FOLDS)
        for part, (clues, pair) in zip(parts, words.gather(layout), strict=True):
            kept = number[pair] >= 0
            part.append(words.Evidence(clues[kept], number[pair][kept]))
    evidence = [words.Evidence(*map(np.concatenate, zip(*part, strict=True))) for part in parts]
    return Labelled(evidence, np.array(ratings), np.array(folds))


def designs(captions: Captions) -> list[Labelled]:
    """With every Hindi sentence of an image, and with one at a time, as the paper collects."""
    sizes = {pivot: len(texts) for pivot, texts in captions.hindi.items()}
    singly = [{p: [n % size] for p, size in sizes.items()} for n in range(max(sizes.values()))]
    together = {pivot: list(range(size)) for pivot, size in sizes.items()}
    return [labelled(captions, [together]), labelled(captions, singly)]


def fit(sets: list[Labelled], without_fold: int | None = None) -> np.ndarray:
    def errors(flat: np.ndarray) -> Iterator[np.ndarray]:
        yield np.sqrt(PENALTY) * flat
        for each in sets:
            # No pair scores 1, so 0.8 stands for a rating of 5.
            guess = 1 + 5 * each.scores(flat.reshape(words.WEIGHTS.shape))
            error = (guess - each.ratings)[each.fold != without_fold]
            error /= np.sqrt(error.size * len(sets))
            yield (error - error.mean(axis=1, keepdims=True)).ravel()
            yield np.sqrt(BETWEEN_SENTENCES) * error.ravel()

    found = least_squares(lambda flat: np.hstack(list(errors(flat))), np.zeros(words.WEIGHTS.size))
    return found.x.reshape(words.WEIGHTS.shape)


def weights(captions: Captions) -> None:
    sets = designs(captions)
    print(f"\nFitted weights of words\n{fit(sets).round(2).tolist()}")
    fitted = [fit(sets, fold) for fold in range(FOLDS)]
    table = []
    for name, each in zip(["words", "words, one Hindi sentence an image"], sets, strict=True):
        scores = np.choose(each.fold[:, None], [each.scores(found) for found in fitted])
        table.append([name, *figures(list(np.dstack([scores, each.ratings])))])
    show(f"Pairs rated 4 or 5, % (development labels, {FOLDS} folds of images)", table, HEADERS)
