"""Freeze a collection's pairs under a name, and delete them again."""

import re
from dataclasses import asdict

from django.db import transaction
from django.db.models import Q

from annotations.actions import bulk
from annotations.corpora.pairs import Pairs
from annotations.corpora.recipes import Recipe
from annotations.lib.advice import operation
from annotations.lib.errors import Refused
from annotations.lib.writing.rows import batches
from annotations.models import Collection, Corpus, Event, Pair, Pivot, Sentence
from annotations.reports.content import dependents


def freeze(collection: Collection, recipe: Recipe, name: str, *, actor: str) -> Corpus:
    """Read it with reports.frozen.Frozen."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise Refused(
            "Name the corpus with at most 100 letters, digits, dots and hyphens.", field="name"
        )
    # Pairing may be slow, so it happens before the write lock is taken.
    pairs = Pairs(collection, recipe)
    rows = [(row.first_id, row.second_id, row.condition, row.split, row.score) for row in pairs]
    if not rows:
        raise Refused(f"There is nothing to freeze. {pairs.summary()}")
    with transaction.atomic():
        corpus, new = Corpus.objects.get_or_create(
            name=name,
            defaults={
                "collection": collection,
                "first_language": recipe.languages[0],
                "second_language": recipe.languages[1],
                "recipe": asdict(recipe),
            },
        )
        if not new:
            raise Refused(
                f"{name} exists. Export it with {operation('export_corpus', corpus=name)}, or "
                "pick a new name.",
                field="name",
            )
        names = ["first_id", "second_id", "condition", "split", "score"]
        bulk.insert(Pair, names, rows, corpus_id=corpus.pk)
        if corpus.pairs.filter(Q(first__text="") | Q(second__text="")).exists():
            raise Refused("Sentences were erased while the corpus was built. Try again.")
        Event.objects.create(actor=actor, action="corpus.frozen", reason=name)
    return corpus


@transaction.atomic
def delete(corpus: Corpus, *, actor: str) -> str:
    """A baseline's sentences go with it. Those of a frozen corpus belong to the collection."""
    sides = Q(pk__in=corpus.pairs.values("first")) | Q(pk__in=corpus.pairs.values("second"))
    own = Sentence.objects.filter(sides, pivot=None)
    if users := dependents.of(own, Pivot.objects.none(), besides=corpus):
        raise Refused(f"{corpus} cannot be deleted. It is used by {users}.")
    ids = list(own.values_list("pk", flat=True))
    corpus.delete()
    for batch in batches(ids):
        Sentence.objects.filter(pk__in=batch, revisions=None).delete()
    Event.objects.create(actor=actor, action="corpus.deleted", reason=corpus.name)
    return f"Deleted the corpus {corpus}."
