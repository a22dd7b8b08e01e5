"""Keeping a phone supplied with tasks, in the request that brings its answers."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from django.db import transaction

from annotations.actions.work import expiry, leases, offers, offline
from annotations.actions.work.submitting import Submission
from annotations.actions.work.transitions import UNANSWERED, HeldFor
from annotations.models import Assignment, Campaign, Worker


class Wishes(NamedTuple):
    showing: Assignment | None = None  # on the screen
    working: bool = False  # someone has begun to answer it
    more: bool = False  # a task to show, and one to follow it
    offline: bool = False
    give_back: Collection[Assignment] = ()


def serve(
    campaign: Campaign, worker: Worker, submission: Submission | None, wishes: Wishes
) -> list[Assignment]:
    """Return the worker's leases in the campaign. Usually this takes one transaction."""
    showing, is_open = wishes.showing, campaign.state == Campaign.State.OPEN
    with submission.transaction() if submission else transaction.atomic():
        allowed = leases.lock(worker)
        if submission:
            submission.store()
        if allowed and showing and showing.held_for == HeldFor.NEXT and (is_open or wishes.working):
            leases.begin(showing)
        held = offers.held_in(campaign, worker)
        if allowed and wishes.more:
            held += _following(campaign, worker, held)
    if not _is_unusual(campaign, held, wishes):
        return held

    for assignment in wishes.give_back:
        expiry.give_back(assignment)
    if showing and wishes.working and showing.state in UNANSWERED:
        leases.touch(showing, timed=True)
    if not is_open:  # No new starts.
        for assignment in offers.held_in(campaign, worker):
            if assignment.held_for == HeldFor.NEXT and assignment.untouched:
                expiry.give_back(assignment)
    if wishes.offline:
        offline.take(campaign, worker)
    elif wishes.more and not (held or stays(showing, wishes.working)):
        with suppress(leases.TurnedAway):
            leases.take(campaign, worker)
            with transaction.atomic():
                if leases.lock(worker):
                    _following(campaign, worker, offers.held_in(campaign, worker))
    return offers.held_in(campaign, worker)


def stays(showing: Assignment | None, working: bool) -> bool:
    """Whether the task on the screen stays there, though its lease may have ended."""
    if showing is None or showing.state not in UNANSWERED:
        return False
    return working or not (showing.held_for and showing.untouched)


def _following(campaign: Campaign, worker: Worker, held: list[Assignment]) -> list[Assignment]:
    if [each.held_for for each in held] != [HeldFor.NOW]:
        return []
    return [*filter(None, [leases.take_next(campaign, worker)])]


def _is_unusual(campaign: Campaign, held: list[Assignment], wishes: Wishes) -> bool:
    asked = wishes.working or wishes.offline or wishes.give_back or (wishes.more and not held)
    return bool(asked) or campaign.state != Campaign.State.OPEN
