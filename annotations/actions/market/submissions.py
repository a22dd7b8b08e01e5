"""Matching the marketplace's submissions with the answers stored here."""

from django.db import transaction
from django.utils import timezone

from annotations.actions.market import charges, rehearsals
from annotations.actions.money import ledger
from annotations.actions.quality import screening
from annotations.actions.work import consent, expiry, intake, offers, review, submitting
from annotations.actions.work.transitions import (
    SYSTEM,
    State,
    changing,
    free_place,
    log,
    move,
    take_place,
)
from annotations.models import Answer, Assignment, Payment, Worker
from annotations.models.postings import Posting, Submission
from annotations.recruiters import market
from annotations.recruiters.marketplace import Work

Status, Pay = Submission.Status, Payment.State
HANDED_IN = (Status.SUBMITTED, *Submission.PAID, Status.REJECTED)
ENDED = (*HANDED_IN, *Submission.LAPSED)


def record(posting: Posting, seen: list[Work]) -> int:
    """Take note of what the marketplace says. Return how many it newly confirmed."""
    if not seen:
        return 0
    known = dict(posting.submissions.values_list("remote_id", "status"))
    waiting = posting.campaign.assignments.filter(state__in=[State.STARTED, State.SUBMITTED])
    ours = set(waiting.values_list("remote_id", flat=True))
    return sum(
        _record(posting, each)
        for each in seen
        if known.get(each.remote_id) != each.status
        or (each.remote_id in ours and each.status in ENDED)
    )


def book_repeats(posting: Posting) -> None:
    """Version 0.2.0 booked one payment for work that was paid as a bonus and then approved."""
    twice = posting.submissions.filter(
        status=Status.APPROVED,
        assignment__payments__kind=Payment.Kind.REWARD,
        assignment__payments__reference__gt="",
    )
    for remote_id in twice.values_list("remote_id", flat=True):
        _record(posting, Work(remote_id, "", Status.APPROVED))


@transaction.atomic
def _record(posting: Posting, seen: Work) -> bool:
    # The posting's lock comes before all others, and keeps an arrival's look-up apart from sync.
    posting.refresh_from_db(
        fields=["reserved"], from_queryset=Posting.objects.select_for_update(no_key=True)
    )
    submission, new = posting.submissions.get_or_create(
        remote_id=seen.remote_id, defaults={"status": seen.status}
    )
    news, submission.status = new or submission.status != seen.status, seen.status
    submission.fills_place = seen.status in market(posting.campaign.recruiter).takes_place
    if seen.status == Status.APPROVED and submission.part_paid is not None:
        charges.book_part(submission, None)  # The rest has been paid since.
    confirmed = False
    if seen.status == Status.SCREENED_OUT:
        submission.screen_out = Pay.CONFIRMED
    if seen.status in ENDED and not submission.assignment_id:
        submission.assignment = _from_arrival(submission, seen) or _from_lease(posting, seen)
        confirmed = submission.assignment is not None
    if submission.assignment:
        _follow(submission, submission.assignment, news or confirmed)
    submission.save()
    return confirmed


def _from_lease(posting: Posting, seen: Work) -> Assignment | None:
    assignment = posting.campaign.assignments.filter(
        worker__remote_id=seen.worker_id, remote_id=seen.remote_id
    ).first()
    if assignment is None:
        return None
    expiry.expire(assignment)  # If it has no answers, it is over there, so its place is free.
    if assignment.state != State.SUBMITTED:
        return None
    with changing(assignment):
        if seen.status in HANDED_IN:
            _review(posting, assignment)
        else:
            if seen.status == Status.TIMED_OUT:
                take_place(assignment)
            else:
                free_place(assignment)  # The marketplace has given it to someone else.
            assignment.flags = screening.flags(assignment, _answers(assignment))
            _hold(assignment, seen.status)
    return assignment


def _hold(assignment: Assignment, status: str) -> None:
    signal = "timed out" if status == Status.TIMED_OUT else "returned"
    detail = f"It was finished here, but {status} on the marketplace."
    if (flag := {"signal": signal, "detail": detail}) not in assignment.flags:
        assignment.flags = [flag, *assignment.flags]
        move(assignment, State.HELD)


