"""Grade one caption on its own (PLuGS 6.6)."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotations.kinds.base import Slot, Unit
from annotations.kinds.captions import GRADE_TITLES, Captions
from annotations.kinds.judging import scale
from annotations.lib import controls
from annotations.lib.judgements import GRADING, HUMAN
from annotations.lib.statistics.report import Report
from annotations.models import Campaign
from annotations.reports.results import judgements
from annotations.reports.results.judgements import Source


class Grade(Captions):
    name = "grade"
    label = "Grade a caption"
    title = _("Grade each sentence")
    rubric = GRADING
    reports_against = True
    per_task = 10
    expected = controls.BAD

    def configure(self, campaign: Campaign, options: dict[str, Any]) -> str:
        campaign.options["systems"] = self.copy_systems(campaign, options) or [HUMAN]
        return f"{campaign.language}-grade"

    def units(self, campaign: Campaign, limit: int | None) -> Iterator[Unit]:
        for scene, pivot, _type, captions in self.captioned(campaign, limit):
            for system, caption in zip(campaign.options["systems"], captions, strict=True):
                if caption:
                    yield Unit(campaign.redundancy, scene, pivot, caption, condition=system)

    def fields(self, campaign: Campaign, slot: Slot, earlier: list[Any]) -> dict[str, forms.Field]:
        return {"grade": scale(GRADE_TITLES)}

    def report(
        self, title: str, sources: list[Source], *, seed: int, min_ratings: int | None
    ) -> Report:
        from annotations.lib.statistics import grade

        rows = judgements.joined(sources)
        return grade.report(title, self.name, rows, seed=seed, min_ratings=min_ratings)
