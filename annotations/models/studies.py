from decimal import Decimal

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotations.lib.errors import Refused
from annotations.models.content import Collection
from annotations.models.corpora import Corpus
from annotations.models.fields import MoneyField, new_code


class StudyQuerySet(models.QuerySet["Study"]):
    def named(self, name: str) -> "Study":
        if found := self.filter(name=name).first():
            return found
        names = ", ".join(self.order_by("pk").values_list("name", flat=True)) or "none yet"
        raise Refused(f"There is no study named {name}. Studies: {names}.")


class Study(models.Model):
    """A plan applied to a collection. Its campaigns' budgets never add up to more than its own."""

    name = models.CharField(max_length=60, unique=True)
    code = models.CharField(max_length=16, unique=True, default=new_code)  # in its link
    plan = models.CharField(max_length=20)  # in reports/studies/plans.py
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="studies")
    languages = models.JSONField(default=list)
    options = models.JSONField(default=dict)  # the plan's sizes and systems
    terms = models.JSONField(default=dict)  # those of publishing that every stage starts from
    rewards = models.JSONField(default=dict)  # by the workers' language; "" is for all others
    currency = models.CharField(max_length=3, default="USD")
    budget = MoneyField(default=Decimal(0))
    automatic = models.BooleanField(default=False)  # sync launches each stage that is ready
    seen = models.TextField(blank=True)  # how things stood when sync last looked at it
    created_at = models.DateTimeField(default=timezone.now)

    objects = StudyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

    @property
    def url(self) -> str:
        return f"{settings.PUBLIC_URL}/s/{self.code}/"

    def stage(self, name: str) -> "Stage":
        stages = {stage.name: stage for stage in self.stages.all()}
        if name not in stages:
            raise Refused(
                f"{self} has no stage named {name}. Stages: {', '.join(stages)}.", field="stage"
            )
        return stages[name]


class Stage(models.Model):
    """One step of a study's plan, for one language."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="stages", db_index=False)
    step = models.CharField(max_length=20)
    language = models.CharField(max_length=35, blank=True)
    terms = models.JSONField(default=dict)  # only where they differ from the study's
    skipped = models.BooleanField(default=False)
    stopped = models.BooleanField(default=False)  # the owner closed its campaign, so sync waits
    problem = models.TextField(blank=True)  # why sync could not launch it; see advice.worded
    settled = models.TextField(blank=True)  # see actions/studies/settled.py
    corpus = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+")  # it froze

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["study", "step", "language"], name="one_stage_a_step")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return f"{self.language}-{self.step}" if self.language else self.step
