"""Pivots, sentences and controls."""

from typing import Any

from django_filters import rest_framework as filters
from rest_framework import serializers

from annotations.actions.campaigns import skipped
from annotations.actions.content import exclusion, sentences
from annotations.actions.quality import controls
from annotations.api.base import CSV, FILE, Resource, Row, Shown, download, operation
from annotations.api.lists import Filters, Switch
from annotations.forms.review import Correction, Reason
from annotations.lib.writing import csv_chunks
from annotations.models import Collection, Control, Pivot, Sentence
from annotations.models.roles import Role
from annotations.models.skips import for_the_owner
from annotations.reports.quality.controls import COLUMNS, listing


class PivotSerializer(Row):
    class Meta:
        model = Pivot
        fields = [
            "id", "collection", "key", "type", "parent", "frame", "overlap_f1", "split",
            "test_condition", "published", "excluded", "problem", "file_url", "preview_url",
            "sha256", "width", "height",
        ]  # fmt: skip


class Exclusion(Shown):
    pivot = PivotSerializer()
    replacement = PivotSerializer(allow_null=True)


class PivotFilters(Filters):
    skipped = Switch(method="waiting", label="Skipped, and waiting for a decision")

    class Meta:
        model = Pivot
        fields = {
            **{
                name: ["exact"]
                for name in (
                    "collection",
                    "key",
                    "type",
                    "split",
                    "parent",
                    "published",
                    "excluded",
                )
            },
            "overlap_f1": ["gte", "lte"],
        }

    def waiting(self, pivots: Any, name: str, wanted: bool) -> Any:
        return (pivots.filter if wanted else pivots.exclude)(pk__in=for_the_owner())


class Pivots(Resource):
    """What workers describe. A frame has its GIF as `parent`."""

    queryset = Pivot.objects.all()
    serializer_class = PivotSerializer
    filterset_class = PivotFilters

    @operation("post", Exclusion, Reason, role=Role.REVIEWER)
    def exclude(self, pivot: Pivot, reason: str) -> dict[str, Any]:
        """Leave out an unsuitable pivot; the next best takes its place.

        It leaves every task at once. A job then asks for a replacement in each of its campaigns.
        """
        heir = self._replacing(pivot, exclusion.exclude(pivot, reason, self.actor)).heir
        return {"pivot": self.get_object(), "replacement": heir and self.queryset.get(pk=heir.pk)}

    @operation("post", PivotSerializer, role=Role.REVIEWER)
    def restore(self, pivot: Pivot) -> Pivot:
        """Make a pivot usable again."""
        self._replacing(pivot, exclusion.restore(pivot, self.actor))
        return self.get_object()

    @operation("post", PivotSerializer, role=Role.REVIEWER)
    def keep(self, pivot: Pivot) -> Pivot:
        """Ask other workers about a pivot that some have skipped."""
        skipped.keep(pivot, self.actor)
        return pivot

    def _replacing(self, pivot: Pivot, done: exclusion.Outcome) -> exclusion.Outcome:
        if done.items:
            self.start(
                f"Fill the tasks after the change to {pivot}", "replace_pivot", items=done.items
            )
        return done


class SentenceSerializer(Row):
    class Meta:
        model = Sentence
        fields = [
            "id", "pivot", "language", "text", "origin", "system", "source", "answer", "revises",
            "current", "recording",
        ]  # fmt: skip


class SentenceFilters(Filters):
    collection = filters.ModelChoiceFilter("pivot__collection", queryset=Collection.objects.all())

    class Meta:
        model = Sentence
        fields = ["pivot", "language", "origin", "system", "current", "recording"]


class Sentences(Resource):
    """Every sentence, including those of rejected work. Only exports keep to what counts."""

    queryset = Sentence.objects.all()
    serializer_class = SentenceSerializer
    limited, language_field = True, "language"
    filterset_class = SentenceFilters

    @operation("post", SentenceSerializer, Reason, role=Role.REVIEWER)
    def drop(self, sentence: Sentence, reason: str) -> Sentence:
        """Take it out of the data. Its writer's pay stands, and publishing asks for it again."""
        sentences.drop(sentence, actor=self.actor, reason=reason)
        return sentence

    @operation("post", SentenceSerializer, Correction, role=Role.REVIEWER)
    def correct(self, sentence: Sentence, text: str) -> Sentence:
        """Returns the revision. The original is kept."""
        return sentences.correct(sentence, text, actor=self.actor)


class ControlSerializer(Row):
    class Meta:
        model = Control
        fields = [
            "id", "kind", "origin", "language", "second_language", "first", "second", "campaign",
            "caption", "expected", "retired_at",
        ]  # fmt: skip


class Retirement(Shown):
    overturned = serializers.IntegerField(help_text="rejections that it had caused")


class Controls(Resource):
    """Items with a known answer, which check raters."""

    queryset = Control.objects.all()
    serializer_class = ControlSerializer
    filterset_fields = ["kind", "origin", "campaign"]

    @operation("post", Retirement)
    def retire(self, control: Control) -> dict[str, int]:
        """Stop using a control, and overturn the rejections it caused."""
        return {"overturned": controls.retire(control, actor=self.actor)}

    @operation("get", FILE, detail=False)
    def export(self) -> Any:
        """CSV of how raters fared on each, the most failed first."""
        return download("controls.csv", CSV, csv_chunks(COLUMNS, listing()))
