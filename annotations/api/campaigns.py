"""Following and steering a campaign."""

from decimal import Decimal
from typing import Any

from django.http import StreamingHttpResponse
from rest_framework import parsers, serializers

from annotations.actions.campaigns import publishing, reading_aloud
from annotations.actions.money import bonus_costs, bonuses
from annotations.api.base import CSV, FILE, Endpoints, Resource, Row, Shown, download, operation
from annotations.api.inputs import amount
from annotations.forms import fields, money
from annotations.forms.campaigns import Change
from annotations.forms.review import AnswersOf
from annotations.forms.speech import ReadingAloud
from annotations.lib.writing import csv_chunks
from annotations.models import Campaign, Payment, Worker
from annotations.reports.campaigns import progress
from annotations.reports.work import answers


def deliver(view: Endpoints, campaign: Campaign) -> None:
    """Tell the marketplace, if there is one, without waiting for the next sync."""
    if campaign.via.marketplace:
        view.start(
            f"Update {campaign} on its marketplace", "update_marketplace", campaign=campaign.pk
        )


class CampaignSerializer(Row):
    owners_only = ("url", "options")
    url = serializers.SerializerMethodField(help_text="where workers start; for owners")
    options = serializers.JSONField(allow_null=True, help_text="for owners")

    class Meta:
        model = Campaign
        fields = [
            "id", "collection", "name", "url", "kind", "language", "recruiter", "live", "open_link",
            "state", "options", "instructions", "consent", "seed", "per_task", "redundancy",
            "country", "minutes", "lease_minutes", "grace_minutes", "currency", "reward", "fee",
            "budget", "capped", "committed", "stage", "read_aloud", "created_at",
        ]  # fmt: skip

    def get_url(self, campaign: Campaign) -> str | None:
        return campaign.via.url(campaign)


class Share(Shown):
    worker = serializers.IntegerField()
    name = serializers.CharField()
    tasks = serializers.IntegerField()
    percent = serializers.IntegerField()


class Spread(Shown):
    workers = serializers.IntegerField()
    median_tasks = serializers.FloatField()
    busiest = Share(many=True)


class Progress(Shown):
    owners_only = ("problems",)  # they quote the marketplace
    tasks = serializers.IntegerField()
    places = serializers.IntegerField()
    open_places = serializers.IntegerField()
    assignments = serializers.DictField(child=serializers.IntegerField(), help_text="by state")
    owed = amount()
    paid = amount()
    median_seconds = serializers.FloatField(allow_null=True)
    hourly_pay = amount("the reward at that pace", allow_null=True)
    untouched = serializers.IntegerField(help_text="tasks taken, but not yet begun")
    most_from_one_address = serializers.IntegerField(help_text="unanswered tasks")
    allowed_from_one_address = serializers.IntegerField()
    spread = Spread(help_text="of the counted and held tasks over workers")
    problems = serializers.ListField(
        child=serializers.CharField(), allow_null=True, help_text="what is stuck; for owners"
    )


class Bonus(money.Bonus):
    worker = fields.whole("Worker", "the id of that worker", least=1, max_value=10**15)

    def clean_worker(self) -> Worker | None:
        pk = self.cleaned_data["worker"]
        return pk and Worker.objects.named(f"w{pk}")


class AgreedBonus(Bonus):
    agreed_cost = fields.amount("Cost", "the plan's cost; nothing is paid if it has risen")


class BonusCost(Shown):
    bonuses = serializers.IntegerField()
    cost = amount("with fees")
    currency = serializers.CharField()


def _cost(campaign: Campaign, due: list[Payment]) -> dict[str, Any]:
    return {"bonuses": len(due), "cost": bonus_costs.total(due), "currency": campaign.currency}


class Campaigns(Resource):
    """One kind of task for workers of one language. Publishing a collection makes one."""

    queryset = Campaign.objects.all()
    serializer_class = CampaignSerializer
    filterset_fields = ["collection", "name", "kind", "language", "recruiter", "state", "live"]

    @operation("get", Progress)
    def progress(self, campaign: Campaign) -> progress.Progress:
        """Places, assignments and money so far."""
        return progress.of(campaign)

    @operation("post", CampaignSerializer, Change)
    def change(self, campaign: Campaign, **given: Any) -> Campaign:
        """Pause, resume or close it, or set its budget, its signals or what a person reads."""
        publishing.change(campaign, actor=self.actor, **given)
        deliver(self, campaign)
        return campaign

    @operation("post", CampaignSerializer, ReadingAloud, parser_classes=[parsers.MultiPartParser])
    def record_instructions(self, campaign: Campaign, **files: Any) -> Campaign:
        """Give it spoken instructions and consent, for workers who cannot read."""
        reading_aloud.record(campaign, actor=self.actor, **files)
        return campaign

    @operation("post", BonusCost, Bonus)
    def plan_bonus(self, campaign: Campaign, **given: Any) -> dict[str, Any]:
        """What a bonus would cost. Nothing changes."""
        return _cost(campaign, bonus_costs.due(campaign, **given))

    @operation("post", BonusCost, AgreedBonus)
    def pay_bonus(self, campaign: Campaign, agreed_cost: Decimal, **given: Any) -> dict[str, Any]:
        """Owe bonuses. Sending it twice pays once."""
        owed = bonuses.pay(campaign, agreed=agreed_cost, actor=self.actor, **given)
        deliver(self, campaign)
        return _cost(campaign, owed)

    @operation("get", FILE, AnswersOf)
    def answers(self, campaign: Campaign, **given: str) -> StreamingHttpResponse:
        """CSV of every answer, with what was shown."""
        rows = answers.listing(campaign, **given)
        return download(f"{campaign}.answers.csv", CSV, csv_chunks(answers.COLUMNS, rows))
