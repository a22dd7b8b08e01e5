"""Payouts, payments, and a marketplace's submissions that wait for a decision. Owners only."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.http import StreamingHttpResponse
from django_filters import rest_framework as filters
from rest_framework import parsers, serializers

from annotations.actions import payouts
from annotations.actions.market import transfers, verdicts
from annotations.api.base import (
    CSV,
    FILE,
    Endpoints,
    Resource,
    Row,
    Shown,
    download,
    handler,
    operation,
)
from annotations.api.campaigns import deliver
from annotations.api.imports import Upload
from annotations.api.inputs import Input, amount, choice, text
from annotations.api.lists import Filters
from annotations.lib.reading import Options
from annotations.lib.writing import csv_chunks, write
from annotations.models import Campaign, Payment, Worker
from annotations.models.postings import Submission
from annotations.models.roles import Role
from annotations.reports.payouts import Payout, sheet


class Owed(Shown):
    worker = serializers.CharField(help_text="w, then their id")
    name = serializers.CharField()
    payee = serializers.CharField()
    amount = amount()
    currency = serializers.CharField()
    payments = serializers.IntegerField()
    status = serializers.CharField(help_text="ready, unconfirmed or no payee")
    reference = serializers.CharField(help_text="names exactly these payments")


class Sheet(Shown):
    results = Owed(many=True)


class PaidRow(Input):
    reference = text("from the sheet", required=True)
    amount = amount("what you sent")


class Paid(Input):
    rows = PaidRow(many=True, max_length=10_000)


class Marked(Shown):
    marked = serializers.IntegerField()
    marked_before = serializers.IntegerField()
    not_ready = serializers.IntegerField(default=0)


class Payouts(Endpoints):
    role = Role.OWNER

    @handler("get", Sheet)
    def list(self) -> dict[str, Any]:
        """What each link worker is owed. Pay the ready rows yourself, then mark them paid."""
        return {"results": sheet()}

    @operation("get", FILE, detail=False)
    def export(self) -> StreamingHttpResponse:
        """The same, as CSV."""
        return download("payouts.csv", CSV, csv_chunks(Payout._fields, sheet()))

    @operation("post", Marked, Paid, detail=False)
    def mark_paid(self, rows: Any) -> dict[str, int]:
        """Record that you have paid these rows: all of them, or none if one is out of date."""
        return self._mark([(row["reference"], row["amount"]) for row in rows])

    @operation("post", Marked, Upload, detail=False, parser_classes=[parsers.MultiPartParser])
    def mark_sheet_paid(self, file: Any, reading: dict[str, Any]) -> dict[str, int]:
        """Record that you have paid the ready rows of an exported sheet."""
        # Not kept for a day like other uploads, since it holds payees.
        with TemporaryDirectory() as folder:
            path = Path(folder, "sheet" + Path(file.name).suffix[:10])
            write(file.chunks(), path)
            rows, waiting = payouts.read_sheet(path, Options(**reading))
        return self._mark(rows) | {"not_ready": waiting}

    def _mark(self, rows: Any) -> dict[str, int]:
        marked = payouts.mark_paid(rows, actor=self.actor)
        return {"marked": marked, "marked_before": len(rows) - marked}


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
        fields = ["id", "campaign", "remote_id", "status", "verdict", "reason"]


class Settlement(Input):
    verdict = choice(["pay", "reject"], "neither can be undone here", required=True)
    reason = text("for a rejection; the worker reads it", 2000, default="")


class Submissions(Resource):
    """What was handed in on a marketplace with no answers here."""

    role = Role.OWNER
    queryset = Submission.objects.filter(assignment=None).select_related("posting")
    serializer_class = SubmissionSerializer
    filterset_fields = ["status"]

    @operation("post", SubmissionSerializer, Settlement)
    def settle(self, submission: Submission, verdict: str, reason: str) -> Submission:
        """Pay or reject it."""
        why = reason if verdict == "reject" else None
        deliver(self, verdicts.settle(submission.remote_id, reject_because=why, actor=self.actor))
        return self.get_object()
