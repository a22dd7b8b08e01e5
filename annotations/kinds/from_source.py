"""What the kinds share in which a worker puts another sentence into their own language."""

from dataclasses import replace
from typing import Any

from django.db.models import Exists, OuterRef

from annotations.kinds.base import Layout, Slot, items_of
from annotations.kinds.writing import Writing, rules_of
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.overlap import mean_overlap_f1
from annotations.lib.rules import Rules, loosened
from annotations.models import Answer, Campaign, Item, Sentence, Task, Worker
from annotations.models.work import TAKEN_UP
from annotations.reports import draws

ALIKE = 0.7  # overlap F1 from which two sources may well have one translation


class FromSource(Writing):
    # Honest translators of one sentence often agree word for word.
    skips_signals = ("copied", "example", "off_scene")

    def copy_source(self, campaign: Campaign, source: str, options: dict[str, Any]) -> None:
        if campaign.language == source:
            raise Refused(
                f"The sentences are already in {resolve(source).name}. Give {option('lang')} the "
                f"language that workers write, and {option('source')} the one they start from.",
                field="lang",
            )
        campaign.options |= {"pivot": options["pivot"] or "both", "source": source}
        self.copy_rules(campaign)

    def earlier(self, campaign: Campaign, *, any_language: bool = False) -> dict[int, int]:
        """Sources in use, as now worded, each with the wording this language was asked about."""
        revised = dict(Sentence.objects.filter(revises__isnull=False).values_list("revises", "pk"))
        found: dict[int, int] = {}
        items = draws.published(campaign)
        if not any_language:
            items = items.filter(task__campaign__language=campaign.language)
        for shown, language in items.values_list("first", "task__campaign__language"):
            now = shown
            while now in revised:
                now = revised[now]
            found[now] = shown if language == campaign.language else found.get(now, now)
        return found

    def clashes(self, language: str, worker: Worker) -> Exists:
        done = Item.objects.filter(
            TAKEN_UP,
            first=OuterRef("first"),
            task__campaign__kind=self.name,
            task__campaign__language=language,
            task__assignments__worker=worker,
        )
        return Exists(Item.objects.filter(Exists(done), task=OuterRef("pk")))

    def slots(self, task: Task, layout: Layout) -> list[Slot]:
        slots: list[Slot] = []
        for item in items_of(task, shown=("first", "pivot")):
            source = str(item.first)
            alike = any((mean_overlap_f1([source, s.source]) or 0) >= ALIKE for s in slots)
            slots.append(Slot(item, source=source, may_repeat=alike, source_erased=not source))
        return slots

    def rules(self, campaign: Campaign, slot: Slot) -> Rules:
        rules = loosened(rules_of(campaign), slot.source)
        return replace(rules, allow_repeats=rules.allow_repeats or slot.may_repeat)

    def sentences(self, campaign: Campaign, answers: list[Answer]) -> list[Sentence]:
        """A source that was corrected after publishing hands its translations to the revision."""
        written = super().sentences(campaign, answers)
        while revised := dict(
            Sentence.objects.filter(revises__in=[each.source_id for each in written]).values_list(
                "revises", "pk"
            )
        ):
            for each in written:
                each.source_id = revised.get(each.source_id, each.source_id)
        return written
