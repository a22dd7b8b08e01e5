"""Reading and reviewing work."""

from django.db.models import Prefetch
from rest_framework import serializers

from annotations.actions.work import review
from annotations.api.base import Resource, Row, Shown, operation
from annotations.api.content import SentenceSerializer
from annotations.forms.review import Reason, Rejection
from annotations.models import Answer, Assignment, Item, Payment, Sentence
from annotations.models.roles import Role


class ItemSerializer(Row):
    key = serializers.CharField(source="scene.key", allow_null=True, help_text="the pivot's")
    first = serializers.CharField(allow_null=True, help_text="a sentence that was shown")
    second = serializers.CharField(allow_null=True)

    class Meta:
        model = Item
        fields = ["id", "pivot", "key", "condition", "first", "second", "recording"]


class AnswerSerializer(Row):
    item = ItemSerializer(allow_null=True, help_text="null for a control")
    sentences = SentenceSerializer(many=True, help_text="what was written, then its revisions")

    class Meta:
        model = Answer
        fields = ["id", "position", "item", "control", "value", "dropped", "sentences"]


class Flag(Shown):
    signal = serializers.CharField()
    detail = serializers.CharField()


class AssignmentSerializer(Row):
    owners_only = ("remote_id",)
    remote_id = serializers.CharField(allow_null=True, help_text="the marketplace's; for owners")
    flags = Flag(many=True, help_text="why a person should look")
    pay = serializers.SerializerMethodField(help_text="its reward's state; null until decided")
    answers = AnswerSerializer(many=True)

    class Meta:
        model = Assignment
        fields = [
            "id", "campaign", "task", "worker", "state", "pay", "reason", "flags", "remote_id",
            "started_at", "deadline", "submitted_at", "seconds", "answers",
        ]  # fmt: skip

    def get_pay(self, assignment: Assignment) -> str | None:
        rewards = (p for p in assignment.payments.all() if p.kind == Payment.Kind.REWARD)
        return next((reward.state for reward in rewards), None)


class Assignments(Resource):
    """One worker's turn at one task, with its answers. Those in the state `held` wait for you."""

    queryset = Assignment.objects.prefetch_related(
        "payments",
        Prefetch(
            "answers",
            Answer.objects.select_related("item__scene", "item__first", "item__second").order_by(
                "assignment", "position"
            ),
        ),
        Prefetch("answers__sentences", Sentence.objects.order_by("pk")),
    )
    serializer_class = AssignmentSerializer
    limited, language_field = True, "campaign__language"
    filterset_fields = {
        **{name: ["exact"] for name in ("campaign", "worker", "state")},
        "submitted_at": ["gte", "lt"],
    }

    @operation("post", AssignmentSerializer, Reason, role=Role.REVIEWER)
    def approve(self, assignment: Assignment, reason: str) -> Assignment:
        """Count it and pay. This also overturns a rejection."""
        review.approve(assignment, actor=self.actor, reason=reason)
        return self.get_object()

    @operation("post", AssignmentSerializer, Rejection, role=Role.REVIEWER)
    def reject(self, assignment: Assignment, reason: str) -> Assignment:
        """Leave it out, do not pay, and reopen its place."""
        review.reject(assignment, actor=self.actor, reason=reason)
        return self.get_object()

    @operation("post", AssignmentSerializer, Reason, role=Role.REVIEWER)
    def exclude(self, assignment: Assignment, reason: str) -> Assignment:
        """Leave it out and reopen its place, but pay."""
        review.exclude(assignment, actor=self.actor, reason=reason)
        return self.get_object()
