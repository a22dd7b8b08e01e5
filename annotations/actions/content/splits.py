"""Which pivot is in which split. Selection and media preparation move pivots only through here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from django.db import transaction
from django.db.models import Case, Count, F, QuerySet, Value, When

from annotations.actions import bulk
from annotations.actions.content import copies
from annotations.lib.advice import operation
from annotations.lib.errors import Refused
from annotations.lib.writing.rows import batches
from annotations.models import Collection, Event, Pivot
from annotations.models.content import PivotQuerySet
from annotations.reports import draws

TRAIN, DEV, TEST = Pivot.Split.TRAIN, Pivot.Split.DEV, Pivot.Split.TEST


@dataclass(frozen=True)
class Swap:
    """A pivot that left, the place it had, and who took it."""

    pivot: Pivot
    split: str
    condition: str
    heir: Pivot | None


def lock(collection: Collection) -> None:
    """Wait for any other change of roles. Publishing takes the same lock."""
    row = Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)
    collection.has_selection, collection.seed = row.has_selection, row.seed


def usable(collection: Collection) -> PivotQuerySet:
    return Pivot.objects.filter(collection=collection, problem="").ranked()


def chosen(collection: Collection) -> PivotQuerySet:
    return usable(collection).exclude(split="")


def in_use(collection: Collection) -> PivotQuerySet:
    return chosen(collection) if collection.has_selection else usable(collection)


def require_some(pivots: PivotQuerySet) -> None:
    if not pivots.exists():
        raise Refused(
            f"No pivot is usable. See why with {operation('export_pivots', details=True)}."
        )


def in_order(pivots: PivotQuerySet, seed: int) -> Iterator[Pivot]:
    """Ranked pivots, best first. Those with no score are drawn: names often sort by subject."""
    scored, start, size = pivots.exclude(overlap_f1=None), 0, 500
    while some := list(scored[start : start + size]):
        yield from some
        start, size = start + size, 4 * size
    for ids in batches(_drawn(pivots, seed), 500):
        found = Pivot.objects.in_bulk(ids)
        yield from (found[pk] for pk in ids)


def last(collection: Collection, pivots: PivotQuerySet) -> Pivot | None:
    """The last in that order."""
    drawn = _drawn(pivots, collection.seed)
    return pivots.get(pk=drawn[-1]) if drawn else pivots.reverse().first()


def _drawn(pivots: PivotQuerySet, seed: int) -> list[int]:
    rows = pivots.filter(overlap_f1=None).order_by().values_list("pk", "key")
    return [pk for _, pk in sorted((draws.lot(seed, key), pk) for pk, key in rows.iterator())]


def next_best(collection: Collection, count: int, *, held_out: bool) -> list[Pivot]:
    """Unused pivots that would leak nothing. Training data may repeat itself; test data may not."""
    # A published pivot has been seen in its split, even if it was excluded since.
    rivals = Pivot.objects.filter(collection=collection).exclude(split="")
    if not held_out:
        rivals = rivals.exclude(split=TRAIN)
    spare = in_order(usable(collection).filter(split=""), collection.seed)
    if not count or not (held_out or rivals.exists()):
        return list(islice(spare, count))
    taken, found = copies.Known(rivals), list[Pivot]()
    while candidates := list(islice(spare, count - len(found))):
        copies.hash_files(candidates)
        for pivot in candidates:
            if pivot not in taken:
                found.append(pivot)
                if held_out:
                    taken.add(pivot)
    return found


def assign(pivots: Iterable[Pivot], split: str, condition: str = "") -> None:
    for batch in batches(pivots):
        rows = Pivot.objects.filter(pk__in=[pivot.pk for pivot in batch])
        # Only a GIF can be tested in two forms.
        as_gif = When(type="gif", then=Value("gif" if condition == "text" else condition))
        rows.update(
            split=split, test_condition=Case(as_gif, default=F("type")) if condition else ""
        )
        for pivot in batch:
            pivot.split = split
            pivot.test_condition = condition and (
                condition if condition == "image" and pivot.type == "gif" else pivot.type
            )


@transaction.atomic
def retire(collection: Collection, problems: dict[int, str]) -> list[Swap]:
    """Record why pivots cannot be used, and give their places to the next best."""
    lock(collection)
    leaving = [row for ids in batches(problems) for row in usable(collection).filter(pk__in=ids)]
    for pivot in leaving:
        pivot.problem = problems[pivot.pk]
    bulk.update(Pivot, "problem", {pivot.pk: pivot.problem for pivot in leaving})
    return _replace(collection, leaving)


@transaction.atomic
def reinstate(collection: Collection, swap: Swap) -> None:
    """Undo a retirement. The heir may have left since, so the last of that split makes room."""
    lock(collection)
    if swap.heir:
        peers = chosen(collection).filter(split=swap.split, published=False).reverse()
        if last := peers.filter(test_condition=swap.heir.test_condition).first():
            assign([last], "")
    Pivot.objects.filter(pk=swap.pivot.pk).update(
        problem="", replaced=False, split=swap.split, test_condition=swap.condition
    )


def separate(collection: Collection) -> list[Swap]:
    """Leave each file and each scene in one split only."""
    return _separate_files(collection) + _separate_scenes(collection)


def _separate_scenes(collection: Collection) -> list[Swap]:
    """For media that arrived after the selection. A published pivot never moves for its looks."""
    known = chosen(collection).filter(look__gt="")
    if not known.filter(published=False).exists() or not known.exclude(split=TRAIN).exists():
        return []
    with transaction.atomic():
        lock(collection)
        kept: dict[str, copies.Known] = {
            name: copies.Known(known.filter(split=name, published=True))
            for name in (TRAIN, DEV, TEST)
        }
        leaving = []
        for pivot in known.filter(published=False):
            if any(pivot in media for name, media in kept.items() if name != pivot.split):
                leaving.append(pivot)
            else:
                kept[pivot.split].add(pivot)
        return _replace(collection, leaving)


def _separate_files(collection: Collection) -> list[Swap]:
    """Identical media stays in the published copy's split, else in the best copy's."""
    known = chosen(collection).exclude(sha256="")
    spread = known.order_by().values("sha256").annotate(splits=Count("split", distinct=True))
    shared: QuerySet = spread.filter(splits__gt=1).values("sha256")
    if not shared.exists():
        return []
    with transaction.atomic():
        lock(collection)
        kept: dict[str, Pivot] = {}
        leaving = []
        for pivot in sorted(known.filter(sha256__in=shared), key=lambda row: not row.published):
            first = kept.setdefault(pivot.sha256, pivot)
            if pivot.split != first.split:
                leaving.append(pivot)
                # An unpublished copy can still serve in its twin's split, so it stays usable.
                if pivot.published:
                    pivot.problem = f"the same file as {first.key}, which is in {first.split}"
                    pivot.save(update_fields=["problem"])
        return _replace(collection, leaving)


def log(actor: str, action: str, reason: str) -> None:
    Event.objects.create(actor=actor, action=action, reason=reason)


def _replace(collection: Collection, leaving: list[Pivot]) -> list[Swap]:
    roles = {pivot.pk: (pivot.split, pivot.test_condition) for pivot in leaving}
    assign([pivot for pivot in leaving if not pivot.published], "")
    heirs: dict[int, Pivot] = {}
    for splits in ([TRAIN], [DEV, TEST]):
        vacated = [pk for pk, (split, _) in roles.items() if split in splits]
        if vacated and collection.has_selection:
            found = next_best(collection, len(vacated), held_out=TRAIN not in splits)
            for pk, heir in zip(vacated, found, strict=False):
                assign([heir], *roles[pk])
                heirs[pk] = heir
    kept_role = [pivot.pk for pivot in leaving if pivot.published and pivot.pk in heirs]
    bulk.update(Pivot, "replaced", dict.fromkeys(kept_role, True))
    return [Swap(pivot, *roles[pivot.pk], heirs.get(pivot.pk)) for pivot in leaving]
