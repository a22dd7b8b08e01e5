"""Which pairs a corpus has, and downloading them."""

from typing import Any

from django.http import StreamingHttpResponse
from rest_framework import serializers

from annotations.api.base import FILE, Resource, Row, download, operation
from annotations.api.inputs import Input, choice, flag, names, text, whole
from annotations.lib.errors import Refused
from annotations.models import Collection, Corpus
from annotations.reports import corpora, exports, frozen
from annotations.reports.releases import About


class Part(Input):
    pivot = choice(corpora.CONDITIONS, "the condition (default: both)")
    split = choice(corpora.SPLITS, "default: train; in a release, all; of a corpus, all it has")


class Pairing(Part):
    pair = text("the two languages, such as hi-en", required=True)
    seed = whole("for pairing (default: the collection's)")
    include_held = flag("also work that is held for review")
    pairing = choice(corpora.PAIRINGS, "a description at random, or the best-matching one")
    keep = serializers.FloatField(
        min_value=0.0001, max_value=1, required=False, help_text="only this best-scoring fraction"
    )
    best_only = flag("one pair a pivot, its best")


def recipe(collection: Collection, pair: str, **given: Any) -> corpora.Recipe:
    return corpora.Recipe(corpora.language_pair(pair), **{"seed": collection.seed, **given})


class Format(Input):
    format = choice(exports.FORMATS, "text, tmx and release come as a zip", default="csv")
    license = text("for a release's card, such as cc-by-4.0", default="")
    pivot_terms = text("for a release's card: where the pivots are from", 2000, default="")
    ratings = names("for a release's card: rating rounds to quote", 20, default=list)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        about = About(given.pop("license"), given.pop("pivot_terms"), given.pop("ratings"))
        if given["format"] != "release" and about != About():
            raise Refused("license, pivot_terms and ratings go with format=release.")
        return given | {"about": about}


class StoredExport(Part, Format):
    pass


class CorpusSerializer(Row):
    class Meta:
        model = Corpus
        fields = [
            "id", "collection", "name", "first_language", "second_language", "recipe", "created_at",
            "changed_at",
        ]  # fmt: skip


class Corpora(Resource):
    """Frozen corpora and imported baselines. `changed_at` is when an erasure took pairs out."""

    queryset = Corpus.objects.all()
    serializer_class = CorpusSerializer
    filterset_fields = ["collection", "name"]

    @operation("get", FILE, StoredExport)
    def export(
        self, corpus: Corpus, format: str, about: About, **part: str
    ) -> StreamingHttpResponse:
        """Stream its pairs."""
        return download(*exports.download(frozen.Frozen(corpus, **part), format, about))
