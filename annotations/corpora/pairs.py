"""A collection's sentence pairs, as a stream."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import and_
from typing import NamedTuple

from django.db.models import Count, Q

from annotations.corpora import pairing, scoring
from annotations.corpora.recipes import Recipe
from annotations.corpora.scenes import Group, Text, groups
from annotations.lib.advice import give, operation, run
from annotations.lib.pairing import choice
from annotations.lib.statistics import phrases
from annotations.models import Collection, Sentence
from annotations.reports.content import sandbox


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
    method: str
    writers: tuple[str | None, ...] = ()  # pseudonyms of the two sides, if they were asked for


class Pairs:
    """Iterate for the rows; `summary` then says what became of the sentences."""

    def __init__(self, collection: Collection, recipe: Recipe) -> None:
        self.collection, self.recipe = collection, recipe
        self.tally: Counter[str] = Counter()
        self.notes: list[str] = []  # about the recordings that a release adds
        # The side whose every sentence should make a pair; both, if neither is the pivot language.
        self.counted = [language != collection.language for language in recipe.languages]
        # Scores treat the two sides differently, and hi-ta must give the pairs that ta-hi gives.
        first, second = recipe.languages
        self._flipped = first > second if all(self.counted) else not self.counted[0]

    def __iter__(self) -> Iterator[Row]:
        self.tally = Counter()
        if self.recipe.pairing == "random":
            return self._rows(self._read())
        rows = list(self._rows(self._everything))
        # Translations have no score, and always stay.
        scores = {n: row.score for n, row in enumerate(rows) if row.score is not None}
        places = list(scores)
        cut = set(places) - {places[n] for n in choice.best([*scores.values()], self.recipe.keep)}
        self.tally.update(cut=len(cut), pairs=-len(cut))
        return (row for n, row in enumerate(rows) if n not in cut)

    @cached_property
    def scored(self) -> dict[int, scoring.Scored]:
        """By pivot. Both conditions are scored whichever is asked for, so scores do not vary."""
        recipe, scored = self.recipe, dict[int, scoring.Scored]()
        parts: dict[str, dict[int, tuple[list[Text], list[Text]]]] = defaultdict(dict)
        for group in self._everything:
            wanted = group.split and recipe.split in ("all", group.split)
            if wanted and all(both := self._sides(group)):
                parts[group.split * recipe.splits_apart][group.pivot_id] = both
        for sides in parts.values():
            scored.update(zip(sides, scoring.score(recipe.pairing, [*sides.values()]), strict=True))
        return scored

    @cached_property
    def _everything(self) -> list[Group]:
        return list(self._read())

    @cached_property
    def _sandbox(self) -> sandbox.Work:
        return sandbox.work(self.collection, self.recipe.languages, self.recipe.last_sentence)

    def _read(self) -> Iterator[Group]:
        recipe = self.recipe
        return groups(
            self.collection,
            recipe.languages,
            self._sandbox.kept,
            include_held=recipe.include_held,
            last_sentence=recipe.last_sentence,
            frame_study=recipe.frame_study,
        )

    def _rows(self, found: Iterable[Group]) -> Iterator[Row]:
        recipe, tally, counted = self.recipe, self.tally, self.counted
        translated = self._has_test_sets()
        for group in found:
            if recipe.pivot not in ("both", group.condition):
                continue
            sentences = len(group.first) * counted[0] + len(group.second) * counted[1]
            if not group.split or recipe.split not in ("all", group.split):
                tally["other split" if group.split else "unselected"] += sentences
                continue
            matches = self._written(group)
            # Once there are translations, a test set holds nothing else (the GIF paper, 3.3).
            described = self._described(group) if group.split == "train" or not translated else []
            if matches:
                described = [m for m in described if not self._is_replaced(m, matches)]
            tally["no partner"] += max(sentences - len(matches + described) * sum(counted), 0)
            if recipe.rewrites == "sure":
                sure = [m for m in matches if pairing.is_sure(m)]
                tally["not sure"] += len(matches + described) - len(sure)
                matches, described = sure, []
            if group.frame and not all(counted) and not (group.first and group.second):
                tally["bare frames"] += sentences
                tally[f"bare {group.frame}"] += sentences
            if recipe.best_only:
                rivals = [m for m in matches if self._replaces(group, m)]
                matches, rivals = [m for m in matches if m not in rivals], rivals + described
                described = sorted(rivals, key=pairing.worth, reverse=True)[:1]
                tally["cut"] += len(rivals) - len(described)
            tally["pairs"] += len(matches) + len(described)
            for first, second, score in matches + described:
                tally[method := pairing.method(first, second)] += 1
                yield Row(
                    first.id if counted[0] else second.id,
                    group.key, group.condition, group.split,
                    first.text, second.text, score,
                    first.id, second.id, group.scene_id, method,
                )  # fmt: skip

    def _has_test_sets(self) -> bool:
        """Translations of collected training sentences, and rewrites, make none."""
        splits = ("dev", "test")
        held_out = Q(pivot__split__in=splits) | Q(pivot__parent__split__in=splits)
        translations = Sentence.objects.filter(
            Q(source__language=self.collection.language)
            | held_out & Q(source__language__in=self.recipe.languages),
            pivot__collection=self.collection,
            language__in=self.recipe.languages,
            source__isnull=False,
            certainty="",
        )
        if self.recipe.last_sentence is not None:
            translations = translations.filter(pk__lte=self.recipe.last_sentence)
        return translations.filter(self._sandbox.kept).exists()

    def _written(self, group: Group) -> list[pairing.Match]:
        """The pairs in which one sentence was written from the other."""
        if not any(text.source_id for text in group.first + group.second):
            return []
        matches = list(pairing.translations(group.first, group.second))
        if group.split != "train":
            return matches
        if self.recipe.rewrites == "none":
            return [match for match in matches if not self._replaces(group, match)]
        return matches + list(pairing.rewrites(group.first, group.second))

    def _replaces(self, group: Group, match: pairing.Match) -> bool:
        """Whether it was written from a collected training sentence."""
        first, second, _ = match
        written_from = (second.source_id == first.id, first.source_id == second.id)
        return group.split == "train" and any(map(and_, self.counted, written_from))

    def _is_replaced(self, described: pairing.Match, matches: list[pairing.Match]) -> bool:
        sources = {text.source_id for first, second, _ in matches for text in (first, second)}
        sides = zip(self.counted, (described[0], described[1]), strict=True)
        return any(counted and text.id in sources for counted, text in sides)

    def _sides(self, group: Group) -> tuple[list[Text], list[Text]]:
        """The sentences that want a partner, and their possible partners."""
        first, second = (
            [t for t in side if not t.source_id] for side in (group.first, group.second)
        )
        sentences, others = (second, first) if self._flipped else (first, second)
        return sentences, others if all(self.counted) else pairing.descriptions(group, others)

    def _described(self, group: Group) -> list[pairing.Match]:
        both = all(self.counted)
        if self.recipe.pairing == "random":
            draw = pairing.one_to_one if both else pairing.with_descriptions
            matches = list(draw(self.recipe.seed, group, *self._sides(group)))
        else:
            scored = self.scored.get(group.pivot_id)
            matches = pairing.best(scored, one_to_one=both) if scored else []
        return [(b, a, score) for a, b, score in matches] if self._flipped else matches

    def summary(self) -> str:
        tally = self.tally
        alone = phrases.count(tally["no partner"], "sentence")
        lines = [f"{phrases.count(tally['pairs'], 'pair')}; {alone} found no partner."]
        if tally["bare frames"]:
            language = self.collection.language
            remedy = run("publish_hits", lang=language, pivot="image")
            if not tally["bare middle"]:
                remedy = run("publish_hits", lang=language, position="first")
            lines.append(
                f"{tally['bare frames']:,} of them are on frames, which never borrow their GIF's "
                f"descriptions. {remedy}."
            )
        if tally[pairing.REWRITTEN]:
            lines.append(f"{tally[pairing.REWRITTEN]:,} of the pairs are rewritten.")
        if tally["not sure"]:
            lines.append(
                f"{phrases.are(tally['not sure'], 'pair', past=True)} left out: no sure rewrite."
            )
        if tally["cut"]:
            lines.append(f"{phrases.are(tally['cut'], 'lower-scoring pair', past=True)} left out.")
        if caution := scoring.caution(self.recipe.pairing, self.recipe.languages):
            lines.append(caution)
        lines += pairing.elsewhere(tally)
        if not self.recipe.include_held:
            lines += self._held()
        return "\n".join(lines + self._sandbox.notes + self.notes)

    def _held(self) -> list[str]:
        held = Sentence.objects.filter(
            answer__assignment__campaign__collection=self.collection,
            answer__assignment__state="held",
            language__in=self.recipe.languages,
            current=True,
        ).values_list("answer__assignment__campaign__name")
        return [
            f"{phrases.are(count, 'sentence')} held for review. See why with "
            f"{operation('review_work', campaign, state='held')}. {give('include_held', True)} to "
            "keep them."
            for campaign, count in sorted(held.annotate(Count("pk")))
        ]
