"""What a task kind provides. A kind reads the database but never writes to it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django import forms
from django.db.models import Exists, QuerySet
from django.utils.functional import Promise

from annotations.lib.glossing import Gloss
from annotations.lib.judgements import Rubric
from annotations.lib.signals import Flag
from annotations.lib.statistics.report import Report
from annotations.lib.writing.rows import batches
from annotations.models import (
    Answer,
    Campaign,
    Control,
    Item,
    Pivot,
    Sentence,
    Task,
    Worker,
    prepared,
)
from annotations.models.content import PivotQuerySet
from annotations.reports.campaigns import coverage
from annotations.reports.results.judgements import Source

Layout = dict[str, Any]


class Unit(NamedTuple):
    """Something to ask about, before it is an Item."""

    wanted: int  # answers, counting those that campaigns have collected or will collect
    scene_id: int | None
    pivot_id: int | None  # also None for a frame that has not been extracted yet
    first_id: int | None = None
    second_id: int | None = None
    condition: str = ""
    gloss: Gloss | None = None
    recording_id: int | None = None

    @property
    def key(self) -> coverage.Key:
        return self.pivot_id, self.first_id, self.second_id, self.recording_id


class Media(NamedTuple):
    """What must be ready to show before a campaign opens."""

    scenes: PivotQuerySet  # best first
    originals: bool
    frames: Sequence[str] = ()
    limited: bool = True  # a limit of N needs only the first N scenes


@dataclass(frozen=True)
class Slot:
    """One question on a worker's page. Templates of kinds with controls read only what is shown."""

    item: Item | None = None
    control: Control | None = None
    swapped: bool = False
    # What is shown: a pivot or a source sentence, and the texts to judge in the page's order.
    pivot: Pivot | None = None
    source: str = ""
    texts: Sequence[str] = ()
    may_repeat: bool = False  # an earlier question may rightly have the same answer
    source_erased: bool = False

    @property
    def erased(self) -> bool:
        """Something that it shows was erased or excluded after the task was published."""
        caption = self.control and self.control.caption
        if (self.item and self.item.withdrawn) or (
            caption and caption.pivot and caption.pivot.excluded
        ):
            return True
        return self.source_erased or "" in self.texts


def choice(help_text: str, *values: str) -> forms.ChoiceField:
    choices = [(value, value) for value in values]
    return forms.ChoiceField(choices=choices, required=False, help_text=help_text)


# Kinds that share an option share its flag, and so its help.
PIVOT = choice(
    "GIFs, or frames and stills, or both (default: gif to describe, else both)",
    *("gif", "image", "both"),
)
SPLIT = choice(
    "the selected pivots, or those held out for test sets (default: train to describe or rate, "
    "heldout to translate, both to compare or grade)",
    *("train", "heldout"),
)

SOURCE = forms.CharField(
    max_length=100,
    required=False,
    help_text="the language of the sentences to rewrite or translate (default: the collected one "
    "to rewrite, the collection's to translate); to compare or grade, show each pivot's sentence "
    "in it instead of its media",
)


@prepared.select
def items_of(task: Task, *, shown: tuple[str, ...]) -> QuerySet[Item]:
    return Item.objects.filter(task=task).select_related(*shown).order_by("position")


