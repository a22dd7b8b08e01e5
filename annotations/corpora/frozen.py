"""The pairs of a named corpus, which later work and corrections do not change."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from django.db.models import Case, Q, Value, When
from django.db.models.functions import Coalesce

from annotations.corpora.pairing import PAIRED, REWRITTEN, TRANSLATED
from annotations.corpora.pairs import Pairs, Row
from annotations.corpora.recipes import Recipe
from annotations.lib.errors import Refused
from annotations.lib.languages import shortest
from annotations.lib.statistics import phrases
from annotations.models import Corpus, Sentence
from annotations.reports.content import sandbox


def named(name: str) -> Corpus:
    if corpus := Corpus.objects.filter(name=name).first():
        return corpus
    names = ", ".join(Corpus.objects.order_by("name").values_list("name", flat=True))
    raise Refused(f"There is no corpus named {name}. Corpora: {names or 'none yet'}.")


def stored_recipe(fields: Mapping[str, Any]) -> Recipe:
    """The reverse of dataclasses.asdict, after a trip through JSON."""
    first, second = map(shortest, fields["languages"])
    return Recipe(**{"frame_study": True, **fields, "languages": (first, second)})


class Frozen(Pairs):
    """All of a frozen corpus or an imported baseline, or one split or condition of it."""

    def __init__(self, corpus: Corpus, split: str | None = None, pivot: str | None = None) -> None:
        languages = (corpus.first_language, corpus.second_language)
        made = stored_recipe({"split": "all", **corpus.recipe, "languages": languages})
        recipe = replace(made, split=split or made.split, pivot=pivot or made.pivot)
        super().__init__(corpus.collection, recipe)
        self.corpus = corpus

    def __iter__(self) -> Iterator[Row]:
        self.tally = Counter()
        pairs = self.corpus.pairs.order_by("pk")
        if self.recipe.split != "all":
            pairs = pairs.filter(split=self.recipe.split)
        if self.recipe.pivot != "both":
            pairs = pairs.filter(condition=self.recipe.pivot)
        own = "second" if self.recipe.languages[0] == self.collection.language else "first"
        rows = pairs.values_list(
            *(own, "first__pivot__key", "condition", "split", "first__text", "second__text"),
            *("score", "first_id", "second_id", Coalesce("first__pivot__parent", "first__pivot")),
            Case(
                When(~Q(first__certainty="", second__certainty=""), then=Value(REWRITTEN)),
                When(~Q(first__source=None, second__source=None), then=Value(TRANSLATED)),
                # We do not know how an imported baseline's pairs were made.
                default=Value(PAIRED if self.corpus.recipe else ""),
            ),
        )
        for number, key, *rest in rows.iterator(5_000):
            self.tally["pairs"] += 1
            yield Row(number, key or "", *rest)

    @property
    def change(self) -> str:
        if not (when := self.corpus.changed_at):
            return ""
        return (
            f"Pairs were removed on {when:%Y-%m-%d}, when a worker's data was erased or withdrawn."
        )

    def summary(self) -> str:
        size = phrases.count(self.tally["pairs"], "pair")
        told = f"{size} of the corpus {self.corpus}. {self.change}".strip()
        typed = Sentence.objects.filter(answer__assignment__campaign__live=False)
        trial = self.corpus.pairs.filter(Q(first__in=typed) | Q(second__in=typed)).exists()
        return "\n".join([told, *[sandbox.TRIAL] * trial, *self.notes])
