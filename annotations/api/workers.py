"""Inviting, blocking and erasing workers."""

from typing import Any

from django.http import StreamingHttpResponse
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser

from annotations.actions.money import confirming
from annotations.actions.work import consent, roster, workers
from annotations.api.activity import queued
from annotations.api.base import CSV, FILE, Resource, Row, Shown, download, operation
from annotations.api.inputs import amount
from annotations.forms.workers import (
    Block,
    Cards,
    Confirmation,
    ConsentExport,
    Erasure,
    Freeing,
    Invitation,
    Payee,
    ProfileExport,
    Roster,
    Withdrawal,
)
from annotations.models import Job, Worker
from annotations.models.roles import Role
from annotations.recruiters import invitations, link
from annotations.reports.money import earnings, payouts
from annotations.reports.work import consents, profiles


class WorkerList(serializers.ListSerializer):
    def to_representation(self, data: Any) -> list[Any]:
        self.context["sharers"] = payouts.sharers(data := list(data))  # one query for the page
        return super().to_representation(data)


class WorkerSerializer(Row):
    owners_only = ("payee", "shares_payee_with", "remote_id", "url")
    payee = serializers.CharField(allow_null=True, help_text="for owners")
    remote_id = serializers.CharField(allow_null=True, help_text="for owners")
    url = serializers.SerializerMethodField(help_text="their personal link; for owners")
    shares_payee_with = serializers.SerializerMethodField(help_text="workers' ids; for owners")

    class Meta:
        model = Worker
        fields = [
            "id", "label", "name", "recruiter", "remote_id", "invited", "language", "url", "payee",
            "same_as", "blocked", "confirmed_at", "consented_at", "erased_at", "created_at",
            "paid_in_cash", "shares_payee_with", "withdrawn_at", "answers_withdrawn",
        ]  # fmt: skip
        list_serializer_class = WorkerList

    def get_shares_payee_with(self, worker: Worker) -> list[int] | None:
        groups = self.context["sharers"] if "sharers" in self.context else payouts.sharers([worker])
        return [other.pk for other in groups.get(worker.pk, []) if other != worker]

    def get_url(self, worker: Worker) -> str | None:
        has_link = worker.via.has_links and not worker.erased_at
        return link.personal_url(worker) if has_link else None


class Invited(Shown):
    results = WorkerSerializer(many=True)


class InvitedRoster(Invited):
    lines = serializers.ListField(child=serializers.CharField(), help_text="how it was read")


class Confirmed(Shown):
    count = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField(), help_text="who was left, and why")


class Freed(Shown):
    message = serializers.CharField()


class Earned(Shown):
    currency = serializers.CharField()
    tasks = serializers.IntegerField()
    earned = amount()
    paid = amount()


class Earnings(Shown):
    results = Earned(many=True)


class Workers(Resource):
    """`same_as` is set on links that 0.2.0 merged; operations apply to the worker it names."""

    queryset = Worker.objects.all()
    serializer_class = WorkerSerializer
    filterset_fields = ["name", "recruiter", "language", "invited", "blocked"]

    @operation("post", Invited, Invitation, detail=False)
    def invite(self, **given: Any) -> dict[str, Any]:
        """Give each name a personal link."""
        return {"results": workers.invite(actor=self.actor, **given)}

    @operation("post", InvitedRoster, Roster, detail=False, parser_classes=[MultiPartParser])
    def invite_roster(self, **given: Any) -> dict[str, Any]:
        """Give each person in a table a personal link, a payee and a profile."""
        return roster.invite(actor=self.actor, **given)

    @operation("get", FILE, Cards, detail=False, role=Role.OWNER)
    def cards(self, **which: Any) -> StreamingHttpResponse:
        """A page of names and QR codes to print."""
        return download(invitations.NAME, "text/html; charset=utf-8", invitations.chosen(**which))

    @operation("get", FILE, ConsentExport, detail=False, role=Role.OWNER)
    def consents(self, **which: str) -> StreamingHttpResponse:
        """CSV of who agreed to which text and when, and who withdrew."""
        return download("consents.csv", CSV, consents.csv(**which))

    @operation("get", FILE, ProfileExport, detail=False, role=Role.OWNER)
    def profiles(self, **which: str) -> StreamingHttpResponse:
        """CSV of what workers have said about themselves."""
        return download("profiles.csv", CSV, profiles.csv(**which))

    @operation("post", WorkerSerializer, Withdrawal)
    def withdraw(self, worker: Worker, **given: bool) -> Worker:
        """Record that they stop taking part. Their pay stands."""
        consent.withdraw(worker, actor=self.actor, **given)
        return worker.person

    @queued(Block, role=Role.REVIEWER)
    def block(self, worker: Worker, reason: str, exclude_work: bool = False) -> Job:
        """Give them no more tasks, from this moment. The job excludes their work, if asked to."""
        workers.block(worker.person, actor=self.actor, reason=reason)
        how = {"worker": worker.pk, "reason": reason, "exclude_work": exclude_work}
        return self.start(f"Block {worker.label}", "block_worker", **how)

    @operation("post", WorkerSerializer, role=Role.REVIEWER)
    def unblock(self, worker: Worker) -> Worker:
        """Let them work again."""
        workers.unblock(worker.person, actor=self.actor)
        return worker.person

    @operation("post", Freed, Freeing)
    def free_tasks(self, worker: Worker) -> dict[str, str]:
        """Offer their offline tasks to others. Answers that still come in time are paid."""
        return {"message": workers.free_tasks(worker, actor=self.actor)}

    @queued(Erasure)
    def erase(self, worker: Worker, waive_pay: bool = False) -> Job:
        """Remove their text and details for good. The ledger's amounts stay."""
        return self.start(
            f"Erase {worker.label}", "erase_worker", worker=worker.pk, waive_pay=waive_pay
        )

    @operation("post", WorkerSerializer, Confirmation)
    def confirm(self, worker: Worker, shared: bool = False) -> Worker:
        """Agree to pay a worker who came by an open link."""
        confirming.confirm([worker], actor=self.actor, shared=shared)
        return self.get_object().person

    @operation("post", Confirmed, detail=False)
    def confirm_all(self) -> confirming.Confirmed:
        """Confirm everyone who can be paid, except those who are blocked or share a payee."""
        return confirming.confirm_all(actor=self.actor)

    @operation("post", WorkerSerializer, Payee)
    def set_payee(self, worker: Worker, **given: Any) -> Worker:
        """Change how they are paid."""
        confirming.set_pay(worker, actor=self.actor, **given)
        return worker.person

    @operation("get", Earnings)
    def earnings(self, worker: Worker) -> dict[str, Any]:
        """Rewards and bonuses, for each currency."""
        return {"results": earnings.of(worker.person)}
