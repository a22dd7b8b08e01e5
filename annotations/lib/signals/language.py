"""Which language a text is in, by py3langid's model of about 140 languages."""

import math
import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from annotations.lib.languages import resolve
from annotations.lib.text import tokens

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

LATIN = "la"
NO_LANGUAGE = "zxx"
# A language that the model lacks looks like any of its neighbours, so only these count against it.
SURELY_WRONG = {"en", LATIN, NO_LANGUAGE}
# Written so alike that the model cannot be trusted to part them.
KIN = [
    {"ar", "ary", "arz"},
    {"bs", "hr", "sr"},
    {"en", "pcm"},
    {"gcf", "gcr", "ht"},
    {"id", "ms"},
    {"nn", "no"},
    {"nso", "st"},
    {"wuu", "yue", "zh"},
    {"xh", "zu"},
]
MODEL_CODES = {"fil": "tl", "gn": "gug", "ki": "kik", "kok": "gom", "nb": "no"}
_loading = threading.Lock()


@dataclass(frozen=True)
class Rival:
    code: str
    # Its lead in log likelihood over the root of the length, which suits short and long texts.
    margin: float


def model() -> "LanguageIdentifier":
    """Return the model. The first call takes about half a second."""
    with _loading:
        return _load()


@cache
def _load() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


@lru_cache(maxsize=256)
def labels(tag: str) -> frozenset[str]:
    """Return the model's labels that stand for the language; none if it does not know it."""
    base = tag.partition("-")[0]
    code = MODEL_CODES.get(base, base)
    # It knows Hindi, but not Hindi in Latin letters.
    if code not in model().labels or (tag != base and resolve(tag).script != resolve(base).script):
        return frozenset()
    return frozenset(next((kin for kin in KIN if code in kin), {code}))


def rival(text: str, tag: str) -> Rival | None:
    """Return the language that fits the text better than the one asked for, if any does."""
    plain = " ".join(tokens(text))
    best, score = model().classify(plain)
    own = labels(tag)
    if not plain or best in own or not (own or best in SURELY_WRONG):
        return None
    ranked = model().rank(plain)
    fair = next(s for code, s in ranked if (code in own if own else code not in SURELY_WRONG))
    return Rival(best, (score - fair) / math.sqrt(len(plain.encode())))
