"""Tasks that a worker takes away for some days, to do without signal."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotations.actions.work import leases, offers
from annotations.actions.work.transitions import HeldFor, State, changing
from annotations.models import Assignment, Campaign, Worker


def take(campaign: Campaign, worker: Worker) -> None:
    """Bring the worker's number up to the campaign's, as far as places and budget allow."""
    if not (most := campaign.options.get("offline")):
        return
    deadline = timezone.now() + timedelta(days=campaign.options["offline_days"])
    with suppress(leases.TurnedAway):
        while len(held(campaign, worker)) < most:
            assignment = leases.take(campaign, worker)
            with transaction.atomic():
                if not leases.lock(worker) or len(held(campaign, worker)) >= most:
                    return
                with changing(assignment):
                    if assignment.campaign_id != campaign.pk or assignment.state != State.STARTED:
                        return
                    assignment.held_for, assignment.untouched = HeldFor.OFFLINE, False
                    assignment.deadline = deadline
                    assignment.grace_until = deadline + timedelta(minutes=campaign.grace_minutes)


def held(campaign: Campaign, worker: Worker) -> list[Assignment]:
    theirs, now = offers.held_in(campaign, worker), timezone.now()
    return [each for each in theirs if each.held_for == HeldFor.OFFLINE and each.deadline > now]
