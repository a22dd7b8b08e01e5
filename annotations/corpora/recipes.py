"""All that decides which pairs a corpus has."""

from dataclasses import dataclass
from typing import Any

from annotations.corpora import scoring
from annotations.corpora.scenes import has_choice
from annotations.lib.advice import give, option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.models import Collection

CONDITIONS = ("gif", "image", "both")
SPLITS = ("train", "dev", "test", "all")
PAIRINGS = ("random", *scoring.METHODS)


@dataclass(frozen=True)
class Recipe:
    languages: tuple[str, str]
    pivot: str = "both"
    split: str = "train"
    seed: int = 0
    include_held: bool = False
    pairing: str = "random"
    keep: float = 1.0  # the best-scoring share of the pairs
    best_only: bool = False  # one pair a pivot
    # sure: only the sure rewrites, and translations. none: each sentence keeps its first pair.
    rewrites: str = "all"
    # Each split is scored alone, so a test set is the same whatever is exported with it.
    # Recipes that version 0.2.0 stored lack this.
    splits_apart: bool = False
    frame_study: bool = False  # its sentences are in; only for recipes stored without this
    last_sentence: int | None = None  # later ones are left out, so that a release can be rebuilt

    def __post_init__(self) -> None:
        if self.pairing not in PAIRINGS:
            raise Refused(f"There is no pairing {self.pairing}. Choose {', '.join(PAIRINGS)}.")
        if not 0 < self.keep <= 1:
            raise Refused(
                f"{option('keep')} is a fraction above 0 and at most 1, such as 0.75.", field="keep"
            )
        if self.pairing == "random" and (self.keep < 1 or self.best_only):
            better = f"{give('pairing', 'words')} or labse."
            raise Refused(f"Random pairs have no score to choose by. {better}", field="pairing")


def language_pair(text: str) -> tuple[str, str]:
    """Read hi-en, Hindi-English or pt-BR-en. A colon parts tags that could be read two ways."""
    mark = ":" if ":" in text else "-"
    parts, readings = text[:200].split(mark), set()
    for cut in range(1, len(parts)):
        try:
            first, second = (resolve(mark.join(side)).tag for side in (parts[:cut], parts[cut:]))
        except Refused:
            continue
        if first != second:
            readings.add((first, second))
    if len(readings) != 1:
        raise Refused(f"{text!r} does not name two languages. Write it as hi-en, or as pt-BR:en.")
    return readings.pop()


def make_recipe(collection: Collection, pair: str, **given: Any) -> Recipe:
    """From the values of forms.corpora.Pairing."""
    languages = language_pair(pair)
    if "pairing" not in given:
        # With one possible partner each, learning would change no pair.
        scored = given.get("keep", 1) < 1 or given.get("best_only")
        given["pairing"] = "words" if scored or has_choice(collection, languages) else "random"
    return Recipe(languages, splits_apart=True, **{"seed": collection.seed, **given})
