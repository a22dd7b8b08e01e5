"""One language's recordings, each with its transcript and its partner in another language."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models.functions import Coalesce

from annotations.corpora import pairing
from annotations.corpora.frozen import Frozen
from annotations.corpora.pairs import Pairs, Row
from annotations.corpora.scenes import Text, groups
from annotations.lib.advice import give, option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.models import Collection, Recording, Sentence
from annotations.models.recordings import RecordingQuerySet
from annotations.reports import draws
from annotations.reports.content import sandbox

SPLITS = ("train", "dev", "test")
HELD_OUT_SHARE = 0.1  # of the time, for each of dev and test, when speakers are kept apart


class Clip(NamedTuple):
    id: int
    file: str
    seconds: float
    assignment: int
    speaker: str  # the worker's code, which must never be written out
    pivot_id: int
    scene_id: int
    pivot: str
    condition: str
    split: str
    transcript: str = ""
    partner: str = ""
    method: str = ""


def of(collection: Collection, language: str) -> RecordingQuerySet:
    return Recording.objects.given().filter(
        assignment__campaign__collection=collection, assignment__campaign__language=language
    )


class Speech:
    """The recordings that go with these pairs. `rows` saves pairing a second time."""

    def __init__(
        self,
        pairs: Pairs,
        language: str,
        rows: Iterable[Row] | None = None,
        *,
        speakers_apart: bool = False,
        last_answer: int | None = None,
    ) -> None:
        self.pairs, self.recipe, self.language = pairs, pairs.recipe, language
        self.other = next((tag for tag in pairs.recipe.languages if tag != language), "")
        self.speakers_apart = speakers_apart
        self.tally: Counter[str] = Counter()
        self.clips = self._with_text(self._spoken(last_answer), pairs if rows is None else rows)
        if speakers_apart and self.clips:
            self.clips = self._apart(self.clips)

    def _spoken(self, last_answer: int | None) -> list[Clip]:
        collection, recipe = self.pairs.collection, self.recipe
        spoken = of(collection, self.language).filter(answer__item__scene__excluded=False)
        if last_answer is not None:
            spoken = spoken.filter(answer__lte=last_answer)
        if not recipe.include_held:
            self.tally["held"] = spoken.filter(assignment__state="held").count()
        rows = spoken.usable(include_held=recipe.include_held).order_by("answer").values_list(
            *("pk", "file", "seconds", "assignment"),
            Coalesce("assignment__worker__same_as__code", "assignment__worker__code"),
            *(f"answer__item__{name}" for name in ("pivot", "scene", "pivot__key", "pivot__type")),
            "answer__item__scene__split",
        )  # fmt: skip
        clips = []
        for clip in (Clip(*row) for row in rows.iterator(5_000)):
            split = clip.split or ("" if collection.has_selection else "train")
            if not split or recipe.split not in ("all", split):
                self.tally["elsewhere"] += 1
            elif recipe.pivot in ("both", clip.condition):
                clips.append(clip._replace(split=split))
        return clips

    def _with_text(self, clips: list[Clip], rows: Iterable[Row]) -> list[Clip]:
        if not clips:
            return []
        recipe, frozen = self.recipe, isinstance(self.pairs, Frozen)
        typed = Sentence.objects.filter(recording__in=of(self.pairs.collection, self.language))
        if not frozen:  # A frozen pair stays as it was.
            typed = typed.usable(include_held=recipe.include_held)
        if recipe.last_sentence is not None:
            typed = typed.filter(pk__lte=recipe.last_sentence)
        transcripts = {pk: rest for pk, *rest in typed.values_list("pk", "recording", "text")}
        texts = {} if frozen else {pk: (text, "", "") for pk, text in transcripts.values()}
        paired = set()
        for row in rows if transcripts and self.other else ():
            sides = [(row.first_id, row.second), (row.second_id, row.first)]
            pk, partner = sides[recipe.languages.index(self.language)]
            if pk in transcripts and pk not in paired:
                paired.add(pk)
                texts[transcripts[pk][0]] = (transcripts[pk][1], partner, row.method)
        if frozen:
            clips = [clip for clip in clips if clip.id in texts]
        partners = self._descriptions() if any(clip.id not in texts for clip in clips) else {}
        for clip in clips:
            if clip.id not in texts and (choices := partners.get(clip.pivot_id)):
                drawn = min(choices, key=lambda each: draws.lot(recipe.seed, clip.file, each.text))
                texts[clip.id] = ("", drawn.text, pairing.PAIRED)
        return [Clip(*clip[:-3], *texts.get(clip.id, ())) for clip in clips]

    def _descriptions(self) -> dict[int, list[Text]]:
        """With no transcript there is nothing to score, so any description may be the partner."""
        collection, recipe = self.pairs.collection, self.recipe
        found = groups(
            collection,
            (self.other, self.other),
            sandbox.work(collection, [self.other], recipe.last_sentence).kept,
            include_held=recipe.include_held,
            last_sentence=recipe.last_sentence,
        )
        return {
            group.pivot_id: pairing.descriptions(group, [t for t in group.first if not t.source_id])
            for group in found
        }

    def _apart(self, clips: list[Clip]) -> list[Clip]:
        """No speaker and no scene is in two splits, and no held-out scene is in train."""
        theirs: dict[str, list[Clip]] = defaultdict(list)
        for clip in clips:
            theirs[clip.speaker].append(clip)
        if len(theirs) < len(SPLITS):
            raise Refused(
                f"Three splits need three speakers, and {resolve(self.language).name} has "
                f"{len(theirs)}. Leave out {option('speakers_apart')}.",
                field="speakers_apart",
            )
        seconds = {speaker: sum(clip.seconds for clip in some) for speaker, some in theirs.items()}
        wanted = HELD_OUT_SHARE * sum(seconds.values())

        def order(speaker: str) -> tuple[bool, float, bytes]:
            """Those who spoke about held-out scenes first; last, those too busy to fit."""
            some = theirs[speaker]
            only_train = all(clip.split == "train" for clip in some)
            lot = draws.lot(self.recipe.seed, some[0].file)
            return only_train, max(seconds[speaker], wanted), lot

        waiting, split_of = sorted(theirs, key=order, reverse=True), {}
        for split, spare in (("test", 2), ("dev", 1)):
            have = 0.0
            while len(waiting) > spare and (not have or have + seconds[waiting[-1]] / 2 <= wanted):
                have += seconds[waiting[-1]]
                split_of[waiting.pop()] = split
        scenes: dict[int, str] = {}
        for clip in clips:
            split = split_of.get(clip.speaker, "train")
            least = scenes.get(clip.scene_id, "train" if clip.split == "train" else "dev")
            scenes[clip.scene_id] = max(split, least, key=SPLITS.index)
        kept = [
            clip._replace(split=scenes[clip.scene_id])
            for clip in clips
            if scenes[clip.scene_id] == split_of.get(clip.speaker, "train")
        ]
        self.tally["shared"] = len(clips) - len(kept)
        return kept

    def summary(self) -> str:
        clips, tally = self.clips, self.tally
        lines = [
            f"{resolve(self.language).name} recordings: {len(clips):,}, of "
            f"{sum(clip.seconds for clip in clips) / 3600:.2f} hours. "
            f"Speakers: {len({clip.speaker for clip in clips}):,}. "
            f"Transcribed: {sum(bool(clip.transcript) for clip in clips):,}."
        ]
        if self.other and (alone := sum(not clip.partner for clip in clips)):
            lines.append(f"{alone:,} have no {resolve(self.other).name} partner.")
        if count := tally["shared"]:
            lines.append(f"{count:,} were left out, since their scenes are in another split.")
        if count := tally["elsewhere"]:
            lines.append(f"{count:,} are unselected or in other splits ({option('split', 'all')}).")
        if count := tally["held"]:
            lines.append(
                f"{count:,} are held for review. {give('include_held', True)} to keep them."
            )
        return "\n".join(lines)
