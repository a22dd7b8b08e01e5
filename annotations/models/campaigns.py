from decimal import Decimal
from typing import TYPE_CHECKING

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from annotations.lib.errors import Refused
from annotations.lib.languages import likely_country
from annotations.models.content import Collection, Pivot, Sentence
from annotations.models.fields import MoneyField, new_code
from annotations.registry import RECRUITERS

if TYPE_CHECKING:
    from annotations.recruiters.base import Recruiter


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def named(self, name: str) -> "Campaign":
        if found := self.filter(name=name).first():
            return found
        names = ", ".join(self.order_by("pk").values_list("name", flat=True)) or "none yet"
        raise Refused(f"There is no campaign named {name}. Campaigns: {names}.")


class Campaign(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"  # no new starts; its open places stay its own
        CLOSED = "closed"  # no new starts; its open places can be published again

    collection = models.ForeignKey(Collection, models.PROTECT, related_name="campaigns")
    stage = models.ForeignKey("Stage", models.PROTECT, null=True, related_name="campaigns")
    name = models.CharField(max_length=100, unique=True)
    code = models.CharField(max_length=16, unique=True, default=new_code)  # in its link
    kind = models.CharField(max_length=20)
    language = models.CharField(max_length=35)
    recruiter = models.CharField(max_length=20)
    live = models.BooleanField(default=False)  # a marketplace's real site, not a sandbox or draft
    open_link = models.BooleanField(default=True)  # otherwise only invited workers may enter
    state = models.CharField(max_length=6, choices=State, default=State.OPEN)

    # Empty means the stock text in the campaign's language.
    instructions = models.TextField(blank=True)
    consent = models.TextField(blank=True)
    options = models.JSONField(default=dict)  # the kind's and the recruiter's own settings
    # For "instructions" and "consent": the files in which the owner speaks them, the latest last.
    read_aloud = models.JSONField(null=True)
    seed = models.BigIntegerField(default=0)
    per_task = models.PositiveSmallIntegerField(default=5)
    redundancy = models.PositiveSmallIntegerField(default=1)
    country = models.CharField(max_length=2, blank=True)

    minutes = models.PositiveSmallIntegerField(default=6)  # expected for one task
    lease_minutes = models.PositiveIntegerField(default=30)
    grace_minutes = models.PositiveIntegerField(default=60)

    currency = models.CharField(max_length=3, default="USD")
    reward = MoneyField()
    fee = MoneyField(default=Decimal(0))  # the marketplace's, on each reward
    budget = MoneyField(default=Decimal(0))
    capped = models.BooleanField(default=False)  # the owner set the budget, so only they change it
    # Reserved by assignments, plus bonuses with their fees. Only actions.ledger changes it.
    committed = MoneyField(default=Decimal(0))
    # Money was spent on a marketplace's own site, so `committed` may be over the budget.
    overspent = models.BooleanField(default=False, db_default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = CampaignQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(redundancy__gte=1), name="redundancy_at_least_one"),
            models.CheckConstraint(condition=Q(reward__gte=0, fee__gte=0), name="pay_not_negative"),
            models.CheckConstraint(
                condition=Q(Q(committed__lte=F("budget")) | Q(overspent=True), committed__gte=0),
                name="within_budget",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def via(self) -> "Recruiter":
        return RECRUITERS[self.recruiter]

    @property
    def place_cost(self) -> Decimal:
        return self.reward + self.fee

    @property
    def uncommitted(self) -> Decimal:
        return max(self.budget - self.committed, Decimal("0.00"))

    @property
    def is_frame_study(self) -> bool:
        return len(self.options.get("frames") or ()) > 1

    @property
    def is_spoken(self) -> bool:
        return self.options.get("answer") == "speech"

    def aloud(self, part: str) -> str:
        return (self.read_aloud or {}).get(part, [""])[-1]

    @property
    def pages_language(self) -> str:
        return self.options.get("pages_in") or self.language

    @property
    def likely_country(self) -> str:
        return self.country or likely_country(self.language)

    @property
    def hourly_pay(self) -> Decimal:
        """What the reward implies at the expected pace."""
        return self.reward * 60 / self.minutes


class Task(models.Model):
    """One page of items, which `places` different workers each answer."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="tasks", db_index=False)
    number = models.PositiveIntegerField()
    places = models.PositiveSmallIntegerField()
    open_places = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="one_task_a_number"),
            models.CheckConstraint(condition=Q(open_places__lte=F("places")), name="places_add_up"),
        ]
        indexes = [
            models.Index(
                fields=["campaign", "number"], condition=Q(open_places__gt=0), name="open_tasks"
            )
        ]

    def __str__(self) -> str:
        return f"Task {self.number}"


class Item(models.Model):
    task = models.ForeignKey(Task, models.PROTECT, related_name="items", db_index=False)
    position = models.PositiveSmallIntegerField()
    # The imported pivot this item is about, whether or not it is shown.
    scene = models.ForeignKey(Pivot, models.PROTECT, null=True, related_name="+")
    pivot = models.ForeignKey(Pivot, models.PROTECT, null=True, related_name="items")  # shown
    # Sentences shown: one to translate or grade, a pair to rate, or captions A and B.
    first = models.ForeignKey(Sentence, models.PROTECT, null=True, related_name="+")
    second = models.ForeignKey(Sentence, models.PROTECT, null=True, related_name="+")
    recording = models.ForeignKey(  # to transcribe
        "Recording", models.PROTECT, null=True, related_name="items", db_index=False
    )
    condition = models.CharField(max_length=100, blank=True)
    # Of `first`, as it was published: the dictionary goes on changing, and a page must not.
    gloss = models.JSONField(null=True)
    # Its scene or its recording has left the data, so its page leaves it out from then on.
    withdrawn = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "position"], name="one_item_a_position")
        ]
        indexes = [
            models.Index(fields=["recording"], condition=Q(recording__isnull=False), name="played")
        ]

    def __str__(self) -> str:
        return f"Item {self.pk}"


class Cover(models.Model):
    """What a campaign did not buy again, and so counts in its report."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="cover")
    # Another campaign's item, or else an imported sentence.
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="+")
    sentence = models.ForeignKey(Sentence, models.CASCADE, null=True, related_name="+")
    condition = models.CharField(max_length=100, blank=True)  # as this campaign calls it

    def __str__(self) -> str:
        return f"Cover {self.pk}"
