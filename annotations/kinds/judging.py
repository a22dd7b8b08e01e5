"""What the kinds share in which a worker judges: blind pages with hidden controls."""

import random
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from annotations.kinds.base import PIVOT, SPLIT, Kind, Layout, Slot, Unit, items_of
from annotations.lib.controls import passes
from annotations.lib.errors import Refused
from annotations.lib.judgements import SCALES
from annotations.models import Answer, Assignment, Campaign, Control, Item, Task, Worker
from annotations.models.controls import FAILED
from annotations.models.work import TAKEN_UP
from annotations.reports.installation import translations

REMEMBERED = 200  # of a rater's latest pages, when choosing a control they have not met


class JudgingOptions(forms.Form):
    pivot = PIVOT
    split = SPLIT
    pay_failed = forms.BooleanField(
        required=False, help_text="pay for tasks that fail a control (the default, except on MTurk)"
    )
    reject_failed = forms.BooleanField(
        required=False,
        help_text="reject tasks that fail a control, unpaid (MTurk's default; not on Prolific)",
    )
    no_controls = forms.BooleanField(
        required=False, help_text="check nobody: only for raters you trust"
    )


def scale(labels: Mapping[int, Any]) -> forms.Field:
    return forms.TypedChoiceField(
        choices=[(str(value), label) for value, label in labels.items()],
        coerce=int,
        widget=forms.RadioSelect,
        error_messages=dict.fromkeys(["required", "invalid_choice"], _("Please choose an answer.")),
    )


def _dealer(campaign: Campaign, *about: object) -> random.Random:
    """The seed and this code are no secret, so the server's key is mixed in."""
    key = repr((campaign.seed, campaign.name, *about))
    return random.Random(salted_hmac("deal", key, algorithm="sha256").digest())


