"""Erasing a worker who withdraws consent."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotations.actions.money import ledger
from annotations.actions.work import blanking, consent, erased_text, recordings, workers
from annotations.actions.work.transitions import UNANSWERED, State, changing, log
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.models import (
    Answer,
    Assignment,
    Event,
    Payment,
    Worker,
)
from annotations.models.fields import new_code
from annotations.models.payouts import PayoutRow
from annotations.models.postings import Arrival
from annotations.models.screening import Fingerprint
from annotations.models.speakers import ProfileAnswer

Pay = Payment.State
GIVEN_UP = "The pay was given up when the worker was erased."


def erase(worker: Worker, *, actor: str, waive_pay: bool = False) -> list[str]:
    """Remove a person's text, voice and details. The ledger's amounts and the audit log stay.

    Return what to tell the owner about the tasks that showed their sentences.
    """
    person = worker.person
    links = Worker.objects.links_of(person)
    assignments = Assignment.objects.filter(worker__in=links)
    _require_paid(person, assignments, waive_pay)
    if assignments.filter(state__in=[State.SUBMITTED, State.HELD]).exists():
        raise Refused(f"{person} has work that waits for review. Decide on it first.")
    for link in links:
        workers.block(link, actor=actor, reason="Consent was withdrawn.", exclude_work=True)
    if person.via.pays_by_sheet:
        _give_up_pay(assignments, actor)
    with transaction.atomic():
        consent.note_withdrawal(person, actor, remove_answers=True)
        ProfileAnswer.objects.filter(worker__in=links).delete()
        Answer.objects.filter(assignment__in=assignments).update(value={})
        _clear_transcribers_answers(assignments)
        Fingerprint.objects.filter(assignment__in=assignments).delete()
        assignments.update(flags=[], remote_id="")
        Arrival.objects.filter(worker_id=person.remote_id).delete()
        for link in links.filter(erased_at=None):
            link.remote_id, link.erased_at = f"erased:{new_code()}", timezone.now()
            link.name = link.payee = link.payee_key = link.address = ""
            link.paid_in_cash = False
            link.save()
            Event.objects.create(actor=actor, action="worker.erased", worker=link)
        PayoutRow.objects.filter(worker__in=links).update(name="", payee="")
        notes = blanking.blank(links, actor)
    recordings.remove_erased()
    return notes + erased_text.remove()


def _clear_transcribers_answers(spoken: QuerySet[Assignment]) -> None:
    """Other workers typed them, and keep their pay, but the words are the speaker's."""
    answers = Answer.objects.filter(item__recording__assignment__in=spoken)
    answers.update(value={})
    for typed in Assignment.objects.filter(answers__in=answers).exclude(flags=[]).distinct():
        unquoted = [flag | {"detail": ""} for flag in typed.flags]
        Assignment.objects.filter(pk=typed.pk).update(flags=unquoted)


def _require_paid(person: Worker, assignments: QuerySet[Assignment], waive_pay: bool) -> None:
    unpaid = Payment.objects.filter(
        assignment__in=assignments, state__in=[Pay.OWED, Pay.SENT, Pay.UNKNOWN], amount__gt=0
    )
    promised = assignments.filter(
        state__in=UNANSWERED, grace_until__gt=timezone.now(), campaign__reward__gt=0
    )
    last = promised.order_by("grace_until").last()
    if person.withdrawn_at and last and not waive_pay:
        raise Refused(
            f"{person} was told that answers waiting on their phone are paid. These can arrive "
            f"until {last.grace_until:%d %b, %H:%M} UTC. Erase them after that, or use "
            f"{option('waive_pay')}."
        )
    if not unpaid.exists():
        return
    refusal = f"{person} has not been paid yet. Pay first: erasing removes how to pay them."
    if not person.via.pays_by_sheet:
        raise Refused(refusal)
    if not waive_pay:
        raise Refused(f"{refusal} If they have given up their pay, use {option('waive_pay')}.")


def _give_up_pay(assignments: QuerySet[Assignment], actor: str) -> None:
    """Leave no debt to someone whom nobody can find, and give its money back to the budget."""
    for assignment in assignments.filter(payments__state=Pay.OWED).distinct():
        with changing(assignment):
            ledger.refuse(assignment, GIVEN_UP)
            for bonus in assignment.payments.filter(state=Pay.OWED).select_for_update():
                bonus.state = Pay.REFUSED
                bonus.save()
                ledger.commit(assignment.campaign, -bonus.amount - bonus.fee)
            log(assignment, "payment.waived", actor, GIVEN_UP)
