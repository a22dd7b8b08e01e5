"""Which work a person reads although no signal has flagged it."""

import random
import re

from django.db.models import QuerySet

from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign, Event, prepared

State = Assignment.State
RULE = re.compile(r"all|first:[1-9][0-9]{0,2}|(100|[1-9][0-9]?)%")


def switch(campaign: Campaign, rule: str) -> None:
    """Set the rule of an unsaved campaign."""
    rule = "".join(rule.lower().split())
    campaign.options.pop("review", None)
    if RULE.fullmatch(rule):
        campaign.options["review"] = rule
    elif rule not in ("", "flagged"):
        raise Refused(
            "Say what a person reads: all, each worker's first tasks as in first:3, a sample as "
            "in 10%, or only what is flagged.",
            field="review",
        )


def change(campaign: Campaign, rule: str, *, actor: str) -> None:
    """For work that comes from now on."""
    switch(campaign, rule)
    campaign.save(update_fields=["options"])
    reason = campaign.options.get("review", "flagged")
    Event.objects.create(actor=actor, action="campaign.review", reason=reason, campaign=campaign)


def described(campaign: Campaign) -> str:
    rule = campaign.options.get("review", "")
    if first := rule.partition(":")[2]:
        return "each worker's first " + ("task" if first == "1" else f"{first} tasks")
    return "all work" if rule == "all" else rule and f"a sample of {rule}"


def reason(assignment: Assignment) -> str:
    """Why a person should read it; "" if nobody need.

    It is no flag, so the signals that need hindsight still judge the work after its approval.
    """
    campaign = assignment.campaign
    rule = campaign.options.get("review", "")
    if first := rule.partition(":")[2]:
        theirs, most = (assignment.worker_id, assignment.pk), int(first)
        if campaign.stage_id:
            alike = (campaign.stage_id, campaign.kind, campaign.language)
            chosen = len(_in_study(*theirs, *alike, most=most)) < most
        else:
            chosen = len(_in_campaign(*theirs, campaign.pk, most=most)) < most
    elif rule.endswith("%"):
        draw = random.Random(f"{campaign.seed} {assignment.task_id} {assignment.worker_id}")
        chosen = 100 * draw.random() < int(rule[:-1])
    else:
        chosen = rule == "all"
    return f"A person reads {described(campaign)}." if chosen else ""


@prepared.select
def _in_campaign(worker: int, this: int, campaign: int, *, most: int) -> QuerySet[Assignment, int]:
    return _earlier(worker, this).filter(campaign=campaign)[:most]


@prepared.select
def _in_study(
    worker: int, this: int, stage: int, kind: str, language: str, *, most: int
) -> QuerySet[Assignment, int]:
    """Another kind of task, or another language, takes a skill that nobody has looked at yet."""
    alike = {"campaign__kind": kind, "campaign__language": language}
    return _earlier(worker, this).filter(campaign__stage__study__stages=stage, **alike)[:most]


def _earlier(worker: int, this: int) -> QuerySet[Assignment, int]:
    """Without rejected work, so that after a rejection the next task is read too."""
    theirs = Assignment.objects.filter(worker=worker, state__in=[State.HELD, State.COUNTED])
    return theirs.exclude(pk=this).values_list("pk", flat=True)