class Judging(Kind):
    judges = True
    open_link = False
    # It reads 1-5 scores. A majority of three raters also outvotes one who is far from the rest.
    skips_signals: Collection[str] = ("disagrees",)
    section = translations.JUDGING
    swaps = False

    def copy_options(self, campaign: Campaign, options: dict[str, Any]) -> None:
        campaign.options |= {
            "pivot": options["pivot"] or "both",
            "pay_failed": options["pay_failed"],
            "controls": not options["no_controls"],
        }
        if options["reject_failed"]:
            if options["pay_failed"]:
                raise Refused("Tasks that fail a control are either paid or rejected. Choose one.")
            campaign.options["reject_failed"] = True

    def group(self, campaign: Campaign, units: list[Unit]) -> Iterable[list[Unit]]:
        """Shuffle, keeping a scene's items far apart so that each is judged on its own."""
        rng = random.Random(campaign.seed)
        scenes: dict[object, list[Unit]] = defaultdict(list)
        for unit in units:
            scenes[unit.scene_id or unit].append(unit)
        rounds = max(map(len, scenes.values()))
        places = {}
        for views in scenes.values():
            offset = rng.random()
            for unit, turn in zip(views, rng.sample(range(rounds), len(views)), strict=True):
                places[unit] = turn + offset
        return super().group(campaign, sorted(units, key=places.__getitem__))

    def clashes(self, language: str, worker: Worker) -> Exists:
        """Nobody judges their own sentence, or the same item twice."""
        own = Q()
        for side in ("first", "second"):
            writer = f"{side}__answer__assignment__worker"
            own |= Q(**{writer: worker}) | Q(**{f"{writer}__same_as": worker})
            own |= Q(**{f"{side}__recording__assignment__worker": worker})  # they said it
        judged = Item.objects.filter(
            Q(second=OuterRef("second")) | Q(second=None),
            TAKEN_UP,
            first=OuterRef("first"),
            task__campaign__kind=self.name,
            task__assignments__worker=worker,
        )
        mirrored = Item.objects.filter(
            TAKEN_UP,
            first=OuterRef("second"),
            second=OuterRef("first"),
            task__campaign__kind=self.name,
            task__assignments__worker=worker,
        )
        clashing = own | Exists(judged) | Exists(mirrored)
        return Exists(Item.objects.filter(clashing, task=OuterRef("pk")))

    @abstractmethod
    def pools(self, campaign: Campaign) -> list[QuerySet[Control]]:
        """A page has one control from each."""

    def live_pools(self, campaign: Campaign) -> list[QuerySet[Control]]:
        pools = self.pools(campaign) if campaign.options["controls"] else []
        return [pool.filter(retired_at=None) for pool in pools]

    def unchecked(self, campaign: Campaign) -> str:
        if all(pool.exists() for pool in self.live_pools(campaign)):
            return ""
        return f"{campaign} has no controls left to check raters with. {self.remedy(campaign)}"

    def remedy(self, campaign: Campaign) -> str:
        return "Close it and publish again, which makes new ones and buys only what is missing."

    def deal(self, task: Task, worker: Worker | None, turn: str = "") -> Layout:
        campaign = task.campaign
        rng = _dealer(campaign, task.number, worker.pk if worker else turn)
        items = list(task.items.order_by("position").values_list("position", "pivot"))
        entries: list[list[Any]] = [["item", position] for position, _pivot in items]
        shown = {pivot for _position, pivot in items if pivot}
        if turn:
            # Anyone can claim any name, and would find the control by what differs between the
            # pages. So it goes by the task alone, and tasks take the controls in rotation.
            drawn = self.draw_controls(campaign, None, shown, _dealer(campaign), task.number)
        else:
            drawn = self.draw_controls(campaign, worker, shown, rng)
        entries += [["control", pk] for pk in drawn]
        rng.shuffle(entries)
        return {"slots": [[*entry, self.swaps and rng.random() < 0.5] for entry in entries]}

    def draw_controls(
        self,
        campaign: Campaign,
        worker: Worker | None,
        pivots: set[int],
        rng: random.Random,
        skip: int = 0,
    ) -> list[int]:
        """Those whose sentences the rater met longest ago, or never; the owner's before ours."""
        columns = ("pk", "first", "second", "origin", "caption__pivot")
        pools = [
            list(pool.order_by("pk").values_list(*columns)) for pool in self.live_pools(campaign)
        ]
        texts = {pk: [first, second] for pool in pools for pk, first, second, *_rest in pool}
        pages = Assignment.objects.filter(worker=worker, campaign__kind=self.name).order_by("-pk")
        layouts = pages.values_list("layout", flat=True)[:REMEMBERED] if worker else []
        met: dict[int | str, int] = defaultdict(int)  # by control and by sentence; later is higher

        def meet(pk: int, when: int) -> None:
            met.update(dict.fromkeys([pk, *filter(None, texts.get(pk, []))], when))

        for when, layout in enumerate(reversed(list(layouts)), 1):
            for what, pk, _swapped in layout.get("slots", []):
                if what == "control":
                    meet(pk, when)
        drawn = []
        for pool in filter(None, pools):
            rng.shuffle(pool)
            pool.sort(key=lambda row: row[3] != Control.Origin.IMPORT)
            start = skip % len(pool)
            ranks = {
                pk: (met[pk], max(met[first], met[second]), pivot in pivots)
                for pk, first, second, _origin, pivot in pool[start:] + pool[:start]
            }
            # Two controls that shared a sentence on one page would give each other away.
            drawn.append(min(ranks, key=lambda pk: (ranks[pk][1] > REMEMBERED, ranks[pk])))
            meet(drawn[-1], REMEMBERED + 1)
        return drawn

    def slots(self, task: Task, layout: Layout) -> list[Slot]:
        items = {i.position: i for i in items_of(task, shown=("pivot", "first", "second"))}
        entries = layout["slots"]
        dealt = [pk for what, pk, _swapped in entries if what == "control"]
        controls = Control.objects.select_related("caption__pivot").in_bulk(dealt)
        blank = [
            Slot(control=controls[key], swapped=swapped)
            if what == "control"
            else Slot(items[key], swapped=swapped)
            for what, key, swapped in entries
        ]
        return self.show(task.campaign, blank)

    @abstractmethod
    def show(self, campaign: Campaign, slots: list[Slot]) -> list[Slot]:
        """Fill in what each slot shows, alike for items and controls."""

    def explain(self, value: dict[str, Any]) -> list[tuple[str, str]]:
        if not self.rubric:
            return super().explain(value)
        return [
            (key.replace("_a", " of A").replace("_b", " of B"), SCALES[key][value[key]])
            for key in self.rubric.values
            if key in value
        ]

    def passes(self, expected: dict[str, Any], value: dict[str, Any]) -> bool:
        return passes(expected, value) if self.rubric else super().passes(expected, value)

    def failure(self, campaign: Campaign, answers: list[Answer]) -> str:
        """Stored in English, and translated where the rater is told."""
        live = [(a.control, a.value) for a in answers if a.control and not a.control.retired_at]
        return (
            "" if all(self.passes(control.expected, value) for control, value in live) else FAILED
        )
