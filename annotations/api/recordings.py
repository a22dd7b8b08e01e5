"""Spoken answers."""

from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers

from annotations.actions.work import recordings
from annotations.api.base import FILE, Resource, Row, operation
from annotations.forms.review import Reason
from annotations.models import Recording
from annotations.models.roles import Role
from annotations.views.recordings import play


class RecordingSerializer(Row):
    pivot = serializers.IntegerField(source="answer.item.pivot_id")
    dropped = serializers.BooleanField(source="answer.dropped")

    class Meta:
        model = Recording
        fields = ["id", "assignment", "answer", "pivot", "seconds", "dropped"]


class Recordings(Resource):
    """Every recording, including those of rejected work. Its transcripts are sentences."""

    queryset = Recording.objects.given().select_related("answer__item")
    serializer_class = RecordingSerializer
    limited, language_field = True, "assignment__campaign__language"
    filterset_fields = ["assignment", "answer"]

    @operation("get", FILE)
    def audio(self, recording: Recording) -> HttpResponseBase:
        """An MP3 to listen to."""
        request: Any = self.request
        return play(request, recording)

    @operation("post", RecordingSerializer, Reason, role=Role.REVIEWER)
    def drop(self, recording: Recording, reason: str) -> Recording:
        """Take it and its transcripts out of the data. Pay stands, and publishing asks again."""
        recordings.drop(recording, actor=self.actor, reason=reason)
        return self.get_object()
