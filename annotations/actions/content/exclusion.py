"""Leaving a pivot out because a person says so, and bringing it back."""

from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from annotations.actions.content import splits
from annotations.actions.content.splits import DEV, TEST, TRAIN
from annotations.actions.work.transitions import withdraw
from annotations.models import Campaign, Item, Pivot, Task
from annotations.reports.campaigns import erased_items


@dataclass
class Outcome:
    lines: list[str]
    heir: Pivot | None = None
    # Withdrawn from campaigns that go on. Give them to campaigns.replacements.ask.
    items: list[int] = field(default_factory=list)


@transaction.atomic
def exclude(pivot: Pivot, reason: str, actor: str) -> Outcome:
    """Stop using a pivot, or a frame's GIF, and take it off every page at once."""
    scene = pivot.parent or pivot
    problem = reason.strip() or "excluded"
    swaps = splits.retire(scene.collection, {scene.pk: problem})
    heir = swaps[0].heir if swaps else None
    if swaps and not heir:  # Its place stays empty, and so is still its own.
        splits.assign([scene], swaps[0].split, swaps[0].condition)
    Pivot.objects.filter(Q(pk=scene.pk) | Q(parent=scene)).update(excluded=True)
    Pivot.objects.filter(pk=scene.pk).update(problem=problem)
    scene.refresh_from_db()
    splits.log(actor, "pivot.excluded", f"{scene.key}: {problem}")
    done = Outcome([f"Left out {scene.key}."], heir)
    if heir:
        done.lines.append(f"{heir.key} takes its place.")
    _withdraw(scene, done)
    return done


@transaction.atomic
def restore(pivot: Pivot, actor: str) -> Outcome:
    """Make a pivot usable again, and keep the selection at its size if that wastes no work."""
    scene = pivot.parent or pivot
    collection = scene.collection
    splits.lock(collection)
    scene.refresh_from_db()
    if not scene.problem:
        return Outcome([f"{scene.key} was not left out."])
    replaced = scene.replaced
    Pivot.objects.filter(pk=scene.pk).update(problem="", excluded=False, replaced=False)
    scene.frames.update(excluded=False)
    scene.refresh_from_db()
    splits.log(actor, "pivot.restored", scene.key)
    done = Outcome([])
    if scene.split and replaced:
        _make_room(scene, done)
    elif not scene.split and collection.has_selection:
        _compete(scene)
    scene.refresh_from_db()
    done.lines.insert(0, f"{scene.key} is usable again{f', in {scene.split}' * bool(scene.split)}.")
    return done


def _withdraw(scene: Pivot, done: Outcome) -> None:
    """A task keeps its other items. Whoever holds it is paid in full."""
    items = Item.objects.filter(scene=scene, withdrawn=False)
    found = list(items.values_list("pk", "task", "task__campaign__state"))
    items.update(withdrawn=True)
    withdraw(erased_items.among(Task.objects.filter(pk__in=[task for _, task, _ in found])))
    done.items = [pk for pk, _, state in found if state != Campaign.State.CLOSED]
    if found:
        done.lines.append(f"No task shows {scene.key} any more.")


def _make_room(scene: Pivot, done: Outcome) -> None:
    """A published pivot keeps its split, so the last one there that no worker has met leaves."""
    met = Item.objects.filter(
        Q(task__assignments__isnull=False) | Q(task__postings__arrivals__isnull=False),
        scene=OuterRef("pk"),
    )
    peers = splits.usable(scene.collection).filter(
        ~Exists(met), split=scene.split, test_condition=scene.test_condition
    )
    last = splits.last(scene.collection, peers)
    if last is None:
        done.lines.append("Work has begun on all the others, so the selection grows by one.")
        return
    Pivot.objects.filter(pk=last.pk).update(split="", test_condition="", published=False)
    if last == scene:
        done.lines.append("It stays unused, because work has begun on its replacement.")
    else:
        done.lines.append(f"{last.key} makes room for it.")
        _withdraw(last, done)


def _compete(scene: Pivot) -> None:
    """An unpublished pivot displaces the last unpublished one that it outranks."""
    collection = scene.collection
    for group in ([TRAIN], [DEV, TEST]):
        rivals = splits.usable(collection).filter(
            Q(split__in=group, published=False) | Q(pk=scene.pk)
        )
        last = splits.last(collection, rivals)
        if last and last != scene:
            splits.assign([scene], last.split, last.test_condition)
            splits.assign([last], "")
            splits.separate(collection)
            return
