"""Say in one's own language what another writer said, from the pivot and a word-by-word gloss."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import Count
from django.utils.translation import gettext_lazy as _

from annotations.corpora import wanted
from annotations.kinds import rewrite_examples, rewrite_signals
from annotations.kinds.base import PIVOT, SOURCE, Media, Slot, Unit
from annotations.kinds.from_source import FromSource
from annotations.kinds.rewrite_fields import CERTAINTIES, CertaintyField, RewriteField
from annotations.lib.advice import operation, option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.signals import Flag
from annotations.lib.statistics.report import Report, Table
from annotations.lib.writing.rows import batches
from annotations.models import Answer, Campaign, Sentence
from annotations.models.work import CANT_TELL
from annotations.reports.campaigns import coverage
from annotations.reports.content import frame_studies
from annotations.reports.results.judgements import Source

SKIPPED = {
    "translated": "with a translation",
    "matching": "that a description already matches",
    "unknown": "with too few known words",
}


class Chosen(list[Unit]):
    notes: list[str]


class Rewrite(FromSource):
    name = "rewrite"
    label = "Rewrite a sentence from its gloss"
    title = _("Write what the other person said")
    section = "Rewriting"
    other_modules = ("rewrite_fields", "rewrite_examples")
    examples = staticmethod(rewrite_examples.examples)

    class Options(forms.Form):
        source = SOURCE
        pivot = PIVOT

    def configure(self, campaign: Campaign, options: dict[str, Any]) -> str:
        source = resolve(options["source"]).tag if options["source"] else _collected(campaign)
        self.copy_source(campaign, source, options)
        return f"{source}-{campaign.language}-rewrite"

    def media(self, campaign: Campaign) -> Media:
        """Of every scene that could be chosen. Workers' sentences have theirs already."""
        options = campaign.options
        sentences = Sentence.objects.usable().filter(language=options["source"], source=None)
        sentences = sentences.filter(frame_studies.left_out(campaign.collection))
        pivots = campaign.collection.pivots.filter(pk__in=sentences.values("pivot"))
        if options["pivot"] != "both":
            pivots = pivots.filter(type=options["pivot"])
        frames = set(pivots.values_list("frame", flat=True).distinct())
        scenes = campaign.collection.scenes()
        scenes = scenes.filter(pk__in=pivots) | scenes.filter(pk__in=pivots.values("parent"))
        return Media(scenes, "" in frames, sorted(frames - {""}), limited=False)

    def units(self, campaign: Campaign, limit: int | None) -> list[Unit]:
        choice = wanted.to_rewrite(campaign, self.earlier(campaign), limit)
        if not choice.sources:
            raise Refused(" ".join(["There is nothing to rewrite.", *_notes(campaign, choice)]))
        units = Chosen(
            Unit(campaign.redundancy, scene, pivot, pk, condition=condition, gloss=gloss)
            for pk, scene, pivot, condition, gloss in choice.sources
        )
        units.notes = _notes(campaign, choice)
        return units

    def notes(self, campaign: Campaign, units: list[Unit], limit: int | None) -> list[str]:
        assert isinstance(units, Chosen)
        return units.notes

    def group(self, campaign: Campaign, units: list[Unit]) -> Iterable[list[Unit]]:
        """Two sentences about one scene would colour each other, so they go on different pages."""
        unfilled: list[list[Unit]] = []
        for unit in units:
            apart = (t for t in unfilled if all(u.scene_id != unit.scene_id for u in t))
            if (task := next(apart, None)) is None:
                unfilled.append(task := [])
            task.append(unit)
            if len(task) == campaign.per_task:
                unfilled.remove(task)
                yield task
        yield from batches([unit for task in unfilled for unit in task], campaign.per_task)

    def fields(self, campaign: Campaign, slot: Slot, earlier: list[Any]) -> dict[str, forms.Field]:
        assert slot.item
        certainty, rules = CertaintyField(), self.rules(campaign, slot)
        text = RewriteField(slot.item.gloss or [], certainty, rules, campaign.language, earlier)
        return {"certainty": certainty, "text": text}

    def sentences(self, campaign: Campaign, answers: list[Answer]) -> list[Sentence]:
        told = [answer for answer in answers if answer.value["certainty"] != CANT_TELL]
        written = super().sentences(campaign, told)
        for sentence, answer in zip(written, told, strict=True):
            sentence.certainty = answer.value["certainty"]
        return written

    def explain(self, value: dict[str, Any]) -> list[tuple[str, str]]:
        if "certainty" not in value:  # erased
            return []
        lines = [("writer", str(CERTAINTIES[value["certainty"]]))]
        if value["certainty"] == CANT_TELL and value["text"]:
            lines.append(("tried", value["text"]))
        return lines

    def flags(self, answers: list[Answer]) -> list[Flag]:
        return list(rewrite_signals.flags(answers))

    def report(
        self, title: str, sources: list[Source], *, seed: int, min_ratings: int | None
    ) -> Report:
        result = super().report(title, sources, seed=seed, min_ratings=min_ratings)
        assert isinstance(sources[0], Campaign)
        items = coverage.reported_items(sources[0])
        counted = Answer.objects.filter(item__in=items, assignment__state="counted", dropped=False)
        counts = dict(counted.values_list("value__certainty").annotate(Count("pk")))
        result.figures["certainty"] = {name: counts.get(name, 0) for name in CERTAINTIES}
        rows = [[name.replace("_", " "), n] for name, n in result.figures["certainty"].items()]
        result.tables.insert(0, Table("How sure the writers were", ["Answer", "Items"], rows))
        return result


def _collected(campaign: Campaign) -> str:
    collection = campaign.collection
    sentences = Sentence.objects.usable().filter(pivot__collection=collection)
    others = sentences.exclude(language__in=[campaign.language, collection.language])
    if len(found := others.values_list("language", flat=True).distinct()) != 1:
        raise Refused(
            f"Give {option('source')} the language of the collected sentences, and "
            f"{option('lang')} the language that workers rewrite them in.",
            field="source",
        )
    return found[0]


def _notes(campaign: Campaign, choice: wanted.Choice) -> list[str]:
    notes = []
    if choice.too_small:
        source = campaign.options["source"]
        notes.append(
            f"The collection is too small to gloss {resolve(source).name} well. Collect some "
            f"hundreds of pivots first, or add words with "
            f"{operation('import_dictionary', pair=f'{source}:{campaign.language}')}."
        )
    counts = [(choice.skipped[name], why) for name, why in SKIPPED.items()]
    if reasons := [f"{count:,} {why}" for count, why in counts if count]:
        notes.append(f"Sentences left out: {'; '.join(reasons)}.")
    return notes
