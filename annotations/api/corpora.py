"""Stored corpora."""

from typing import Any

from django.http import StreamingHttpResponse
from rest_framework import serializers

from annotations.actions.corpora import freezing
from annotations.api.base import FILE, Resource, Row, Shown, download, operation
from annotations.corpora import exports, frozen
from annotations.corpora.releases import About
from annotations.forms.corpora import StoredExport
from annotations.models import Corpus


class CorpusSerializer(Row):
    class Meta:
        model = Corpus
        fields = [
            "id", "collection", "name", "first_language", "second_language", "recipe", "created_at",
            "changed_at",
        ]  # fmt: skip


class Deleted(Shown):
    message = serializers.CharField()


class Corpora(Resource):
    """Frozen corpora and imported baselines. `changed_at` is when an erasure took pairs out."""

    queryset = Corpus.objects.all()
    serializer_class = CorpusSerializer
    filterset_fields = ["collection", "name"]

    @operation("get", FILE, StoredExport)
    def export(
        self, corpus: Corpus, format: str, about: list[Any], **part: str
    ) -> StreamingHttpResponse:
        """Stream its pairs."""
        return download(*exports.download(frozen.Frozen(corpus, **part), format, About(*about)))

    @operation("post", Deleted)
    def remove(self, corpus: Corpus) -> dict[str, str]:
        """Delete a frozen corpus, or a baseline that no campaign has shown."""
        return {"message": freezing.delete(corpus, actor=self.actor)}
