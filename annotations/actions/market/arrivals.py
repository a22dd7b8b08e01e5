"""Letting a marketplace's workers start."""

import re
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotations.actions.market import submissions
from annotations.actions.work import expiry, leases, offers, submitting
from annotations.actions.work.leases import TurnedAway
from annotations.models import Answer, Assignment, Campaign, Task, Worker, prepared
from annotations.models.postings import Arrival, Posting, new_secret
from annotations.recruiters import market
from annotations.recruiters.errors import RecruiterError
from annotations.recruiters.marketplace import Visitor
from annotations.registry import KINDS
from annotations.reports.campaigns import erased_items

TASKS_A_WORKER_HOUR = 20  # with NEW_WORKERS_PER_HOUR, the visits allowed from one address
LOOK_UPS = 3  # the most calls to the marketplace that finding one worker a task may cost
KEPT = timedelta(days=35)  # past the longest that a marketplace waits for a verdict
UNCONFIRMED = (Assignment.State.STARTED, Assignment.State.SUBMITTED)
ANSWER = ("position", "item_id", "control_id", "swapped", "value")


def turn_of(posting: Posting, visitor: Visitor) -> Assignment | None:
    """The assignment that a confirmed visitor's submission already has."""
    return posting.campaign.assignments.filter(
        worker__remote_id=visitor.worker_id, remote_id=visitor.remote_id
    ).first()


def enrol(posting: Posting, visitor: Visitor) -> Worker:
    """The worker behind a visitor whom the marketplace vouches for, once they have consented."""
    worker, _ = Worker.objects.get_or_create(
        recruiter=posting.campaign.recruiter, remote_id=visitor.worker_id
    )
    if worker.blocked:
        raise TurnedAway("blocked")
    return worker


def lease(posting: Posting, visitor: Visitor, worker: Worker) -> Assignment:
    """Give that worker a task."""
    campaign = posting.campaign
    # They gave up an earlier submission to start this one, and sync has not seen that yet.
    earlier = worker.assignments.filter(state=Assignment.State.STARTED)
    for assignment in earlier.exclude(remote_id=visitor.remote_id):
        expiry.expire(assignment)
    try:
        return leases.take(campaign, worker, remote_id=visitor.remote_id)
    except TurnedAway as refusal:
        if refusal.notice != "no_work":
            raise
    # The marketplace gives a returned place to the next person sooner than sync hears of it.
    held = campaign.assignments.filter(
        state__in=UNCONFIRMED, holds_place=True, task__in=offers.open_to(campaign, worker)
    )
    holders = list(held.order_by("deadline").values_list("remote_id", flat=True)[: LOOK_UPS + 1])
    via, sure = market(campaign.recruiter), False
    with suppress(RecruiterError):
        submissions.record(posting, [via.look_up(campaign, each) for each in holders[:LOOK_UPS]])
        sure = len(holders) <= LOOK_UPS
    try:
        return leases.take(campaign, worker, remote_id=visitor.remote_id)
    except TurnedAway as refusal:
        synced = posting.read_at and visitor.since and posting.read_at > visitor.since
        if refusal.notice == "no_work" and not (sure or synced):
            raise TurnedAway("unconfirmed") from None  # The next sync will know.
        raise


def require_work(posting: Posting, visitor: Visitor) -> None:
    """Send someone back on their first page if no task can be theirs: they hold a place."""
    campaign = posting.campaign
    known = Worker.objects.filter(recruiter=campaign.recruiter, remote_id=visitor.worker_id)
    if not (worker := known.first()):
        reason = "" if _unfilled(campaign.tasks.all()).exists() else "no_work"
    elif worker.assignments.filter(state=Assignment.State.STARTED, campaign=campaign).exists():
        reason = offers.barred(campaign, worker)  # They may have returned it, to start again.
    else:
        reason = no_more_work(campaign, worker)
    if reason:
        raise TurnedAway(reason)


def no_more_work(campaign: Campaign, worker: Worker) -> str:
    """Why a further place would be of no use to them; "" if it may be."""
    if reason := offers.barred(campaign, worker):
        return reason
    if offers.has_had_enough(campaign, worker):
        return "had_enough"
    about = (campaign, campaign.language, worker)
    found = any(_task_for(*about, kind=campaign.kind, again=again) for again in (False, True))
    return "" if found else "no_work"


