"""The pairing figures of benchmarks/quality.py."""

import csv
import gzip
import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from tabulate import tabulate

from annotations.lib.pairing import Group, choice, estimate, words
from annotations.lib.text import clean

Scorer = Callable[[Sequence[Group]], list[np.ndarray]]
# (pivot, Hindi sentence) -> {English sentence: rating}
Labels = dict[tuple[str, str], dict[str, int]]
GOOD = 4
KEEPS = (1, 0.75, 0.5, 0.25)
HEADERS = ("pairing", *(f"keep {keep}" for keep in KEEPS), "Spearman")


def rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def show(title: str, table: list[list[object]], headers: Sequence[str]) -> None:
    print(f"\n{title}\n{tabulate(table, headers, 'github', disable_numparse=True)}", flush=True)


class Captions:
    """hindi-captions/, with the labels that settings were chosen on and those kept for testing."""

    def __init__(self, data: Path) -> None:
        folder = data / "hindi-captions"
        lines = [(pivot, clean(text, "hi")) for pivot, text in rows(folder / "hi.tsv")]
        self.hindi: dict[str, list[str]] = defaultdict(list)
        self.english: dict[str, list[str]] = defaultdict(list)
        for pivot, text in lines:
            self.hindi[pivot].append(text)
        for pivot, text in rows(folder / "en.tsv"):
            self.english[pivot].append(clean(text, "en"))
        self.test: Labels = defaultdict(dict)
        for pivot, hindi, english, rating in rows(folder / "model-labelled-pairs.tsv")[1:]:
            self.test[pivot, clean(hindi, "hi")][clean(english, "en")] = int(rating)
        self.development: Labels = {}
        for line, ratings in rows(Path(__file__).with_name("quality_labels.tsv"))[2:]:
            pivot, text = lines[int(line) - 1]
            self.development[pivot, text] = dict(
                zip(self.english[pivot], map(int, ratings), strict=True)
            )

    def rated(
        self, scorer: Scorer, labels: Labels, hindi: dict[str, list[str]]
    ) -> dict[tuple[str, str], np.ndarray]:
        """Score a collection; return a (score, rating) row for each labelled pair in it."""
        matrices = scorer([(texts, self.english[pivot]) for pivot, texts in hindi.items()])
        return {
            (pivot, text): np.array(
                [(s, rated[e]) for s, e in zip(row, self.english[pivot], strict=True) if e in rated]
            )
            for (pivot, texts), matrix in zip(hindi.items(), matrices, strict=True)
            for text, row in zip(texts, matrix, strict=True)
            if (rated := labels.get((pivot, text)))
        }

    def one_each(self, labelled: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
        """One Hindi sentence an image, as the paper collects."""
        first = {pivot: texts[:1] for pivot, texts in self.hindi.items()}
        return first | {pivot: [text] for pivot, text in labelled}


def chosen(pairs: Sequence[np.ndarray]) -> np.ndarray:
    return np.array([each[each[:, 0].argmax()] for each in pairs])


def good(picked: np.ndarray, keep: float = 1) -> float:
    return 100 * float(np.mean(picked[choice.best(picked[:, 0].tolist(), keep), 1] >= GOOD))


def figures(pairs: Sequence[np.ndarray]) -> list[str]:
    shares = [f"{good(chosen(pairs), keep):.1f}" for keep in KEEPS]
    return [*shares, f"{spearmanr(np.vstack(pairs)).statistic:.3f}"]


def pairing(captions: Captions, scorers: dict[str, Scorer]) -> None:
    for name, labels in ("test", captions.test), ("development", captions.development):
        ratings = [np.array(list(rated.values())) for rated in labels.values()]
        chance = 100 * np.mean([np.mean(each >= GOOD) for each in ratings])
        table: list[list[object]] = [["random", f"{chance:.1f}"]]
        runs = [(method, scorer, captions.hindi) for method, scorer in scorers.items()]
        if name == "test":
            runs.insert(
                1,
                (
                    "words, one Hindi sentence an image",
                    words.score,
                    captions.one_each(list(labels)),
                ),
            )
        for method, scorer, hindi in runs:
            table.append([method, *figures(list(captions.rated(scorer, labels, hindi).values()))])
        perfect = chosen([np.column_stack([each, each]) for each in ratings])
        table.append(["best possible", *(f"{good(perfect, keep):.1f}" for keep in KEEPS)])
        show(
            f"Pairs rated 4 or 5, % ({name} labels, model-labelled, {len(labels)} Hindi sentences)",
            table,
            HEADERS,
        )


def human_scores(data: Path, scorers: dict[str, Scorer]) -> None:
    table: list[list[object]] = [[method] for method in scorers]
    for language in "hi", "ta":
        scored = rows(data / "ratings" / f"dev.en{language}.df.short.tsv")[1:]
        groups = [([clean(row[2], language)], [clean(row[1], "en")]) for row in scored]
        for line, scorer in zip(table, scorers.values(), strict=True):
            scores = [matrix.item() for matrix in scorer(groups)]
            line.append(f"{spearmanr(scores, [float(row[6]) for row in scored]).statistic:.3f}")
    show("Spearman with people's scores of 1,000 machine translations", table, ["", "hi", "ta"])


def multi30k(data: Path, language: str) -> list[str]:
    with gzip.open(data / "multi30k" / f"train.{language}.gz", "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def speed(data: Path) -> None:
    german, english = multi30k(data, "de"), multi30k(data, "en")
    table: list[list[object]] = []
    for size in 2_500, 25_000:
        groups = [([german[n]], english[n : n + 3]) for n in range(size)]
        start = time.process_time()
        words.score(groups)
        table.append([size, f"{time.process_time() - start:.1f}"])
    show("words on Multi30k, one sentence against three", table, ["pivots", "CPU seconds"])


def recollection(captions: Captions, scorers: dict[str, Scorer]) -> None:
    """Two of each development image's Hindi sentences: one is bought first, one held back."""
    both = defaultdict(list)
    for pivot, text in captions.development:
        both[pivot].append(text)
    fractions = (0, 0.25, 0.5, 0.75, 1)
    table: list[list[object]] = []
    for method, scorer in scorers.items():
        results = defaultdict(list)
        for seed in range(10):
            rng = random.Random(seed)
            order = {pivot: rng.sample(texts, 2) for pivot, texts in both.items()}
            bought = captions.one_each([(pivot, texts[0]) for pivot, texts in order.items()])
            first = captions.rated(scorer, captions.development, bought)
            worst = sorted(order, key=lambda pivot: first[pivot, order[pivot][0]][:, 0].max())
            for way, queue in ("worst", worst), ("random", rng.sample(worst, len(worst))):
                for fraction in fractions:
                    again = {p: order[p] for p in queue[: choice.count(len(queue), fraction)]}
                    pairs = defaultdict(list)
                    scored = captions.rated(scorer, captions.development, bought | again)
                    for (pivot, _), each in scored.items():
                        pairs[pivot].append(each)
                    picked = chosen([np.vstack(each) for each in pairs.values()])
                    results[way, fraction].append(good(picked))
        for way in "worst", "random":
            shares = [(np.mean(results[way, f]), 1 + f) for f in fractions]
            table.append(
                [f"{method}, {way} pivots", *(f"{s:.1f} ({100 * n / s:.2f})" for s, n in shares)]
            )
    show(
        f"Recollecting: % of {len(both)} pivots whose one best pair is good (sentences bought for "
        "each good pair); development labels, 10 orders",
        table,
        ["asked again", *(f"{fraction:.0%}" for fraction in fractions)],
    )


def estimates(captions: Captions, scorers: dict[str, Scorer]) -> None:
    """Rate 100 random pairs, as a round does, and compare the estimate with all the labels."""
    table: list[list[object]] = []
    sets = {"development": captions.development, "test": captions.test}
    for (name, labels), (method, scorer) in product(sets.items(), scorers.items()):
        pairs = list(captions.rated(scorer, labels, captions.hindi).values())
        picked = chosen(pairs)
        options = [
            [
                (estimate.Standing(score, each[:, 0].mean()), rating >= GOOD)
                for score, rating in each
            ]
            for each in pairs
        ]
        best = [max(standing for standing, _ in each) for each in options]
        kept = [[best[n] for n in choice.best(picked[:, 0].tolist(), keep)] for keep in KEEPS]
        rounds = []
        for seed in range(100):
            rng = random.Random(seed)
            sample = [rng.choice(each) for each in rng.sample(options, 100)]
            rounds.append(estimate.good_shares(sample, kept, seed))
        for keep, found in zip(KEEPS, 100 * np.array(rounds).swapaxes(0, 1), strict=True):
            truth, (value, low, high) = good(picked, keep), found.T
            covered = np.mean((low <= truth) & (truth <= high))
            shares = [f"{x:.1f}" for x in (truth, value.mean(), (high - low).mean() / 2)]
            table.append([name, method, keep, *shares, f"{covered:.0%}"])
    show(
        "Estimating the good share from 100 rated random pairs (100 rounds)",
        table,
        ["labels", "pairing", "keep", "labelled %", "estimated %", "±", "interval holds it"],
    )
