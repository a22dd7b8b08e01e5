"""What a task kind provides. A kind reads the database but never writes to it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django import forms
from django.db.models import Exists
from django.utils.functional import Promise

from annotations.lib.writing.rows import batches
from annotations.models import Answer, Campaign, Control, Item, Sentence, Task, Worker
from annotations.models.content import PivotQuerySet

Layout = dict[str, Any]


class Unit(NamedTuple):
    """Something to ask about, before it is an Item."""

    wanted: int  # answers, counting those that campaigns have collected or will collect
    scene_id: int | None
    pivot_id: int | None  # also None for a frame that has not been extracted yet
    first_id: int | None = None
    second_id: int | None = None
    condition: str = ""


class Media(NamedTuple):
    """What must be ready to show before a campaign opens."""

    scenes: PivotQuerySet  # best first
    originals: bool
    frames: Sequence[str] = ()


@dataclass(frozen=True)
class Slot:
    """One question on a worker's page."""

    item: Item | None = None
    control: Control | None = None
    swapped: bool = False


class Kind(ABC):
    name: str
    title: str | Promise  # for workers, so translated
    per_task = 5
    redundancy = 1
    # Judgements need raters who really are different people, which an open link cannot show.
    open_link = True
    # Its fields become flags of publish_hits, inputs on the campaign page and keys in the API.
    Options: type[forms.Form] = forms.Form

    @abstractmethod
    def configure(self, campaign: Campaign, options: dict[str, Any]) -> str:
        """Store the cleaned Options in the unsaved campaign; return a name for it."""

    def media(self, campaign: Campaign) -> Media | None:
        return None

    @abstractmethod
    def units(self, campaign: Campaign, limit: int | None) -> Iterable[Unit]:
        """All that the campaign asks about, covered or not. Refuse if there is nothing."""

    def group(self, campaign: Campaign, units: list[Unit]) -> Iterable[list[Unit]]:
        """Cut units into tasks."""
        return batches(units, campaign.per_task)

    @abstractmethod
    def clashes(self, campaign: Campaign, worker: Worker) -> Exists:
        """A filter on tasks, true for those that this worker must not be given."""

    def deal(self, task: Task, worker: Worker | None) -> Layout:
        """Draw whatever differs from one worker's page to the next. It must be JSON."""
        return {}

    def slots(self, task: Task, layout: Layout) -> list[Slot]:
        items = Item.objects.filter(task=task).select_related("pivot").order_by("position")
        return [Slot(item) for item in items]

    @abstractmethod
    def fields(self, campaign: Campaign, earlier: list[Any]) -> dict[str, forms.Field]:
        """One slot's inputs. `earlier` fills with the page's values as they are cleaned."""

    def value(self, slot: Slot, cleaned: dict[str, Any]) -> dict[str, Any]:
        """What is stored for a slot."""
        return cleaned

    def sentences(self, campaign: Campaign, answers: list[Answer]) -> list[Sentence]:
        """The unsaved sentences that these answers are."""
        return []

    def failure(self, campaign: Campaign, answers: list[Answer]) -> str:
        """Why the work fails its controls; "" if it passes."""
        return ""
