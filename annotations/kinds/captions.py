"""What compare and grade share: systems' captions of a pivot, or translations of its sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from django import forms
from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotations.kinds import caption_controls
from annotations.kinds.base import SOURCE, Media, Slot
from annotations.kinds.judging import Judging, JudgingOptions
from annotations.lib.advice import operation, option
from annotations.lib.errors import Refused
from annotations.lib.judgements import HUMAN, NO_OUTPUT
from annotations.lib.languages import resolve
from annotations.models import Campaign, Control, Pivot, Sentence
from annotations.models.content import PivotQuerySet, SentenceQuerySet
from annotations.reports import draws
from annotations.reports.content import sources

NOTHING = _("(nothing was written)")
GRADES = {
    0: (pgettext_lazy("grade", "Bad"), _("It is wrong, or it makes no sense.")),
    1: (pgettext_lazy("grade", "Acceptable"), _("The main point is right, with some mistakes.")),
    2: (pgettext_lazy("grade", "Good"), _("It is right, but could be clearer or more complete.")),
    3: (pgettext_lazy("grade", "Excellent"), _("It is right, complete and natural.")),
}
GRADE_TITLES = {grade: title for grade, (title, _meaning) in GRADES.items()}


class Captioned(NamedTuple):
    scene: int
    pivot: int
    condition: str
    captions: list[int | None]  # one for each system


class Captions(Judging):
    redundancy = 3
    takes_majority = True
    levels = GRADES
    expected: dict[str, Any]  # of its controls
    needs_every_system = False

    class Options(JudgingOptions):
        systems = forms.CharField(
            max_length=1000,
            required=False,
            help_text="whose captions, with commas between and the baseline first: the systems of "
            "imported sentences, campaigns, or human (default: the imported systems). Three or "
            "more are ranked",
        )
        source = SOURCE

    def copy_systems(self, campaign: Campaign, options: dict[str, Any]) -> list[str]:
        """Return the systems asked for, or else the imported ones, oldest first."""
        self.copy_options(campaign, options)
        source = options["source"] and resolve(options["source"]).tag
        if not source and campaign.collection.is_text:
            source = campaign.collection.language
        if source == campaign.language:
            raise Refused(
                f"{option('source')} is the language translated from. Make it differ from "
                f"{option('lang')}.",
                field="source",
            )
        campaign.options |= {"split": options["split"], "source": source}
        models = self.written(campaign).filter(origin=Sentence.Origin.MODEL).values("system")
        imported = [row["system"] for row in models.annotate(at=Min("pk")).order_by("at")]
        asked = [name.strip() for name in options["systems"].split(",") if name.strip()]
        if len(set(asked)) < len(asked):
            raise Refused(
                f"{option('systems')} names a system twice. Give different names.", field="systems"
            )
        for name in asked:
            if not self.of(campaign, name).exists():
                raise Refused(
                    f"There are no {resolve(campaign.language).name} captions by {name}. Add them "
                    f"with {operation('import_sentences', system=None)}, or choose from: "
                    f"{', '.join([*imported, HUMAN])}, or a campaign's name.",
                    field="systems",
                )
        return asked or imported

    def written(self, campaign: Campaign) -> SentenceQuerySet:
        sentences = Sentence.objects.filter(
            pivot__collection=campaign.collection, language=campaign.language, current=True
        )
        pivot = campaign.options["pivot"]
        return sentences if pivot == "both" else sentences.filter(pivot__type=pivot)

    def of(self, campaign: Campaign, system: str) -> SentenceQuerySet:
        written = self.written(campaign)
        if (by_model := written.filter(system=system)).exists():
            return by_model
        if system != HUMAN:
            return written.usable().filter(answer__assignment__campaign__name=system)
        systems = campaign.options.get("systems", [])
        if len(systems) > 2:  # The report tells the systems apart by where a sentence came from.
            written = written.exclude(answer__assignment__campaign__name__in=systems)
        # People who described a GIF were not translating its sentence, nor the other way round.
        if campaign.options["source"]:
            return written.usable().filter(Q(source__isnull=False, certainty="") | Q(answer=None))
        return written.usable().filter(source=None)

    def pivots(self, campaign: Campaign) -> PivotQuerySet:
        options = campaign.options
        has = Q()
        for system in options["systems"]:
            one = Q(pk__in=self.of(campaign, system).values("pivot"))
            has = has & one if self.needs_every_system else has | one
        pivots = campaign.collection.pivots.filter(has)
        if not options["source"]:
            return pivots.exclude(type=Pivot.Type.TEXT)
        # A model's translation names only its pivot, so the pivot must have one evident source.
        own = self.sources(options["source"]).filter(pivot=OuterRef("pk"))
        rivals = self.sources(options["source"]).filter(
            pivot=OuterRef("pivot"), pk__gt=OuterRef("pk")
        )
        several = Exists(own.filter(Exists(rivals)))
        tested = own.filter(tested=True)
        one_tested = Exists(tested) & ~Exists(tested.filter(Exists(rivals.filter(tested=True))))
        return pivots.filter(Exists(own), ~several | one_tested)

    def sources(self, language: str) -> QuerySet[Any]:
        return sources.usable().filter(language=language)

    def scenes(self, campaign: Campaign) -> PivotQuerySet:
        collection, split, pivots = (
            campaign.collection,
            campaign.options["split"],
            self.pivots(campaign),
        )
        scenes = collection.scenes(split or "train")
        if not split and collection.has_selection:
            scenes |= collection.scenes("heldout")
        return scenes.filter(Q(pk__in=pivots) | Q(pk__in=pivots.values("parent")))

    def media(self, campaign: Campaign) -> Media | None:
        if campaign.options["source"]:
            return None
        frames = set(self.pivots(campaign).values_list("frame", flat=True).distinct())
        return Media(self.scenes(campaign), "" in frames, sorted(frames - {""}))

    def captioned(self, campaign: Campaign, limit: int | None) -> Iterator[Captioned]:
        """One caption of each system for each pivot: the one judged before, else a seeded draw."""
        systems = campaign.options["systems"]
        scenes = list(self.scenes(campaign).values_list("pk", flat=True)[:limit])
        if not scenes:
            source = campaign.options["source"]
            raise Refused(
                f"No selected pivot has a {resolve(campaign.language).name} caption by "
                f"{(' and by ' if self.needs_every_system else ' or by ').join(systems)}"
                + (f", and exactly one {resolve(source).name} source sentence" if source else "")
                + f". Add captions with {operation('import_sentences', system=None)}, "
                + f"or check {option('split')}."
            )
        judged = {
            pk for ids in draws.published(campaign).values_list("first", "second") for pk in ids
        }
        texts: dict[tuple[int, str], dict[int, str]] = defaultdict(dict)
        for system in systems:
            for pivot, pk, text in self.of(campaign, system).values_list("pivot", "pk", "text"):
                texts[pivot, system][pk] = text
        views = defaultdict(list)
        rows = self.pivots(campaign).order_by("frame").values_list("pk", "parent", "type")
        for pivot, parent, condition in rows:
            views[parent or pivot].append((pivot, condition))
        for scene in scenes:
            for pivot, condition in views[scene]:
                chosen: list[int | None] = []
                for system in systems:
                    free = {
                        pk: text for pk, text in texts[pivot, system].items() if pk not in chosen
                    }
                    free = {pk: text for pk, text in free.items() if text != NO_OUTPUT} or free
                    drawn = draws.pick(campaign.seed, free.items()) if free else None
                    chosen.append(min(judged & free.keys(), default=drawn))
                yield Captioned(scene, pivot, condition, chosen)

    def pools(self, campaign: Campaign) -> list[QuerySet[Control]]:
        pool = campaign.controls.filter(caption__current=True, caption__pivot__excluded=False)
        if language := campaign.options["source"]:
            own = self.sources(language).filter(pivot=OuterRef("caption__pivot"))
            pool = pool.filter(Exists(own))
        return [pool]

    def new_controls(self, campaign: Campaign) -> list[Control]:
        pools = self.live_pools(campaign)
        return caption_controls.make(campaign, self.expected, pools[0].count()) if pools else []

    def show(self, campaign: Campaign, slots: list[Slot]) -> list[Slot]:
        shown = [self.contents(slot) for slot in slots]
        language, beside = campaign.options["source"], {}
        if language:
            about = Q(language=language, pivot__in=[pivot for pivot, _texts in shown])
            found = sources.usable().filter(about).order_by("tested", "-pk")
            beside = dict(sources.erased().filter(about).values_list("pivot", "text"))
            beside |= dict(found.values_list("pivot", "text"))
        return [
            replace(
                slot,
                pivot=None if language else pivot,
                source=beside.get(pivot.pk, ""),
                source_erased=beside.get(pivot.pk) == "",
                texts=[str(NOTHING) if text == NO_OUTPUT else text for text in texts][
                    :: -1 if slot.swapped else 1
                ],
            )
            for slot, (pivot, texts) in zip(slots, shown, strict=True)
        ]

    def contents(self, slot: Slot) -> tuple[Pivot, Sequence[str]]:
        item: Any = slot.item
        if item:
            return item.pivot, [side.text for side in (item.first, item.second) if side]
        control: Any = slot.control
        texts = [control.caption.text, control.second] if self.swaps else [control.second]
        return control.caption.pivot, texts
