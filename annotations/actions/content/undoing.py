"""Taking out what an import added, as long as nothing depends on it."""

from typing import Any

from django.db import models, transaction
from django.db.models import Max, Q, QuerySet

from annotations.actions.content import descriptions, splits
from annotations.actions.corpora import freezing
from annotations.lib.errors import Refused
from annotations.models import Collection, Import, Pivot, Sentence
from annotations.reports.content import dependents


def highest_ids() -> tuple[int, int]:
    """Of pivots and of sentences. An import reads them before and after it writes."""
    last = {"last": Max("pk", default=0)}
    return Pivot.objects.aggregate(**last)["last"], Sentence.objects.aggregate(**last)["last"]


@transaction.atomic
def undo(*, number: int, actor: str) -> dict[str, Any]:
    found = Import.objects.filter(pk=number).first()
    if found is None:
        raise Refused(f"There is no import {number}, or it has been undone.")
    lines = [f"Undid the import of {found.file}."]
    if found.corpus:
        freezing.delete(found.corpus, actor=actor)
    elif found.ratings:
        found.ratings.delete()
    elif found.collection:
        lines += _from_collection(found, found.collection)
    Import.objects.filter(pk=number).delete()
    splits.log(actor, "import.undone", f"{found.file}: {found.summary}")
    return {"lines": lines}


def _from_collection(found: Import, collection: Collection) -> list[str]:
    splits.lock(collection)
    own = Q(pk__gt=found.pivots[0], pk__lte=found.pivots[1], collection=collection, frame="")
    # Frames go with their GIFs. One that was only described stays, as it would if extracted.
    pivots = Pivot.objects.filter(own | Q(parent__in=Pivot.objects.filter(own)))
    added = Sentence.objects.filter(
        pk__gt=found.sentences[0],
        pk__lte=found.sentences[1],
        pivot__collection=collection,
        answer=None,
        revises=None,
    )
    corrections: list[int] = []
    newer = Sentence.objects.filter(revises__in=added)
    while ids := list(newer.values_list("pk", flat=True)):
        corrections, newer = corrections + ids, Sentence.objects.filter(revises__in=ids)
    sentences = Sentence.objects.filter(Q(pk__in=added) | Q(pk__in=corrections))
    if users := dependents.of(sentences, pivots):
        raise Refused(f"The import of {found.file} cannot be undone. It is used by {users}.")
    scored = sentences.filter(language=collection.language, system="").exclude(pivot__in=pivots)
    rescored = set(scored.values_list("pivot", flat=True))
    selected = pivots.exclude(split="").exists()
    removed = _remove(sentences), _remove(pivots)
    descriptions.rescore(collection, rescored)
    lines = ["Sentences removed: {:,}. Pivots and frames removed: {:,}.".format(*removed)]
    if not collection.pivots.exists() and not _is_used(collection):
        lines.append(f"The collection {collection} was left empty, and is removed too.")
        collection.delete()
    elif selected or (rescored and collection.has_selection):
        lines.append("The selection was made with them. Select again to bring it up to date.")
    return lines


def _remove(rows: QuerySet[Any]) -> int:
    """delete() would first read every row, and there may be millions."""
    return rows._raw_delete(rows.db)


def _is_used(collection: Collection) -> bool:
    return any(
        relation.related_model.objects.filter(**{relation.field.name: collection}).exists()
        for relation in dependents.relations(Collection)
        if relation.on_delete is models.PROTECT
    )
