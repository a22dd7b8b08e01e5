"""Jobs, the audit log, and who the token belongs to."""

from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.http import FileResponse, Http404
from django.urls import reverse
from rest_framework import serializers

from annotations.actions.installation import job_files
from annotations.api.base import FILE, Endpoints, Resource, Row, Shown, handler, operation
from annotations.lib import advice
from annotations.models import Event, Job
from annotations.models.roles import Role, languages_of, may, role_of


class JobResult(Shown):
    lines = serializers.ListField(child=serializers.CharField(), required=False)
    collection = serializers.IntegerField(required=False)
    campaign = serializers.IntegerField(required=False)
    study = serializers.IntegerField(required=False)
    corpus = serializers.IntegerField(required=False)
    worker = serializers.IntegerField(required=False)
    report = serializers.CharField(required=False)
    evaluation = serializers.CharField(required=False)


class JobSerializer(Row):
    url = serializers.SerializerMethodField(help_text="ask again until it is done or failed")
    result = JobResult()
    error = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = [
            "id", "url", "title", "actor", "state", "step", "done", "total", "result", "error",
            "created_at",
        ]  # fmt: skip

    def get_error(self, job: Job) -> str:
        return advice.explain(job.refusal)

    def get_url(self, job: Job) -> str:
        return settings.PUBLIC_URL + reverse("api:jobs-detail", args=[job.pk])


# An operation that answers with a job.
queued = partial(operation, "post", JobSerializer, status=202)


class Jobs(Resource):
    """Long work and its progress. Owners see everyone's, others their own."""

    queryset = Job.objects.defer("arguments")
    serializer_class = JobSerializer
    filterset_fields = ["state", "actor"]

    def get_queryset(self) -> QuerySet[Job]:
        jobs = super().get_queryset()
        return jobs if may(self.request.user, Role.OWNER) else jobs.filter(actor=self.actor)

    @operation("get", FILE)
    def file(self, job: Job) -> FileResponse:
        """The file that a job made. It is kept for a day."""
        private = job.result.get("private") and not may(self.request.user, Role.OWNER)
        if private or "file" not in job.result:
            raise Http404("This job has no file.")
        file = job_files.path(job.result["file"]).open("rb")
        return FileResponse(file, as_attachment=True, content_type="application/octet-stream")

    @queued(detail=False)
    def sync(self) -> Job:
        """Expire leases and poll the marketplaces now. The server also does this by itself."""
        return self.start("Sync", "sync_hits")


class EventSerializer(Row):
    class Meta:
        model = Event
        fields = ["id", "time", "actor", "action", "reason", "campaign", "assignment", "worker"]


class Events(Resource):
    """The audit log. Events about accounts and tokens are for owners."""

    queryset = Event.objects.all()
    serializer_class = EventSerializer
    filterset_fields = {
        **{name: ["exact"] for name in ("actor", "action", "campaign", "assignment", "worker")},
        "time": ["gte", "lt"],
    }

    def get_queryset(self) -> QuerySet[Event]:
        events = super().get_queryset()
        if may(self.request.user, Role.OWNER):
            return events
        return events.exclude(Q(action__startswith="account.") | Q(action__startswith="token."))


class Identity(Shown):
    user = serializers.CharField()
    role = serializers.ChoiceField(Role.choices)
    languages = serializers.ListField(child=serializers.CharField(), help_text="empty for all")
    token = serializers.CharField(help_text="its name")
    docs = serializers.URLField()


class Me(Endpoints):
    limited = True

    @handler("get", Identity)
    def retrieve(self) -> dict[str, Any]:
        """Whose token this is, and their role."""
        return {
            "user": self.actor,
            "role": role_of(self.request.user),
            "languages": languages_of(self.request.user),
            "token": str(self.request.auth),
            "docs": settings.PUBLIC_URL + reverse("api:docs"),
        }
