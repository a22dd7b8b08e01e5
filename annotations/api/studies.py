"""Laying out a study, following it and steering it."""

from decimal import Decimal
from typing import Any

from django.http import HttpResponse
from rest_framework import serializers

from annotations.actions.studies import creating, final_report, launching, progress, steering
from annotations.api.activity import queued
from annotations.api.base import FILE, Resource, Row, Shown, handler, operation
from annotations.api.inputs import amount
from annotations.forms import fields
from annotations.forms.results import Rendering
from annotations.forms.studies import (
    Adoption,
    Launch,
    NewStudy,
    Skipping,
    StageChange,
    StudyChange,
    StudyDeletion,
)
from annotations.lib.statistics import formats
from annotations.models import Job, Study


class StudySerializer(Row):
    owners_only = ("url", "terms")
    url = serializers.CharField(allow_null=True, help_text="the workers' one link; for owners")
    terms = serializers.JSONField(allow_null=True, help_text="for owners")

    class Meta:
        model = Study
        fields = [
            "id", "name", "url", "plan", "collection", "languages", "options", "terms", "rewards",
            "currency", "budget", "automatic", "created_at",
        ]  # fmt: skip


class StageProgress(Shown):
    name = serializers.CharField()
    title = serializers.CharField()
    state = serializers.CharField(help_text="waiting, ready, running, done or skipped")
    notes = serializers.ListField(child=serializers.CharField(), help_text="what it needs")
    campaigns = serializers.ListField(child=serializers.DictField())
    corpus = serializers.IntegerField(allow_null=True)
    done = serializers.IntegerField()
    places = serializers.IntegerField()
    tasks = serializers.IntegerField(help_text="that a launch would publish")
    reward = amount(allow_null=True)
    cost = amount("of what is not published yet")
    estimate = amount("of the whole stage")
    spent = amount()


class StudyProgress(Shown):
    finished = serializers.BooleanField()
    currency = serializers.CharField()
    budget = amount()
    estimate = amount()
    spent = amount("paid, owed or reserved")
    stages = StageProgress(many=True)
    picture = serializers.ListField(child=serializers.DictField())
    adoptable = serializers.ListField(child=serializers.DictField())


class Told(Shown):
    lines = serializers.ListField(child=serializers.CharField())


class AgreedLaunch(Launch):
    agreed_cost = fields.amount("Cost", "the stages' cost; nothing is launched if it has risen")


class AgreedBudget(fields.Form):
    agreed_cost = fields.amount("Cost", "the study's budget")


class Studies(Resource):
    """A plan with one budget and one link, whose stages own campaigns."""

    queryset = Study.objects.all()
    serializer_class = StudySerializer
    filterset_fields = ["name", "collection", "plan"]

    @handler("post", StudySerializer, NewStudy, status=201)
    def create(self, **given: Any) -> Study:
        """Lay out a study. Nothing is launched."""
        return creating.create(actor=self.actor, **given)

    @operation("get", StudyProgress)
    def progress(self, study: Study) -> dict[str, Any]:
        """Each stage's state, needs and cost, and where the pivots and sentences have got to."""
        return progress.of(study)

    @queued(AgreedLaunch)
    def advance(self, study: Study, agreed_cost: Decimal, **which: Any) -> Job:
        """Launch the stages that are ready, or one of them."""
        agreed = str(agreed_cost)
        return self.start(
            f"Launch {study}", "launch_stages", study=study.pk, agreed=agreed, **which
        )

    @queued(AgreedBudget)
    def run(self, study: Study, agreed_cost: Decimal) -> Job:
        """Agree to the budget. Sync then launches each stage when it is ready."""
        return self.start(f"Run {study}", "run_study", study=study.pk, agreed=str(agreed_cost))

    @operation("post", Told)
    def hold(self, study: Study) -> dict[str, Any]:
        """Go back to launching by hand."""
        return {"lines": launching.hold(study, actor=self.actor)}

    @operation("post", Told, StudyChange)
    def change(self, study: Study, **given: Any) -> dict[str, Any]:
        """Change its budget or currency, or the terms of the work that is still to do."""
        return {"lines": steering.change(study, actor=self.actor, **given)}

    @operation("post", Told, StageChange)
    def change_stage(self, study: Study, **given: Any) -> dict[str, Any]:
        """Change one stage's terms."""
        return {"lines": steering.change_stage(study, actor=self.actor, **given)}

    @operation("post", Told, Skipping)
    def skip(self, study: Study, **given: Any) -> dict[str, Any]:
        """Go on without the rest of a stage."""
        return {"lines": steering.skip(study, actor=self.actor, **given)}

    @operation("post", Told, Adoption)
    def adopt(self, study: Study, **given: Any) -> dict[str, Any]:
        """Make an existing campaign part of it."""
        return {"lines": steering.adopt(study, actor=self.actor, **given)}

    @operation("post", Told, StudyDeletion)
    def remove(self, study: Study) -> dict[str, Any]:
        """Delete a study that nothing depends on."""
        return {"lines": steering.delete(study, actor=self.actor)}

    @operation("get", {(200, "application/json"): dict, **FILE}, Rendering)
    def report(self, study: Study, format: str) -> HttpResponse:
        """Its one report: cost, pairs, and its stages' statistics."""
        content = formats.render(final_report.build(study), format)
        return HttpResponse(content, formats.FORMATS[format][1])
