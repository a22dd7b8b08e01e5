"""What must hold at every moment, whatever was interrupted. Each fault is named in a line."""

from collections.abc import Iterator
from decimal import Decimal

from django.db import IntegrityError, connection
from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from annotations.models import (
    Answer,
    Assignment,
    Campaign,
    Item,
    Payment,
    Recording,
    Sentence,
    Study,
    Task,
    Worker,
)
from annotations.models.payouts import Payout
from annotations.models.postings import Submission
from annotations.models.recordings import RECORDING
from annotations.models.work import CANT_TELL
from annotations.registry import RECRUITERS
from annotations.reports.campaigns import erased_items
from annotations.reports.content import sources, stored_media
from annotations.reports.money import budgets, payouts
from annotations.reports.snapshot import snapshot

State, Pay = Assignment.State, Payment.State
NAMED = 10  # rows, for each kind of fault
UNANSWERED = Q(state__in=[State.STARTED, State.EXPIRED])


def faults(*, read_media: bool = True) -> list[str]:
    with snapshot():
        found = [*_database(), *_places(), *_budgets(), *_rewards(), *_payouts(), *_answers()]
        names = stored_media.names()
    if lost := stored_media.faults(names, read_all=read_media):
        found += [*stored_media.describe(lost), stored_media.WAY_BACK]
    return found


def _name(fault: str, rows: QuerySet) -> Iterator[str]:
    if ids := list(rows.order_by("pk").values_list("pk", flat=True)[: NAMED + 1]):
        more = f" and {rows.count() - NAMED:,} more" if len(ids) > NAMED else ""
        listed = ", ".join(map(str, ids[:NAMED]))
        yield f"{fault}: {rows.model._meta.verbose_name} {listed}{more}."


def _count(rows: QuerySet, by: str, outer: str = "pk") -> Coalesce:
    counted = rows.filter(**{by: OuterRef(outer)}).values(by).annotate(n=Count("*")).values("n")
    return Coalesce(Subquery(counted), 0)


