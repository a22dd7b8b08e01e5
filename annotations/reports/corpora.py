"""A collection's sentence pairs, as a stream."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.models import Collection, Sentence
from annotations.reports import pairing
from annotations.reports.scenes import Group, groups

CONDITIONS = ("gif", "image", "both")
SPLITS = ("train", "dev", "test", "all")


@dataclass(frozen=True)
class Recipe:
    """All that decides which pairs a corpus has."""

    languages: tuple[str, str]
    pivot: str = "both"
    split: str = "train"
    seed: int = 0
    include_held: bool = False


class Row(NamedTuple):
    id: int  # of the sentence that made the pair
    pivot: str
    condition: str
    split: str
    first: str
    second: str
    score: float | None
    first_id: int
    second_id: int
    scene_id: int | None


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


class Pairs:
    """Iterate for the rows; `summary` then says what became of the sentences."""

    def __init__(self, collection: Collection, recipe: Recipe) -> None:
        self.collection, self.recipe = collection, recipe
        self.tally: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Row]:
        recipe = self.recipe
        self.tally = tally = Counter()
        # The side whose every sentence should make a pair; both, if neither is the pivot language.
        counted = [language != self.collection.language for language in recipe.languages]
        translated = Sentence.objects.filter(
            pivot__collection=self.collection, language__in=recipe.languages, source__isnull=False
        ).exists()
        for group in groups(self.collection, recipe.languages, include_held=recipe.include_held):
            if recipe.pivot not in ("both", group.condition):
                continue
            sentences = len(group.first) * counted[0] + len(group.second) * counted[1]
            if not group.split or recipe.split not in ("all", group.split):
                tally["other split" if group.split else "unselected"] += sentences
                continue
            matches = list(pairing.translations(group.first, group.second)) if translated else []
            # Once there are translations, a test set holds nothing else (the GIF paper, 3.3).
            if group.split == "train" or not translated:
                matches += self.described(group, counted)
            tally["pairs"] += len(matches)
            tally["no partner"] += sentences - len(matches) * sum(counted)
            for first, second, score in matches:
                yield Row(
                    first.id if counted[0] else second.id,
                    *(group.key, group.condition, group.split),
                    *(first.text, second.text, score),
                    *(first.id, second.id, group.scene_id),
                )

    def described(self, group: Group, counted: list[bool]) -> Iterator[pairing.Match]:
        first, second = (
            [t for t in side if not t.source_id] for side in (group.first, group.second)
        )
        seed = self.recipe.seed
        if all(counted):
            return pairing.one_to_one(seed, group, first, second)
        if counted[0]:
            return pairing.with_descriptions(seed, group, first, second)
        flipped = pairing.with_descriptions(seed, group, second, first)
        return ((description, text, score) for text, description, score in flipped)

    def summary(self) -> str:
        tally = self.tally
        lines = [f"{tally['pairs']:,} pairs; {tally['no partner']:,} sentences found no partner."]
        if tally["other split"]:
            lines.append(f"{tally['other split']:,} sentences are in other splits (--split all).")
        if tally["unselected"]:
            lines.append(f"{tally['unselected']:,} sentences are on pivots that are not selected.")
        if not self.recipe.include_held:
            held = Sentence.objects.filter(
                answer__assignment__campaign__collection=self.collection,
                answer__assignment__state="held",
                language__in=self.recipe.languages,
                current=True,
            ).count()
            if held:
                lines.append(f"{held:,} sentences are held for review (--include-held).")
        return "\n".join(lines)
