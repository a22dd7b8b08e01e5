"""Type what another worker said. A transcript is a sentence about the recording's pivot."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from annotations.kinds.base import Slot, Unit
from annotations.kinds.sentences import SentenceField
from annotations.kinds.writing import Writing
from annotations.lib.advice import operation, option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.rules import Rules
from annotations.lib.signals import Flag
from annotations.lib.statistics.report import Report
from annotations.models import Answer, Campaign, Item, Recording, Sentence, Worker
from annotations.models.recordings import RecordingQuerySet
from annotations.models.work import CANT_TELL, TAKEN_UP
from annotations.reports.results.judgements import Source

MOST_WORDS, MOST_CHARACTERS = 250, 2000  # of a minute's speech


class TranscriptField(SentenceField):
    """It is not needed, and not kept, when the recording cannot be heard."""

    unheard = False

    def clean(self, value: Any) -> str:
        return "" if self.unheard else super().clean(value)


class UnheardField(forms.BooleanField):
    """Clean it before the transcript."""

    def __init__(self, transcript: TranscriptField) -> None:
        self.transcript = transcript
        super().__init__(required=False)

    def validate(self, value: bool) -> None:
        self.transcript.unheard = value


def _audible_after_all(spoken: RecordingQuerySet) -> set[int]:
    """Nobody could type these, but a reviewer listened and kept them. They get one more try."""
    given_up = Answer.objects.filter(assignment__state="counted", value__certainty=CANT_TELL)
    typed = Sentence.objects.usable(include_held=True).filter(recording=OuterRef("pk"))
    lost = spoken.filter(~Exists(typed), pk__in=given_up.values("item__recording"))
    found = lost.values_list("pk", "assignment__flags")
    return {pk for pk, flags in found if any(flag["signal"] == "unheard" for flag in flags)}


class Transcribe(Writing):
    name = "transcribe"
    label = "Transcribe a recording"
    title = _("Listen, and type what is said")
    listens = True
    open_link = False  # or whoever came by the link could hear every speaker
    section = "Transcribing"
    # The words are the speaker's, so two honest transcripts are the same.
    skips_signals = ("copied", "example", "repeated", "off_scene")

    def configure(self, campaign: Campaign, options: dict[str, Any]) -> str:
        """Whatever was said must be writable, so only the rule about the script stays."""
        self.copy_rules(campaign)
        rules = campaign.options["rules"]
        rules |= {"min_length": 1, "max_characters": MOST_CHARACTERS, "one_sentence": False}
        rules |= {"allow_digits": True, "allow_repeats": True}
        rules["max_length"] = MOST_WORDS if rules["unit"] == "words" else MOST_CHARACTERS
        return f"{campaign.language}-transcribe"

    def units(self, campaign: Campaign, limit: int | None) -> list[Unit]:
        collection = campaign.collection
        spoken = Recording.objects.usable().filter(
            assignment__campaign__collection=collection,
            assignment__campaign__language=campaign.language,
        )
        # A speaker's recordings stay together: nobody is given a task that has one of their own.
        rows = list(
            spoken.order_by("assignment__worker", "pk").values_list(
                "pk", "answer__item__scene", "answer__item__pivot", "answer__item__condition"
            )
        )
        recorded = {row[1] for row in rows}
        ranked = [
            *collection.scenes().values_list("pk"),
            *collection.scenes("heldout").values_list("pk"),
        ]
        scenes = set([pk for (pk,) in ranked if pk in recorded][:limit])
        if not scenes:
            raise Refused(
                f"There are no counted {resolve(campaign.language).name} recordings yet. Collect "
                f"them with {operation('publish_hits', lang=campaign.language, answer='speech')}."
            )
        again = _audible_after_all(spoken)
        return [
            Unit(
                campaign.redundancy + (pk in again),
                scene,
                pivot,
                condition=condition,
                recording_id=pk,
            )
            for pk, scene, pivot, condition in rows
            if scene in scenes
        ]

    def notes(self, campaign: Campaign, units: list[Unit], limit: int | None) -> list[str]:
        if not (campaign.open_link and campaign.via.has_links):
            return []
        return [
            "Whoever has this link can take tasks and hear the speakers. To choose who does, leave "
            f"out {option('access', 'open')}."
        ]

    def clashes(self, language: str, worker: Worker) -> Exists:
        """Nobody transcribes their own speech, or one recording twice."""
        speaker = "recording__assignment__worker"
        own = Q(**{speaker: worker}) | Q(**{f"{speaker}__same_as": worker})
        heard = Item.objects.filter(
            TAKEN_UP, recording=OuterRef("recording"), task__assignments__worker=worker
        )
        return Exists(Item.objects.filter(own | Exists(heard), task=OuterRef("pk")))

    def fields(self, campaign: Campaign, slot: Slot, earlier: list[Any]) -> dict[str, forms.Field]:
        text = TranscriptField(Rules(**campaign.options["rules"]), campaign.language)
        return {"unheard": UnheardField(text), "text": text}

    def value(self, slot: Slot, cleaned: dict[str, Any]) -> dict[str, Any]:
        return {"text": cleaned["text"]} | ({"certainty": CANT_TELL} if cleaned["unheard"] else {})

    def sentences(self, campaign: Campaign, answers: list[Answer]) -> list[Sentence]:
        heard = [answer for answer in answers if answer.item and answer.value["text"]]
        written = super().sentences(campaign, heard)
        for sentence, answer in zip(written, heard, strict=True):
            sentence.recording_id = answer.item.recording_id if answer.item else None
        return written

    def explain(self, value: dict[str, Any]) -> list[tuple[str, str]]:
        return [("transcriber", "cannot hear it")] * ("certainty" in value)

    def flags(self, answers: list[Answer]) -> list[Flag]:
        unheard = sum(not answer.value["text"] for answer in answers)
        detail = f"The transcriber could not hear {unheard} of {len(answers)} recordings."
        return [Flag("unheard", detail)] * (2 * unheard > len(answers))

    def report(
        self, title: str, sources: list[Source], *, seed: int, min_ratings: int | None
    ) -> Report:
        from annotations.lib.statistics import speech
        from annotations.reports.results import spoken

        [campaign] = sources
        assert isinstance(campaign, Campaign)
        return speech.of_transcripts(title, self.name, spoken.transcripts(campaign), seed=seed)
