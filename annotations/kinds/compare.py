"""Compare systems' captions side by side, two at a time, and grade each (PLuGS 5.1)."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from django import forms
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from annotations.kinds.base import Slot, Unit
from annotations.kinds.captions import GRADE_TITLES, Captions
from annotations.kinds.judging import scale
from annotations.lib import controls
from annotations.lib.advice import operation, option
from annotations.lib.errors import Refused
from annotations.lib.judgements import COMPARISON, HUMAN, contradicts
from annotations.lib.signals import Flag
from annotations.lib.statistics.report import Report
from annotations.models import Answer, Campaign
from annotations.reports.results import judgements
from annotations.reports.results.judgements import Source

# By place on the page. A rater never learns which is A.
STEPS = {
    -3: _("1 is much better"),
    -2: _("1 is better"),
    -1: _("1 is slightly better"),
    0: _("About the same"),
    1: _("2 is slightly better"),
    2: _("2 is better"),
    3: _("2 is much better"),
}


class Compare(Captions):
    name = "compare"
    label = "Compare two captions"
    title = _("Choose the better sentence")
    rubric = COMPARISON
    swaps = True
    needs_every_system = True
    expected = controls.A_WINS

    def configure(self, campaign: Campaign, options: dict[str, Any]) -> str:
        systems = self.copy_systems(campaign, options)
        if len(systems) == 1 and not options["systems"]:
            systems.insert(0, HUMAN)
        if len(systems) < 2:
            known = ", ".join(dict.fromkeys([*systems, HUMAN]))
            raise Refused(
                "A comparison needs two systems or more. Add captions with "
                f"{operation('import_sentences', system=None)}, and choose with "
                f"{option('systems', 'A,B')} from: {known}.",
                field="systems",
            )
        campaign.options["systems"] = systems
        names = "-vs-".join(system[:30] for system in systems)
        return slugify(
            f"{campaign.language}-{names if len(names) < 65 else f'{len(systems)}-systems'}"
        )

    def units(self, campaign: Campaign, limit: int | None) -> Iterator[Unit]:
        """Every pair of systems meets on every pivot."""
        for scene, pivot, condition, captions in self.captioned(campaign, limit):
            if all(captions):
                for a, b in combinations(captions, 2):
                    yield Unit(campaign.redundancy, scene, pivot, a, b, condition)

    def fields(self, campaign: Campaign, slot: Slot, earlier: list[Any]) -> dict[str, forms.Field]:
        return {"left": scale(GRADE_TITLES), "right": scale(GRADE_TITLES), "better": scale(STEPS)}

    def value(self, slot: Slot, cleaned: dict[str, Any]) -> dict[str, Any]:
        sign = -1 if slot.swapped else 1
        a, b = [cleaned["left"], cleaned["right"]][::sign]
        return {"preference": sign * cleaned["better"], "grade_a": a, "grade_b": b}

    def flags(self, answers: list[Answer]) -> list[Flag]:
        """A slip or two is only counted in the report, since a flag holds the whole page."""
        found = [str(answer.position) for answer in answers if contradicts(**answer.value)]
        if len(found) < max(2, len(answers) / 3):
            return []
        detail = f"The preference contradicts the grades in questions {', '.join(found)}."
        return [Flag("contradiction", detail)]

    def report(
        self, title: str, sources: list[Source], *, seed: int, min_ratings: int | None
    ) -> Report:
        from annotations.lib.statistics import compare, many_systems

        [source] = sources
        rows, systems = judgements.rows(source), judgements.systems(source)
        build = many_systems.report if len(systems) > 2 else compare.report
        return build(title, self.name, rows, systems=systems, seed=seed, min_ratings=min_ratings)
