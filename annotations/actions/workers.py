"""Who workers are: admitting, inviting, blocking and erasing them."""

import re
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, Sum
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotations.actions import leases, readings, review
from annotations.actions.moves import State, withdraw
from annotations.lib.errors import Refused
from annotations.lib.text import clean
from annotations.models import (
    Answer,
    Assignment,
    Campaign,
    Corpus,
    Event,
    Pair,
    Sentence,
    Task,
    Worker,
)
from annotations.models.fields import new_code
from annotations.models.postings import Arrival
from annotations.models.screening import Fingerprint
from annotations.reports import blanks

LONGEST_NAME = 100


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
        recruiter="link",
        remote_id=remote_id,
        defaults={"address": address, "language": campaign.language},
    )[0]


@transaction.atomic
def invite(names: list[str], language: str = "", *, actor: str) -> list[Worker]:
    """Give each name a personal link. A name that has one keeps it."""
    invited = []
    for name in (clean(name, "") for name in names):
        if not 0 < len(name) <= LONGEST_NAME:
            raise Refused(f"A worker's name must have 1 to {LONGEST_NAME} characters.")
        worker, new = Worker.objects.get_or_create(
            recruiter="link",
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
        invited.append(worker)
    return invited


def block(worker: Worker, *, actor: str, reason: str = "", exclude_work: bool = False) -> None:
    """Give the worker no more tasks. Excluded work keeps its pay and reopens its places."""
    _set_blocked(worker, True, actor, reason)
    for assignment in worker.assignments.filter(state=State.STARTED):
        leases.expire(assignment)
    if exclude_work:
        for assignment in worker.assignments.filter(state__in=review.REVIEWABLE):
            review.exclude(assignment, actor=actor, reason=reason or "The worker was blocked.")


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


def erase(worker: Worker, *, actor: str) -> list[str]:
    """Remove a person's text and details. The ledger's amounts and the audit log stay.

    Return what to tell the owner about the tasks that showed their sentences.
    """
    person = worker.person
    links = Worker.objects.links_of(person)
    assignments = Assignment.objects.filter(worker__in=links)
    unpaid = Q(payments__state__in=["owed", "sent", "unknown"], payments__amount__gt=0)
    if assignments.filter(unpaid).exists() and (person.payee or person.recruiter != "link"):
        raise Refused(
            f"{person} has not been paid yet. Pay first: erasing removes how to pay them."
        )
    if assignments.filter(state__in=[State.SUBMITTED, State.HELD]).exists():
        raise Refused(f"{person} has work that waits for review. Decide on it first.")
    for link in links:
        block(link, actor=actor, reason="Consent was withdrawn.", exclude_work=True)
    with transaction.atomic():
        sentences = Sentence.objects.filter(answer__assignment__in=assignments)
        pairs = Pair.objects.filter(Q(first__in=sentences) | Q(second__in=sentences))
        Corpus.objects.filter(pairs__in=pairs).update(changed_at=timezone.now())
        pairs.delete()
        sentences.update(text="", current=False)
        Answer.objects.filter(assignment__in=assignments).update(value={})
        Fingerprint.objects.filter(assignment__in=assignments).delete()
        assignments.update(flags=[], remote_id="")
        Arrival.objects.filter(worker_id=person.remote_id).delete()
        for link in links.filter(erased_at=None):
            link.remote_id, link.erased_at = f"erased:{new_code()}", timezone.now()
            link.name = link.payee = link.payee_key = link.address = ""
            link.save()
            Event.objects.create(actor=actor, action="worker.erased", worker=link)
        notes = _withdraw_blanks(actor)
    readings.forget()
    return notes


def _withdraw_blanks(actor: str) -> list[str]:
    tasks = blanks.among(Task.objects.exclude(campaign__kind="describe"))
    offered = tasks.filter(open_places__gt=0).exclude(campaign__state=Campaign.State.CLOSED)
    lost = dict(offered.values_list("campaign").annotate(Sum("open_places")))
    withdraw(tasks)
    notes = []
    for campaign in Campaign.objects.filter(pk__in=lost).order_by("pk"):
        notes.append(
            f"Places withdrawn from {campaign}, since their tasks showed an erased sentence: "
            f"{lost[campaign.pk]:,}. Publish it again to collect those tasks' other items."
        )
        Event.objects.create(
            actor=actor, action="campaign.withdrawn", reason=notes[-1], campaign=campaign
        )
    return notes