def _answers(assignment: Assignment) -> list[Answer]:
    return list(assignment.answers.select_related("item", "control").order_by("position"))


def _from_arrival(submission: Submission, seen: Work) -> Assignment | None:
    """The receipt says which visit was this worker's, if several gave their ids."""
    posting, campaign = submission.posting, submission.posting.campaign
    answered = posting.arrivals.filter(
        worker_id=seen.worker_id, remote_id=seen.remote_id, submitted_at__isnull=False
    )
    visits = list((answered.filter(receipt=seen.receipt) if seen.receipt else answered)[:2])
    if len(visits) != 1 or posting.task is None:
        return None
    arrival = visits[0]
    assert arrival.submitted_at
    worker, _ = Worker.objects.get_or_create(recruiter=campaign.recruiter, remote_id=seen.worker_id)
    consent.agree(worker, campaign, arrival.consent, arrival.started_at)
    intake.keep(campaign, worker, arrival.profile)
    arrival.delete()
    if worker.assignments.filter(task=posting.task).exists():
        submission.verdict = Status.APPROVED  # The same task in two postings: paid, not used.
        return None
    fresh = offers.open_to(campaign, worker).filter(pk=posting.task.pk).exists()
    assignment = Assignment.objects.create(
        campaign=campaign,
        task=posting.task,
        worker=worker,
        state=State.EXPIRED,  # as work with no lease is
        layout=arrival.layout,
        remote_id=seen.remote_id,
        started_at=arrival.started_at,
        deadline=arrival.submitted_at,
        grace_until=arrival.submitted_at,
    )
    submitting.submit(assignment, [Answer(**answer) for answer in arrival.answers])
    with changing(assignment):
        assignment.submitted_at = arrival.submitted_at
        assignment.time_worked = arrival.submitted_at - arrival.started_at
        _review(posting, assignment)
    if not fresh:
        review.leave_out(assignment, actor=SYSTEM, reason="The worker had met this scene before.")
    elif rehearsals.is_superseded(campaign):
        review.leave_out(assignment, actor=SYSTEM, reason=rehearsals.REASON)
    return assignment


def _review(posting: Posting, assignment: Assignment) -> None:
    """The marketplace took it in time, so it is not late, and its place's money is now its own."""
    ledger.take_over(assignment, posting)
    assignment.grace_until = max(assignment.grace_until, timezone.now())
    review.decide(assignment, _answers(assignment))


def _follow(submission: Submission, assignment: Assignment, news: bool) -> None:
    """Where the marketplace has decided, the ledger says what really happened."""
    with changing(assignment):
        assignment.remote_state = submission.status
        payment = ledger.reward(assignment)
        if submission.status in Submission.PAID:
            submission.overruled |= bool(payment and payment.state == Pay.REFUSED)
            if payment and payment.reference:
                charges.paid_again(submission.posting, assignment, payment)
            ledger.paid(assignment)
        elif submission.status == Status.RETURNED:
            # It can be returned after it was handed in, and that may withdraw their consent.
            if news and assignment.state in (State.COUNTED, State.HELD):
                _hold(assignment, submission.status)
        elif (
            submission.status == Status.REJECTED
            and news
            and submission.verdict != Status.REJECTED
            and not (payment and payment.reference)  # It was paid as a bonus, and stays so.
        ):
            if payment and payment.state == Pay.SENT:
                Payment.objects.filter(pk=payment.pk).update(state=Pay.OWED)
            submission.overruled = not payment or payment.state != Pay.REFUSED
            submission.verdict = Status.REJECTED
            reason = "It was rejected on the marketplace's site."
            free_place(assignment)
            move(assignment, State.EXCLUDED, reason=reason)
            ledger.refuse(assignment, reason)
            log(assignment, "payment.refused", SYSTEM, reason)
        if submission.status == Status.REJECTED:
            undelivered = assignment.payments.filter(state=Pay.REFUSED, settled_at=None)
            undelivered.update(settled_at=timezone.now())
