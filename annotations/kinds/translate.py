"""Translate held-out sentences for dev and test sets (the GIF paper, 3.3), or collected ones."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django import forms
from django.db.models import F
from django.db.models.functions import Coalesce
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.corpora import wanted
from annotations.kinds.base import PIVOT, SOURCE, SPLIT, Slot, Unit
from annotations.kinds.from_source import FromSource
from annotations.kinds.sentences import SentenceField
from annotations.lib.advice import operation, run
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.text import tokens
from annotations.models import Campaign, Sentence
from annotations.reports import draws
from annotations.reports.content import frame_studies


class TranslationField(SentenceField):
    def __init__(self, source: str, *args: Any) -> None:
        self.source = source
        super().__init__(*args)

    def validate(self, value: str) -> None:
        if value and "".join(tokens(value)) == "".join(tokens(self.source)):
            message = gettext("This is a copy of the sentence. Please translate it.")
            raise forms.ValidationError(message, code="copy")
        super().validate(value)


class Translate(FromSource):
    name = "translate"
    label = "Translate a sentence"
    title = _("Translate each sentence")
    translates = True
    section = "Translating"

    class Options(forms.Form):
        pivot = PIVOT
        split = SPLIT
        source = SOURCE

    def configure(self, campaign: Campaign, options: dict[str, Any]) -> str:
        source = resolve(options["source"] or campaign.collection.language).tag
        collected = source != campaign.collection.language
        split = options["split"] or ("train" if collected else "heldout")
        self.copy_source(campaign, source, options)
        campaign.options["split"] = split
        if collected:
            return f"{source}-{campaign.language}-translate" + "-heldout" * (split != "train")
        return f"{campaign.language}-translate" + "-train" * (split == "train")

    def units(self, campaign: Campaign, limit: int | None) -> Iterator[Unit]:
        if not _takes_every_sentence(campaign):
            return self.one_a_scene(campaign, limit)
        sources = wanted.to_translate(campaign, self.earlier(campaign), limit)
        return (
            Unit(campaign.redundancy, scene, pivot, pk, condition=condition)
            for pk, scene, pivot, condition, _ in sources
        )

    def one_a_scene(self, campaign: Campaign, limit: int | None) -> Iterator[Unit]:
        """One source a scene, the same for every language."""
        options = campaign.options
        scenes = campaign.collection.scenes(options["split"])
        if not scenes.exists():
            raise Refused(f"No pivots are held out. {run('select_pivots', hold_out=None)}.")
        sources: dict[tuple[int, str], dict[int, str]] = defaultdict(dict)
        pivots = {}
        for scene, condition, pivot, pk, text in (
            Sentence.objects.usable()
            .filter(frame_studies.left_out(campaign.collection))
            .filter(language=options["source"], source=None)
            .exclude(pivot__frame="first")
            .annotate(scene=Coalesce(F("pivot__parent"), F("pivot")))
            .filter(scene__in=scenes.order_by())
            .values_list("scene", "pivot__type", "pivot", "pk", "text")
        ):
            sources[scene, condition][pk], pivots[pk] = text, pivot
        earlier = self.earlier(campaign, any_language=True)
        found = 0
        for scene, type_, held_as in scenes.values_list("pk", "type", "test_condition"):
            condition = held_as or (type_ if options["pivot"] == "both" else options["pivot"])
            texts = sources[scene, condition]
            if not texts or options["pivot"] not in ("both", condition):
                continue
            source = min(texts.keys() & earlier.keys(), default=None)
            source = source or draws.pick(campaign.seed, texts.items())
            shown = earlier.get(source, source)
            yield Unit(campaign.redundancy, scene, pivots[source], shown, condition=condition)
            if (found := found + 1) == limit:
                return
        if not found:
            raise Refused(
                f"These pivots have no {resolve(options['source']).name} sentences yet. Collect "
                "them with "
                f"{operation('publish_hits', lang=options['source'], split=options['split'])}."
            )

    def notes(self, campaign: Campaign, units: list[Unit], limit: int | None) -> list[str]:
        if _takes_every_sentence(campaign):
            return ["The sentences that are hardest to gloss come first."]
        options = campaign.options
        scenes = campaign.collection.scenes(options["split"])
        if options["split"] == "heldout" and options["pivot"] != "both":
            scenes = scenes.filter(test_condition=options["pivot"])
        if lacking := scenes[:limit].count() - len(units):
            return [
                f"{lacking:,} pivots have no sentence to translate yet. Collect them with "
                f"{operation('publish_hits', lang=options['source'], split=options['split'])}, "
                "then publish this again."
            ]
        return []

    def fields(self, campaign: Campaign, slot: Slot, earlier: list[Any]) -> dict[str, forms.Field]:
        rules = self.rules(campaign, slot)
        return {"text": TranslationField(slot.source, rules, campaign.language, earlier)}


def _takes_every_sentence(campaign: Campaign) -> bool:
    options = campaign.options
    return options["split"] == "train" and options["source"] != campaign.collection.language