class Kind(ABC):
    name: str
    label: str  # for researchers, in a menu of kinds
    title: str | Promise  # for workers, so translated
    per_task = 5
    redundancy = 1
    # Judgements need raters who really are different people, which an open link cannot show.
    open_link = True
    # Its fields become flags of publish_hits, inputs on the campaign page and keys in the API.
    Options: type[forms.Form] = forms.Form

    separate_option = ""  # campaigns that differ in this option do not cover each other's items

    # What it collects. Writing sets the first and Judging the second.
    writes = False
    judges = False
    describes = False  # it shows only a pivot, and a task holds one condition
    translates = False  # bilinguals translate the sentence shown, which makes a test set
    listens = False  # it plays a worker's recording
    rubric: Rubric | None = None  # its judgements are on one of the usual scales

    # Which options its report takes.
    reports_against = False
    takes_majority = False

    skips_signals: Collection[str] = ()  # those that honest work of this kind would set off

    # In the translation editor: the heading for the texts of its module, its templates and these
    # other modules of kinds/. Without one, its label serves.
    section = ""
    other_modules: Collection[str] = ()

    @abstractmethod
    def configure(self, campaign: Campaign, options: dict[str, Any]) -> str:
        """Store the cleaned Options in the unsaved campaign; return a name for it."""

    def title_in(self, campaign: Campaign) -> str | Promise:
        return self.title

    def usual_limit(self, campaign: Campaign) -> int | None:
        """How many pivots to take when no limit is given; None for all."""
        return None

    def media(self, campaign: Campaign) -> Media | None:
        return None

    @abstractmethod
    def units(self, campaign: Campaign, limit: int | None) -> Iterable[Unit]:
        """All that the campaign asks about, covered or not. Refuse if there is nothing."""

    def imported(self, campaign: Campaign) -> QuerySet[Sentence]:
        """Imported sentences that `units` takes in place of an answer."""
        return Sentence.objects.none()

    def notes(self, campaign: Campaign, units: list[Unit], limit: int | None) -> list[str]:
        """What the owner should know about these units before paying for them."""
        return []

    def group(self, campaign: Campaign, units: list[Unit]) -> Iterable[list[Unit]]:
        """Cut units into tasks."""
        return batches(units, campaign.per_task)

    @abstractmethod
    def clashes(self, language: str, worker: Worker) -> Exists:
        """A filter on tasks, true for those that this worker must not be given.

        It is compiled once (models.prepared), so use the arguments only as values in filters.
        """

    def new_controls(self, campaign: Campaign) -> list[Control]:
        """The unsaved controls that the campaign lacks, once its tasks are saved."""
        return []

    def unchecked(self, campaign: Campaign) -> str:
        """If the campaign should have controls and has none left, say so and what to do."""
        return ""

    def deal(self, task: Task, worker: Worker | None, turn: str = "") -> Layout:
        """Draw whatever differs from one worker's page to the next, as JSON they must not see.

        `turn` is the name claimed by a visitor whom their marketplace has yet to confirm.
        """
        return {}

    def slots(self, task: Task, layout: Layout) -> list[Slot]:
        return [Slot(item) for item in items_of(task, shown=("pivot",))]

    @abstractmethod
    def fields(self, campaign: Campaign, slot: Slot, earlier: list[Any]) -> dict[str, forms.Field]:
        """One slot's inputs. `earlier` fills with the page's sentences as they are cleaned."""

    def value(self, slot: Slot, cleaned: dict[str, Any]) -> dict[str, Any]:
        """What is stored for a slot."""
        return cleaned

    def sentences(self, campaign: Campaign, answers: list[Answer]) -> list[Sentence]:
        """The unsaved sentences that these answers are."""
        return []

    def explain(self, value: dict[str, Any]) -> list[tuple[str, str]]:
        """An answer for a reviewer, as labels and texts. Its sentence is shown apart."""
        return [(key, str(each)) for key, each in value.items() if key not in ("text", "pasted")]

    def passes(self, expected: dict[str, Any], value: dict[str, Any]) -> bool:
        """Whether this answer to one of its controls is right."""
        return all(value.get(key) == each for key, each in expected.items())

    def failure(self, campaign: Campaign, answers: list[Answer]) -> str:
        """Why the work fails its controls; "" if it passes."""
        return ""

    def flags(self, answers: list[Answer]) -> list[Flag]:
        """This kind's own reasons for a person to look at the work."""
        return []

    @abstractmethod
    def report(
        self, title: str, sources: list[Source], *, seed: int, min_ratings: int | None
    ) -> Report:
        """Its statistics. There is one source, unless it `reports_against` others.

        Import lib.statistics' methods here: they load NumPy.
        """