@prepared.first
def _task_for(
    campaign: Campaign, language: str, worker: Worker, *, kind: str, again: bool
) -> QuerySet[Task, int]:
    tasks = offers.tasks_for(campaign, kind, language, worker)
    if again:
        given_up = Assignment.objects.filter(worker=worker, state=Assignment.State.EXPIRED)
        tasks = Task.objects.filter(campaign=campaign, pk__in=given_up.values("task"))
    return _unfilled(tasks).values_list("pk", flat=True)


def _unfilled(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """With a place that is free, or whose holder may still return it."""
    held = Assignment.objects.filter(task=OuterRef("pk"), state__in=UNCONFIRMED)
    return tasks.filter(Q(open_places__gt=0) | Exists(held))


def admit(posting: Posting, visitor: Visitor, receipt: str, address: str, consent: str) -> Arrival:
    """Show the posting's task to a visitor who may be anyone. `receipt` is their browser's."""
    ids = {"worker_id": visitor.worker_id, "remote_id": visitor.remote_id}
    if again := posting.arrivals.filter(receipt=receipt, **ids).first():
        return again
    address = salted_hmac("address", address).hexdigest()[:16]
    hour_ago = timezone.now() - timedelta(hours=1)
    recent = Arrival.objects.filter(address=address, started_at__gt=hour_ago)
    if recent.count() >= settings.NEW_WORKERS_PER_HOUR * TASKS_A_WORKER_HOUR:
        raise TurnedAway("crowded")
    if posting.finished or posting.task is None:
        raise TurnedAway("no_work")
    if erased_items.among(Task.objects.filter(pk=posting.task.pk)).exists():
        raise TurnedAway("no_work")  # It stays on the marketplace until the next sync.
    _catch_up(posting.campaign, visitor)
    campaign = posting.campaign
    worker = Worker.objects.filter(
        recruiter=campaign.recruiter, remote_id=visitor.worker_id
    ).first()
    if worker and (reason := offers.barred(campaign, worker)):
        raise TurnedAway(reason)
    if worker and not offers.open_to(campaign, worker).filter(pk=posting.task.pk).exists():
        raise TurnedAway("seen")
    if not re.fullmatch("[0-9a-f]{32}", receipt) or Arrival.objects.filter(receipt=receipt):
        receipt = new_secret()
    about = {"submit_to": visitor.submit_to, "address": address, "consent": consent}
    layout = KINDS[campaign.kind].deal(posting.task, worker, visitor.worker_id)
    return posting.arrivals.get_or_create(
        receipt=receipt, defaults={**ids, **about, "layout": layout}
    )[0]


def _catch_up(campaign: Campaign, visitor: Visitor) -> None:
    """The next task is often the frames of the GIFs just described, so do not wait for sync."""
    done = Arrival.objects.filter(
        posting__campaign__recruiter=campaign.recruiter,
        worker_id=visitor.worker_id,
        submitted_at__gt=timezone.now() - timedelta(hours=1),
    )
    if last := done.exclude(remote_id=visitor.remote_id).order_by("submitted_at").last():
        with suppress(RecruiterError):
            seen = market(campaign.recruiter).look_up(last.posting.campaign, last.remote_id)
            if seen.posting_id == last.posting.remote_id:
                submissions.record(last.posting, [seen])


def answer(arrival: Arrival, answers: list[Answer]) -> bool:
    """Keep the first answers until the marketplace confirms them. Return whether these are they."""
    Arrival.objects.filter(pk=arrival.pk, submitted_at=None).update(
        answers=[{name: getattr(each, name) for name in ANSWER} for each in answers],
        submitted_at=timezone.now(),
    )
    kept = Arrival.objects.filter(pk=arrival.pk).values_list("answers", flat=True).first() or []
    return submitting.are_same(answers, (each["value"] for each in kept))


def forget_old(campaign: Campaign) -> None:
    """Just after a poll: drop visits that the marketplace can no longer confirm."""
    now = timezone.now()
    abandoned = now - timedelta(days=1, minutes=campaign.lease_minutes)
    Arrival.objects.filter(
        Q(submitted_at=None, started_at__lt=abandoned) | Q(submitted_at__lt=now - KEPT),
        posting__campaign=campaign,
    ).delete()
