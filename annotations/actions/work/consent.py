"""Agreeing to take part, and withdrawing."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotations.actions.work import blanking, expiry, review
from annotations.actions.work.transitions import State
from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign, Event, Worker
from annotations.models.speakers import Consent, ProfileAnswer

Action = Consent.Action


@transaction.atomic
def agree(worker: Worker, campaign: Campaign, text: str, time: datetime | None = None) -> None:
    """Add to the record, unless it says this already. It ends a plain withdrawal."""
    _lock(worker)
    if worker.answers_withdrawn or worker.blocked:
        return
    time = time or timezone.now()
    last = _last(worker, campaign)
    if not (last and last.action == Action.AGREED and last.text == text):
        Consent.objects.create(worker=worker, campaign=campaign, text=text, time=time)
    if worker.withdrawn_at or not worker.consented_at:
        worker.withdrawn_at, worker.consented_at = None, worker.consented_at or time
        worker.save(update_fields=["withdrawn_at", "consented_at"])


def stands(worker: Worker, campaign: Campaign) -> bool:
    """Whether they have agreed to this campaign, and not withdrawn since."""
    last = _last(worker, campaign)
    return last is not None and last.action == Action.AGREED


def has_ended(worker: Worker, campaign: Campaign) -> bool:
    """Whether they have withdrawn, and have not agreed to this campaign since."""
    last = _last(worker, campaign)
    return last is not None and last.action != Action.AGREED


def _last(worker: Worker, campaign: Campaign) -> Consent | None:
    about = Q(campaign=campaign) | ~Q(action=Action.AGREED)
    return worker.consents.filter(about).order_by("pk").last()


def _lock(worker: Worker) -> None:
    worker.refresh_from_db(from_queryset=Worker.objects.select_for_update(no_key=True))


def withdraw(worker: Worker, *, actor: str = "worker", remove_answers: bool = False) -> str:
    """Give them no more tasks. All that they have earned stays owed, and their link still opens.

    Open tasks lose their places but keep their rewards, since answers may be waiting on a phone.
    """
    person = worker.person
    if person.erased_at:
        raise Refused(f"{person} has been erased already.")
    if not person.via.has_links:
        raise Refused(f"{person} came from a marketplace, and can stop there. You can erase them.")
    links, notes = Worker.objects.links_of(person), []
    with transaction.atomic():
        if note_withdrawal(person, actor, remove_answers=remove_answers):
            Event.objects.create(actor=actor, action="worker.withdrew", worker=person)
        if person.answers_withdrawn:
            ProfileAnswer.objects.filter(worker__in=links).delete()
            # Their answers keep the text until they are erased, so that a phone's repeat is known.
            notes = blanking.blank(links, actor)
    for assignment in Assignment.objects.filter(worker__in=links, state=State.STARTED):
        expiry.expire(assignment)
    if not person.answers_withdrawn:
        return f"{person} has withdrawn. Their answers stay in the data, and their pay stands."
    leave_out_answers()
    done = f"{person} has withdrawn, and their answers are out of the data. Pay, then erase them."
    return " ".join([done, *notes])


def note_withdrawal(person: Worker, actor: str, *, remove_answers: bool) -> bool:
    """Inside a transaction. Return False if the record says this already."""
    _lock(person)
    if person.answers_withdrawn or (person.withdrawn_at and not remove_answers):
        return False
    action = Action.WITHDREW_ANSWERS if remove_answers else Action.WITHDREW
    row = Consent.objects.create(worker=person, action=action, actor=actor)
    Worker.objects.links_of(person).update(withdrawn_at=row.time, answers_withdrawn=remove_answers)
    person.withdrawn_at, person.answers_withdrawn = row.time, remove_answers
    return True


def leave_out_answers() -> int:
    """Also part of each sync, for work that was being stored in the moment of a withdrawal."""
    leaving = Worker.objects.filter(answers_withdrawn=True, erased_at=None)
    work = Assignment.objects.filter(worker__in=leaving, state__in=[State.COUNTED, State.HELD])
    for assignment in work:
        review.leave_out(assignment, actor="worker", reason=review.WITHDRAWN)
    return len(work)
