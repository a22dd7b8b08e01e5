"""Who workers are: admitting, inviting and blocking them, and freeing their tasks."""

import re
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotations.actions.money import confirming
from annotations.actions.work import expiry, leases, review
from annotations.actions.work.transitions import HeldFor, State
from annotations.forms.workers import LONGEST_NAME
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.statistics.phrases import count
from annotations.lib.text import clean
from annotations.models import (
    Assignment,
    Campaign,
    Event,
    Worker,
)
from annotations.models.fields import new_code
from annotations.recruiters.link import Link


def admit(campaign: Campaign, visit: str, address: str) -> Worker:
    """The worker who posted an open link's form. `visit` is that page's random number."""
    if campaign.state != Campaign.State.OPEN:
        raise leases.TurnedAway(campaign.state)
    remote_id = "open:" + (visit if re.fullmatch("[0-9a-f]{16}", visit) else new_code())
    address = salted_hmac("address", address).hexdigest()[:16]
    recent = Worker.objects.filter(
        address=address, created_at__gt=timezone.now() - timedelta(hours=1)
    )
    if recent.exclude(remote_id=remote_id).count() >= settings.NEW_WORKERS_PER_HOUR:
        raise leases.TurnedAway("crowded")
    return Worker.objects.get_or_create(
        recruiter=campaign.recruiter,
        remote_id=remote_id,
        defaults={"address": address, "language": campaign.language},
    )[0]


@transaction.atomic
def invite(
    names: list[str],
    lang: str = "",
    *,
    actor: str,
    cash: bool = False,
    campaign: Campaign | None = None,
) -> list[Worker]:
    """Give each name a personal link, perhaps for one campaign. A name that has one keeps it."""
    if campaign and not campaign.via.has_links:
        raise Refused(
            f"{campaign} takes its workers from {campaign.recruiter}, not links.", field="campaign"
        )
    if campaign and lang not in ("", campaign.language):
        raise Refused(
            f"{campaign} is in another language. Leave out {option('lang')}.", field="lang"
        )
    language, invited = campaign.language if campaign else lang, []
    for name in (clean(name, "") for name in names):
        if not 0 < len(name) <= LONGEST_NAME:
            raise Refused(f"A worker's name must have 1 to {LONGEST_NAME} characters.")
        worker, new = Worker.objects.get_or_create(
            recruiter=Link.name,
            remote_id=f"invited:{name.lower()}",
            defaults={
                "name": name,
                "invited": True,
                "language": language,
                "confirmed_at": timezone.now(),
            },
        )
        if new:
            Event.objects.create(actor=actor, action="worker.invited", worker=worker)
        elif worker.language not in ("", language):
            worker.language = ""  # invited for two languages, so their page lists all
            worker.save(update_fields=["language"])
        if cash:
            confirming.set_pay(worker, cash=True, actor=actor)
        invited.append(worker)
    return invited


def block(worker: Worker, *, actor: str, reason: str = "", exclude_work: bool = False) -> None:
    """Give the worker no more tasks. Excluded work keeps its pay and reopens its places."""
    _set_blocked(worker, True, actor, reason)
    for assignment in worker.assignments.filter(state=State.STARTED):
        expiry.expire(assignment)
    if exclude_work:
        for assignment in worker.assignments.filter(state__in=review.REVIEWABLE):
            review.leave_out(assignment, actor=actor, reason=reason or "The worker was blocked.")


def free_tasks(worker: Worker, *, actor: str) -> str:
    """Offer their offline tasks to others, as when their phone is lost."""
    person = worker.person
    if not (freed := sum(map(expiry.call_back, offline_tasks(person)))):
        raise Refused(f"{person} has no tasks offline.")
    tasks = count(freed, "offline task")
    Event.objects.create(actor=actor, action="worker.tasks_freed", reason=tasks, worker=person)
    return (
        f"Freed {tasks} of {person}, who can go on working. Answers that still come by the last "
        "day are paid."
    )


def offline_tasks(person: Worker) -> QuerySet[Assignment]:
    theirs = Assignment.objects.filter(worker__in=Worker.objects.links_of(person))
    return theirs.filter(state=State.STARTED, held_for=HeldFor.OFFLINE)


def unblock(worker: Worker, *, actor: str) -> None:
    if worker.erased_at:
        raise Refused(f"{worker} was erased and cannot be unblocked.")
    _set_blocked(worker, False, actor, "")


@transaction.atomic
def _set_blocked(worker: Worker, blocked: bool, actor: str, reason: str) -> None:
    if Worker.objects.filter(pk=worker.pk, blocked=not blocked).update(blocked=blocked):
        action = "worker.blocked" if blocked else "worker.unblocked"
        Event.objects.create(actor=actor, action=action, reason=reason, worker=worker)
    worker.blocked = blocked
