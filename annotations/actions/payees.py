"""How a worker wants to be paid. On an open link, the same payee is one worker."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from annotations.actions import leases, review
from annotations.actions.moves import SYSTEM, State
from annotations.lib.errors import Refused
from annotations.lib.payees import payee_key
from annotations.lib.text import clean
from annotations.models import Assignment, Event, Payment, Worker


def may_change(worker: Worker) -> bool:
    """Anyone who knows a payee can join its worker, so a shared one is the owner's to change."""
    if not worker.person.payee or worker.invited:
        return True
    return not (worker.same_as_id or worker.confirmed_at or worker.aliases.exists())


def set_payee(worker: Worker, text: str, *, actor: str = "worker") -> None:
    text = clean(text, "")
    if not (key := payee_key(text)):
        raise Refused("A payee needs a UPI id, an e-mail address, or a phone or account number.")
    try:
        _set_payee(worker, text, key, actor)
    except IntegrityError:
        # Another link gave the same payee in the same moment; now it can be found.
        _set_payee(worker, text, key, actor)


@transaction.atomic
def _set_payee(worker: Worker, text: str, key: str, actor: str) -> None:
    worker.refresh_from_db(from_queryset=Worker.objects.select_for_update(no_key=True))
    if worker.same_as_id or worker.payee == text:
        return
    twin = Worker.objects.filter(payee_key=key).exclude(pk=worker.pk).first()
    if twin and not worker.invited:
        worker.same_as, worker.payee, worker.payee_key = twin, "", ""
        worker.aliases.update(same_as=twin)
        _file_under(twin, worker)
    else:
        # Invited workers are different people on the owner's word, even in one household.
        worker.payee, worker.payee_key = text, "" if twin else key
    worker.save()
    action = "worker.merged" if worker.same_as_id else "worker.payee"
    Event.objects.create(actor=actor, action=action, worker=worker)


def _file_under(person: Worker, alias: Worker) -> None:
    """Apply to the alias's work the rules that would have held had we known who they were."""
    Worker.objects.select_for_update(no_key=True).get(pk=person.pk)
    for assignment in alias.assignments.select_related("campaign").order_by("pk"):
        leases.expire(assignment)
        earlier = person.assignments.filter(task=assignment.task_id).first()
        if assignment.state in review.REVIEWABLE:
            _review_again(assignment, person, earlier)
        if earlier is None:
            Assignment.objects.filter(pk=assignment.pk).update(worker=person)
        # A payout sheet made before now does not cover this pay.
        assignment.payments.filter(state=Payment.State.OWED).update(decided_at=timezone.now())


def _review_again(assignment: Assignment, person: Worker, earlier: Assignment | None) -> None:
    allowed = leases.open_to(assignment.campaign, person).filter(pk=assignment.task_id)
    if earlier and earlier.state in (State.STARTED, State.EXPIRED):
        leases.expire(earlier)
    elif earlier:
        review.reject(assignment, actor=SYSTEM, reason="The same payee had already done this task.")
    elif not allowed.exists():
        review.exclude(assignment, actor=SYSTEM, reason="The same payee had seen these before.")
    if person.blocked:
        review.hold(
            assignment, [{"signal": "blocked", "detail": "The payee is a blocked worker's."}]
        )