def _database() -> Iterator[str]:
    """PostgreSQL checks its own pages and keys as it goes."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA quick_check({NAMED})")
            yield from (f"The database is damaged: {row[0]}" for row in cursor if row != ("ok",))
        try:
            connection.check_constraints()
        except IntegrityError as error:
            yield str(error)


def _places() -> Iterator[str]:
    held = _count(Assignment.objects.filter(holds_place=True), "task")
    tasks = Task.objects.exclude(places=F("open_places") + held)
    yield from _name("Open and held places do not add up", tasks)
    placeless = Q(state__in=[State.EXPIRED, State.SURPLUS, State.EXCLUDED], holds_place=True)
    wrong = placeless | Q(state=State.STARTED, holds_place=False)
    yield from _name("Its place does not fit its state", Assignment.objects.filter(wrong))


def _budgets() -> Iterator[str]:
    for study in Study.objects.order_by("pk"):
        if (shared := sum(campaign.budget for campaign in budgets.of(study))) > study.budget:
            yield f"The campaigns of {study} may spend {shared}, over its budget of {study.budget}."
    for campaign in Campaign.objects.order_by("pk"):
        bonuses = Payment.objects.filter(assignment__campaign=campaign).exclude(
            kind=Payment.Kind.REWARD
        )
        parts = [
            *campaign.assignments.aggregate(Sum("reserved")).values(),
            *campaign.postings.aggregate(Sum("reserved")).values(),
            *bonuses.exclude(state=Pay.REFUSED).aggregate(Sum("amount"), Sum("fee")).values(),
        ]
        if (total := sum(filter(None, parts), Decimal("0.00"))) != campaign.committed:
            yield (
                f"Campaign {campaign} has committed {campaign.committed} {campaign.currency}, but "
                f"its assignments, postings and bonuses hold {total}."
            )


def _rewards() -> Iterator[str]:
    rewards = Payment.objects.filter(kind=Payment.Kind.REWARD)
    due = Exists(rewards.filter(assignment=OuterRef("pk")).exclude(state=Pay.REFUSED))
    paid = Exists(rewards.filter(assignment=OuterRef("pk"), state=Pay.CONFIRMED))
    approved = Q(submission__status__in=Submission.PAID)
    cost = F("campaign__reward") + F("campaign__fee")
    waiting = UNANSWERED | Q(state__in=[State.SUBMITTED, State.HELD])
    leased = Q(state=State.STARTED) & ~Q(campaign__recruiter__in=RECRUITERS.where("marketplace"))
    for fault, wrong in {
        "Counted, but its reward is not owed": Q(~due, state=State.COUNTED),
        "Owed a reward for no answers": Q(due) & UNANSWERED,
        # Where the marketplace paid of its own accord, the posting holds the money.
        "Its reward is not reserved": (leased | Q(due)) & ~approved & ~Q(reserved=cost),
        "Reserves money that it cannot be paid": Q(~due, reserved__gt=0) & ~waiting,
        "Reserves another amount than a place costs": Q(reserved__gt=0) & ~Q(reserved=cost),
        "Paid by the marketplace, but not in the ledger": approved & Q(~paid),
    }.items():
        yield from _name(fault, Assignment.objects.filter(wrong))
    terms = {"amount": "reward", "fee": "fee", "currency": "currency"}
    agreed = {ours: F(f"assignment__campaign__{theirs}") for ours, theirs in terms.items()}
    # A reward that went as a bonus stays as it was if the marketplace's is changed afterwards.
    as_bonus = Q(assignment__submission__isnull=False) & ~Q(reference="")
    whole = rewards.filter(assignment__submission__part_paid=None).exclude(as_bonus)
    yield from _name("Not its campaign's reward", whole.exclude(**agreed))
    unapproved = rewards.filter(state=Pay.CONFIRMED, reference="").exclude(
        assignment__submission__status__in=Submission.PAID
    )
    yield from _name("Marked as paid, with no payout or approval behind it", unapproved)


def _payouts() -> Iterator[str]:
    sent = Payout.objects.exclude(worker=None).values_list("worker", "currency")
    used = {row[:2]: row[2] - row[3] for row in sent.annotate(Sum("amount"), Sum("credit"))}
    paid = Payment.objects.filter(
        state=Pay.CONFIRMED, reference__in=Payout.objects.values("reference")
    )
    sums = paid.values_list(payouts.PERSON, "currency").annotate(Sum("amount"))
    settled = {row[:2]: row[2] for row in sums}
    wrong = sorted({key[0] for key in used | settled if used.get(key, 0) != settled.get(key, 0)})
    fault = "What they were sent is not their paid work plus their credit"
    yield from _name(fault, Worker.objects.filter(pk__in=wrong[:500]))


def _answers() -> Iterator[str]:
    own = Q(answers__item__task=F("task"))
    counted = Assignment.objects.exclude(UNANSWERED).values("pk").annotate(
        given=Count("answers"),
        last=Coalesce(Max("answers__position"), 0),
        for_items=Count("answers__item"),
        different=Count("answers__item", filter=own, distinct=True),
    )  # fmt: skip
    # A page leaves out an item whose sentence or source has been erased, or that was withdrawn.
    whole = Item.objects.exclude(erased_items.ERASED | sources.of_item(sources.erased()))
    least = _count(whole.filter(withdrawn=False), "task", "task")
    wrong = counted.filter(
        ~Q(given=F("last")) | ~Q(for_items=F("different")) | Q(different__lt=least)
    )
    yield from _name("Submitted, but not with one answer to each item", wrong)
    answered = Exists(Answer.objects.filter(assignment=OuterRef("pk")))
    yield from _name("Unsubmitted, yet answered", Assignment.objects.filter(UNANSWERED, answered))
    written = Answer.objects.filter(item__isnull=False, value__has_key="text")
    written = written.exclude(value__has_key="certainty", value__certainty=CANT_TELL)
    originals = _count(Sentence.objects.filter(revises=None), "answer")
    yield from _name("Not stored as one sentence", written.alias(n=originals).exclude(n=1))
    spoken = Answer.objects.filter(value__has_key=RECORDING)
    kept = Exists(Recording.objects.given().filter(answer=OuterRef("pk")))
    yield from _name("Spoken, but with no recording", spoken.filter(~kept))
    left = Recording.objects.exclude(file="").exclude(assignment__worker__erased_at=None)
    yield from _name("Its speaker was erased, and the next sync deletes it", left)
