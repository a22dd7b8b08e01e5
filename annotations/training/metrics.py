"""Caption and translation metrics. `references` holds one or more for each hypothesis."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from types import SimpleNamespace
from typing import Any, NamedTuple

from annotations.lib.languages import resolve
from annotations.lib.statistics.report import Estimate
from annotations.lib.statistics.writing import tokenizer
from annotations.lib.text import tokens

References = Sequence[Sequence[str]]

RESAMPLES = 1_000  # sacreBLEU's own
ORDERS = range(1, 5)
LENGTH_SIGMA = 6


class Score(NamedTuple):
    value: float
    margin: float  # half of the 95% interval
    signature: str

    @property
    def estimate(self) -> Estimate:
        low, high = max(0.0, self.value - self.margin), min(100.0, self.value + self.margin)
        return Estimate(self.value, low, high)


def bleu_and_chrf(hypotheses: Sequence[str], references: References) -> dict[str, Score]:
    from sacrebleu.metrics import BLEU, CHRF

    streams: Any = list(zip_longest(*references))
    bleu = BLEU(tokenize=tokenizer([each[0] for each in references]), force=True)
    scores = {}
    for name, metric in {"bleu": bleu, "chrf": CHRF()}.items():
        score = metric.corpus_score(hypotheses, streams, n_bootstrap=RESAMPLES)
        signature = str(metric.get_signature())
        shown = json.loads(score.format(4, signature=signature, is_json=True))
        scores[name] = Score(score.score, shown.get("confidence_var", 0.0), signature)
    return scores


def weighted(scores: Sequence[Score], sizes: Sequence[int]) -> Score:
    """The mean by test set size. The sets are independent, so their margins add in squares."""
    shares = [(size / sum(sizes), score) for size, score in zip(sizes, scores, strict=True)]
    return Score(
        sum(share * score.value for share, score in shares),
        math.hypot(*(share * score.margin for share, score in shares)),
        scores[0].signature,
    )


def _words(hypotheses: Sequence[str], references: References) -> list[list[list[str]]]:
    """For each item, its hypothesis and then its references: lower case, no punctuation."""
    spaced = tokenizer([each[0] for each in references]) == "intl"
    return [
        [tokens(text) if spaced else list("".join(tokens(text))) for text in (one, *several)]
        for one, several in zip(hypotheses, references, strict=True)
    ]


def cider(hypotheses: Sequence[str], references: References) -> list[float]:
    """CIDEr-D of each item (Vedantam et al. 2015), with n-grams weighted by these references."""
    items = _words(hypotheses, references)

    def grams(words: list[str], n: int) -> Counter[tuple[str, ...]]:
        return Counter(zip(*(words[start:] for start in range(n)), strict=False))

    found_in: Counter[tuple[str, ...]] = Counter()
    for _, *others in items:
        found_in.update({gram for words in others for n in ORDERS for gram in grams(words, n)})

    def vector(words: list[str], n: int) -> dict[tuple[str, ...], float]:
        counts = grams(words, n).items()
        return {gram: k * math.log(len(items) / max(1, found_in[gram])) for gram, k in counts}

    def likeness(words: list[str], other: list[str], n: int) -> float:
        a, b = vector(words, n), vector(other, n)
        shared = sum(min(a[gram], b[gram]) * b[gram] for gram in a if gram in b)
        penalty = math.exp(-((len(words) - len(other)) ** 2) / (2 * LENGTH_SIGMA**2))
        return shared and penalty * shared / (math.hypot(*a.values()) * math.hypot(*b.values()))

    return [
        10 * sum(likeness(words, o, n) for o in others for n in ORDERS) / len(others) / len(ORDERS)
        for words, *others in items
    ]


def stemmer_name(language: str) -> str:
    from nltk.stem import SnowballStemmer

    name = resolve(language.partition("-")[0]).name.lower()
    return name if name in SnowballStemmer.languages else "none"


def meteor(hypotheses: Sequence[str], references: References, language: str) -> list[float]:
    """nltk's METEOR of each item, from 0 to 100, on words and stems; WordNet is a download."""
    from nltk.stem import SnowballStemmer
    from nltk.translate.meteor_score import meteor_score

    name = stemmer_name(language)
    stemmer = SimpleNamespace(stem=str if name == "none" else cache(SnowballStemmer(name).stem))
    no_synonyms = SimpleNamespace(synsets=lambda word: [])
    return [
        100 * meteor_score(others, words, stemmer=stemmer, wordnet=no_synonyms)
        for words, *others in _words(hypotheses, references)
    ]
