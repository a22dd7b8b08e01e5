"""Payments, and a marketplace's submissions that wait for a decision. Owners only."""

from django_filters import rest_framework as filters
from rest_framework import serializers

from annotations.actions.market import transfers, verdicts
from annotations.api.base import Resource, Row, operation
from annotations.api.campaigns import deliver
from annotations.api.lists import Filters
from annotations.forms.review import Settlement
from annotations.models import Campaign, Payment, Worker
from annotations.models.postings import Submission
from annotations.models.roles import Role


class PaymentSerializer(Row):
    class Meta:
        model = Payment
        fields = [
            "id", "assignment", "kind", "state", "amount", "fee", "currency", "reason", "reference",
            "decided_at", "settled_at",
        ]  # fmt: skip


class PaymentFilters(Filters):
    campaign = filters.ModelChoiceFilter("assignment__campaign", queryset=Campaign.objects.all())
    worker = filters.ModelChoiceFilter("assignment__worker", queryset=Worker.objects.all())

    class Meta:
        model = Payment
        fields = ["assignment", "kind", "state"]


class Payments(Resource):
    """The ledger: every reward and bonus, on any recruiter."""

    role = Role.OWNER
    queryset = Payment.objects.all()
    serializer_class = PaymentSerializer
    filterset_class = PaymentFilters

    @operation("post", PaymentSerializer)
    def resend(self, payment: Payment) -> Payment:
        """Send a bonus of unknown fate again. First see on the marketplace that it is unpaid."""
        transfers.resend(payment.pk, actor=self.actor)
        deliver(self, payment.assignment.campaign)
        return self.get_object()


class SubmissionSerializer(Row):
    campaign = serializers.IntegerField(source="posting.campaign_id")

    class Meta:
        model = Submission
        fields = ["id", "campaign", "remote_id", "status", "verdict", "reason", "screen_out"]
        extra_kwargs = {"screen_out": {"help_text": "the state of the pay for a failed test"}}


class Submissions(Resource):
    """What was handed in on a marketplace with no answers here."""

    role = Role.OWNER
    queryset = Submission.objects.filter(assignment=None).select_related("posting")
    serializer_class = SubmissionSerializer
    filterset_fields = ["status", "screen_out"]

    @operation("post", SubmissionSerializer, Settlement)
    def settle(self, submission: Submission, verdict: str, reason: str) -> Submission:
        """Pay or reject it."""
        why = reason if verdict == "reject" else None
        deliver(self, verdicts.settle(submission.remote_id, reject_because=why, actor=self.actor))
        return self.get_object()
