"""Describe a GIF, a frame or a still in one sentence (the GIF paper, 3.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from annotations.kinds import speaking
from annotations.kinds.base import PIVOT, SPLIT, Media, Slot, Unit, choice
from annotations.kinds.writing import Writing
from annotations.lib.advice import give, operation, option, run
from annotations.lib.errors import Refused
from annotations.models import Answer, Campaign, Item, Pivot, Sentence, Worker, skips
from annotations.models.content import PivotQuerySet
from annotations.models.recordings import RECORDING
from annotations.models.work import SKIPPED, TAKEN_UP

GIF, IMAGE = Pivot.Type.GIF.value, Pivot.Type.IMAGE.value
FRAME_STUDY = 100  # GIFs, each frame described twice (3.1)


class Describe(Writing):
    name = "describe"
    label = "Describe a pivot"
    title = _("Describe what you see in one sentence")
    describes = True
    section = "Describing"
    other_modules = ("examples",)
    separate_option = "answer"

    class Options(forms.Form):
        pivot = PIVOT
        split = SPLIT
        position = choice(
            "which frame stands for a GIF; both makes a frame study of 100 GIFs, with 2 "
            "descriptions of each frame; none shows only what you imported (default: middle)",
            *("middle", "first", "both", "none"),
        )
        answer = choice("typed, or spoken into the phone (default: text)", "text", "speech")

    def configure(self, campaign: Campaign, options: dict[str, Any]) -> str:
        split, position = options["split"] or "train", options["position"]
        moving = campaign.collection.pivots.filter(type=GIF).exists()
        usual = GIF if moving and split == "train" and not position else IMAGE
        pivot = options["pivot"] or ("both" if position == "none" else usual)
        if position and pivot == GIF:
            raise Refused(
                f"{option('position')} chooses a frame. {give('pivot', 'image')}, or leave it out.",
                field="position",
            )
        frames = {"both": ["first", "middle"], "none": []}.get(position, [position or "middle"])
        campaign.options |= {"pivot": pivot, "split": split, "frames": frames * (pivot != GIF)}
        if position == "both":
            campaign.redundancy = max(campaign.redundancy, 2)  # it compares two writers
        self.copy_rules(campaign)
        shown = {"both": "frames", "first": "first", "none": "originals"}.get(position, pivot)
        if options["answer"] == "speech":
            if position == "both":
                raise Refused("A frame study compares typed sentences.", field="answer")
            campaign.options["answer"], shown = "speech", f"{shown}-speech"
        return f"{campaign.language}-{shown}" + ("" if split == "train" else f"-{split}")

    def title_in(self, campaign: Campaign) -> str | Promise:
        return speaking.TITLE if campaign.is_spoken else self.title

    def usual_limit(self, campaign: Campaign) -> int | None:
        return FRAME_STUDY if campaign.is_frame_study else None

    def scenes(self, campaign: Campaign) -> PivotQuerySet:
        pivot, split = campaign.options["pivot"], campaign.options["split"]
        scenes = campaign.collection.scenes(split).exclude(type=Pivot.Type.TEXT)
        if split == "heldout" and pivot != "both":
            return scenes.filter(test_condition=pivot)
        return scenes.filter(type=GIF) if pivot == GIF else scenes

    def media(self, campaign: Campaign) -> Media:
        options = campaign.options
        return Media(self.scenes(campaign), options["pivot"] != IMAGE, options["frames"])

    def units(self, campaign: Campaign, limit: int | None) -> Iterator[Unit]:
        options, pivots = campaign.options, campaign.collection.pivots
        scenes = self.scenes(campaign).values_list("pk", "type", "test_condition")[:limit]
        if not scenes and campaign.collection.is_text:
            raise Refused(
                f"{campaign.collection} holds only sentences, so there is nothing to describe. "
                f"{run('publish_hits', task='translate')}."
            )
        if not scenes and options["split"] == "heldout":
            raise Refused(
                f"No pivots are held out for this. {run('select_pivots', hold_out=None)}."
            )
        if not scenes:
            raise Refused(
                f"There are no usable pivots of that type. Try {option('pivot', 'image')}, or see "
                f"{operation('export_pivots')} for the selection and each pivot's problem."
            )
        rows = pivots.filter(frame__in=options["frames"]).values_list("parent", "frame", "pk")
        frames = {(parent, frame): pk for parent, frame, pk in rows}
        imported = Counter[int | None](self.imported(campaign).values_list("pivot", flat=True))
        undecided = set(skips.for_the_owner())
        for scene, type_, only in scenes:
            if scene in undecided:
                continue
            shown: list[tuple[int | None, str]] = []
            if type_ == IMAGE or (options["pivot"] != IMAGE and only != IMAGE):
                shown.append((scene, type_))
            if type_ == GIF and only != GIF:
                shown += [(frames.get((scene, frame)), IMAGE) for frame in options["frames"]]
            for pivot, condition in shown:
                yield Unit(campaign.redundancy - imported[pivot], scene, pivot, condition=condition)

    def imported(self, campaign: Campaign) -> QuerySet[Sentence]:
        """Sentences collected elsewhere need not be bought again; the catalogue's are not such."""
        sentences = Sentence.objects.filter(
            pivot__collection=campaign.collection,
            language=campaign.language,
            origin=Sentence.Origin.IMPORT,
            current=True,
        )
        if campaign.language == campaign.collection.language:
            sentences = sentences.exclude(pivot__frame="")
        return sentences.none() if campaign.is_spoken else sentences

    def notes(self, campaign: Campaign, units: list[Unit], limit: int | None) -> list[str]:
        collection = campaign.collection
        notes = _about_speaking(campaign) if campaign.is_spoken else []
        if collection.has_selection or limit or campaign.language == collection.language:
            return notes
        return [
            *notes,
            "No pivots are selected, so this takes all of them, and none can be held out for a "
            f"test set afterwards. To choose, use {operation('select_pivots')} first.",
        ]

    def fields(self, campaign: Campaign, slot: Slot, earlier: list[Any]) -> dict[str, forms.Field]:
        if campaign.is_spoken:
            return {RECORDING: speaking.RecordingField(earlier)}
        return super().fields(campaign, slot, earlier)

    def value(self, slot: Slot, cleaned: dict[str, Any]) -> dict[str, Any]:
        return {RECORDING: cleaned[RECORDING].file} if RECORDING in cleaned else cleaned

    def sentences(self, campaign: Campaign, answers: list[Answer]) -> list[Sentence]:
        return [] if campaign.is_spoken else super().sentences(campaign, answers)

    def explain(self, value: dict[str, Any]) -> list[tuple[str, str]]:
        if SKIPPED in value:
            return [("skipped", f"It {skips.Skip.Reason(value[SKIPPED]).label}.")]
        return [] if RECORDING in value else super().explain(value)

    def group(self, campaign: Campaign, units: list[Unit]) -> Iterable[list[Unit]]:
        """Keep a scene's views in different tasks, and alternate the views.

        Each condition then meets the same mix of early and late workers.
        """
        views: dict[tuple[str, int], list[Unit]] = defaultdict(list)
        seen: Counter[tuple[int | None, str]] = Counter()
        for unit in units:
            seen[unit.scene_id, unit.condition] += 1
            views[unit.condition, seen[unit.scene_id, unit.condition]].append(unit)
        tasks = [Writing.group(self, campaign, view) for view in views.values()]
        return filter(None, chain.from_iterable(zip_longest(*tasks)))

    def clashes(self, language: str, worker: Worker) -> Exists:
        """A worker comes to a scene fresh, or to the same pivot in another language.

        Even an unused task may have been on their screen, so it bars the scene's other views.
        """
        seen = Item.objects.filter(
            ~Q(pivot=OuterRef("pivot"))
            | Q(first__isnull=False)
            | Q(TAKEN_UP, recording__isnull=False)
            | Q(TAKEN_UP, task__campaign__language=language),
            scene=OuterRef("scene"),
            task__assignments__worker=worker,
        )
        return Exists(Item.objects.filter(Exists(seen), task=OuterRef("pk")))


def _about_speaking(campaign: Campaign) -> list[str]:
    notes = [
        "For workers who cannot read, speak the instructions and the consent with "
        f"{operation('record_instructions')} before you share the link."
    ] * (not campaign.read_aloud)
    if not settings.PUBLIC_URL.startswith("https:"):
        notes.append(
            "Phones let a page use the microphone only from an https address. Until "
            "CROWD_PUBLIC_URL is one, workers use their phone's own recorder."
        )
    return notes
