"""What the kinds share in which a worker writes a sentence."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from django import forms

from annotations.kinds.base import Kind, Slot
from annotations.kinds.sentences import SentenceField
from annotations.lib.rules import Rules
from annotations.lib.statistics.report import Report
from annotations.models import Answer, Campaign, Sentence
from annotations.reports.quality.presets import preset
from annotations.reports.results.judgements import Source


def rules_of(campaign: Campaign) -> Rules:
    stored = campaign.options["rules"].items()
    return _rules(**{name: tuple(v) if isinstance(v, list) else v for name, v in stored})


_rules = lru_cache(Rules)


class Writing(Kind):
    writes = True

    def copy_rules(self, campaign: Campaign) -> None:
        """A campaign keeps the rules it began with, so no one's draft is refused by an edit."""
        rules = asdict(preset(campaign.language).rules)
        campaign.options["rules"] = rules | {"abbreviations": list(rules["abbreviations"])}

    def fields(self, campaign: Campaign, slot: Slot, earlier: list[Any]) -> dict[str, forms.Field]:
        return {"text": SentenceField(rules_of(campaign), campaign.language, earlier)}

    def sentences(self, campaign: Campaign, answers: list[Answer]) -> list[Sentence]:
        return [
            Sentence(
                pivot_id=answer.item.pivot_id,
                source_id=answer.item.first_id,
                language=campaign.language,
                text=answer.value["text"],
                origin=Sentence.Origin.WORKER,
                answer=answer,
            )
            for answer in answers
            if answer.item
        ]

    def report(
        self, title: str, sources: list[Source], *, seed: int, min_ratings: int | None
    ) -> Report:
        from annotations.lib.statistics import speech, writing
        from annotations.reports.results import spoken, written

        [campaign] = sources
        assert isinstance(campaign, Campaign)  # only judgements can be imported
        if campaign.is_spoken:
            return speech.of_recordings(title, self.name, spoken.recordings(campaign), seed=seed)
        return writing.report(title, self.name, written.rows(campaign), seed=seed)
