"""Recording what the owner has sent to link workers, row by row."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction
from django.db.models import Sum

from annotations.actions.money import credit
from annotations.lib import advice, payout_files, payout_references
from annotations.lib.payout_files import Sent
from annotations.lib.payout_references import Reference, plain_payee
from annotations.lib.statistics import phrases
from annotations.lib.writing.rows import batches
from annotations.models import Event, Payment, Worker
from annotations.models.payouts import Payout, PayoutRow, PayoutSheet
from annotations.reports.money import payouts

MARKED, BEFORE, SKIPPED, FAILED = "marked", "marked before", "skipped", "not marked"
PAID = re.compile("ready|paid|sent|done")
UNPAID = re.compile("not paid|unpaid|failed")
NOT_READY = re.compile(r"unconfirmed|no payee|blocked|erased|on sheet \d+")


class Outcome(NamedTuple):
    line: int | None  # in the file
    worker: str  # as the row names them
    reference: str
    result: str
    detail: str

    def __str__(self) -> str:
        where = ", ".join(filter(None, [f"Row {self.line}" * bool(self.line), self.worker]))
        return f"{where or self.reference}: {self.result}. {self.detail}"


@dataclass
class Marking:
    rows: list[Outcome]
    notes: list[str] = field(default_factory=list)

    def count(self, result: str) -> int:
        return sum(row.result == result for row in self.rows)

    def __str__(self) -> str:
        n = Counter(row.result for row in self.rows)
        text = f"Marked {phrases.count(n[MARKED], 'row')} paid; {n[BEFORE]} were marked before; "
        text += f"skipped {n[SKIPPED]} that were not ready."
        failed = [f"Not marked, and waiting for you: {n[FAILED]}."] * bool(n[FAILED])
        return " ".join([text, *failed, *self.notes])


def mark_paid(
    rows: Iterable[Sent], *, actor: str, accept_payees: bool = False, correct: bool = False
) -> Marking:
    """Each row stands alone, and a reference is recorded once."""
    outcomes = []
    for sent in rows:
        reference = payout_references.parse(sent.reference)
        try:
            result, detail = _mark(sent, reference, actor, accept_payees, correct)
        except _Unclear as cause:
            result, detail = FAILED, str(cause)
        worker = f"w{reference.worker}" if reference else sent.worker[:20]
        text = reference.text if reference else sent.reference[:100]
        outcomes.append(Outcome(sent.line, worker, text, result, detail))
    return Marking(outcomes)


def mark_file(rows: list[Sent], *, actor: str, **options: bool) -> Marking:
    """A file speaks for its whole sheet: a row that was deleted from it was not paid."""
    marking = mark_paid(rows, actor=actor, **options)
    if marking.count(FAILED):  # a row that could not be read may be one of the missing
        return marking
    # A plain list quotes the rows of unmarked sheets, and does not say whether they were paid.
    both = zip(rows, marking.rows, strict=True)
    quoted = [row for sent, row in both if _status(sent).startswith(payouts.FLAGGED)]
    for number in sorted(_sheets(marking.rows) - _sheets(quoted, unmarked=True)):
        if left := PayoutRow.objects.filter(sheet=number, unmarked=True).update(unmarked=False):
            marking.notes.append(
                f"Rows of sheet {number} that this file does not call paid go back to the next "
                f"sheet: {left:,}."
            )
    return marking


def _sheets(rows: list[Outcome], **which: bool) -> set[int]:
    numbers = PayoutRow.objects.filter(**which).values_list("sheet", flat=True)
    references = batches(row.reference for row in rows)
    return {number for some in references for number in numbers.filter(reference__in=some)}


def mark_sheet(sheet: PayoutSheet, *, actor: str) -> Marking:
    """Its ready rows were paid as they stand."""
    rows = payouts.rows_of(sheet)
    return mark_paid((Sent(row.reference, row.amount, row.status) for row in rows), actor=actor)


class _Unclear(Exception):
    """Why a row cannot be marked as it stands."""


def _mark(
    sent: Sent, reference: Reference | None, actor: str, accept_payees: bool, correct: bool
) -> tuple[str, str]:
    status = _status(sent)
    recorded = Payout.objects.filter(reference=reference.text if reference else None)
    if UNPAID.fullmatch(status) and (bounced := recorded.first()):
        if not correct:
            raise _Unclear(
                f"It says {status}, but was marked before: {bounced}. To take that back, mark it "
                f"again with {advice.option('correct')}."
            )
        sent = sent._replace(amount=Decimal(0))
    elif UNPAID.fullmatch(status) or NOT_READY.fullmatch(status):
        how = " If you did send it, change that to paid." * bool(sent.line)
        return SKIPPED, f"Its status is {status}.{how}"
    elif status == payouts.COVERED:
        raise _Unclear(
            "Another row has paid for this work, or some of it. Say in the sheet's file whether "
            "you sent this one too: write paid or not paid."
        )
    elif not PAID.fullmatch(status):
        raise _Unclear(f"The status {sent.status[:30]!r} is not clear. Write paid or not paid.")
    if reference is None:
        raise _Unclear("Its reference is missing or changed. Copy it from the sheet as it was.")
    amount = _amount(sent, reference)
    with transaction.atomic():
        person = _person(reference)
        row = PayoutRow.objects.filter(reference=reference.text).first()
        earlier = recorded.first()
        if earlier and not (correct and earlier.amount != amount):
            other = f" To make it {amount}, mark it again with {advice.option('correct')}."
            return BEFORE, f"{earlier}.{other * (earlier.amount != amount)}"
        if not earlier and (total := _marked_before_upgrade(reference, person)):
            return BEFORE, f"{total} {reference.currency} sent."
        if amount and not accept_payees:
            _check_payee(sent.payee, reference, row, person)
        if earlier:
            credit.take_back(earlier)
            why = f"It was recorded as {earlier}."
            Event.objects.create(actor=actor, action="payout.corrected", reason=why, worker=person)
        if amount:
            return _record(reference, amount, person, row, actor)
        if earlier and person:
            credit.settle(person.pk, reference.currency)
        return (MARKED, f"Taken back: {earlier}.") if earlier else (SKIPPED, "Its amount is 0.")


def _status(sent: Sent) -> str:
    return " ".join(sent.status.lower().split())


def _amount(sent: Sent, reference: Reference) -> Decimal:
    if sent.worker.lower() not in ("", f"w{reference.worker}"):
        raise _Unclear(
            f"The row says {sent.worker[:20]}, but its reference is for w{reference.worker}. "
            "Was one column sorted without the others?"
        )
    if sent.currency.upper() not in ("", reference.currency):
        raise _Unclear(f"This pay is in {reference.currency}. Write what you sent in that.")
    try:
        return payout_files.amount(str(sent.amount), reference.currency)
    except ValueError as cause:
        raise _Unclear(cause) from None


def _person(reference: Reference) -> Worker | None:
    """Locked. None if the worker came after the backup that this database was restored from."""
    links = payouts.paid_by_sheet().select_for_update(no_key=True)
    worker = links.filter(pk=reference.worker).first()
    if worker is None or not reference.is_for(worker.code, worker.created_at):
        return None
    return links.get(pk=worker.same_as_id) if worker.same_as_id else worker


def _marked_before_upgrade(reference: Reference, person: Worker | None) -> Decimal | None:
    """0.2.0 kept a row's reference on its payments, and nowhere else."""
    if not (reference.until and person):
        return None
    theirs = Payment.objects.filter(assignment__worker__in=Worker.objects.links_of(person))
    return theirs.filter(reference__iexact=reference.text).aggregate(sum=Sum("amount"))["sum"]


def _check_payee(
    payee: str, reference: Reference, row: PayoutRow | None, person: Worker | None
) -> None:
    known = row.payee if row else person.payee if person else ""
    if reference.until:
        same = not known or plain_payee(known) == plain_payee(payee)
    else:
        # The owner may have filled an empty cell, or written in a payee that was given since.
        newer = person is not None and plain_payee(person.payee) == plain_payee(payee)
        same = reference.has_payee(payee) or reference.has_payee("") or newer
    if payee and not same:
        was = f"should be {known}, but " if known else "has changed, and "
        raise _Unclear(
            f"The payee {was}the file has {payee[:200]}. Spreadsheets change long numbers, so "
            "check where the money went. If it reached this worker, mark it again with "
            f"{advice.option('accept_payees')}."
        )


def _record(
    reference: Reference, amount: Decimal, person: Worker | None, row: PayoutRow | None, actor: str
) -> tuple[str, str]:
    terms = {"worker": person, "amount": amount, "credit": amount, "currency": reference.currency}
    payout, new = Payout.objects.get_or_create(reference=reference.text, defaults=terms)
    if not new:  # an unknown worker has no row to lock
        return BEFORE, f"{payout}."
    reason = f"{amount} {reference.currency}"
    Event.objects.create(actor=actor, action="worker.paid", reason=reason, worker=person)
    said = [f"{payout}."]
    if person is None:
        return MARKED, f"{payout}. This worker is not in the restored data, so nobody is credited."
    if row:
        PayoutRow.objects.filter(pk=row.pk).update(unmarked=False)
        said += [f"{row.sheet} asked for {row.amount}."] * (row.amount != amount)
    credit.settle(person.pk, reference.currency, row)
    theirs = person.payouts.filter(currency=reference.currency)
    if ahead := theirs.aggregate(sum=Sum("credit"))["sum"]:
        said.append(f"{ahead} is left over, and counts against their later pay.")
    unmarked = person.payout_rows.filter(unmarked=True, currency=reference.currency)
    for other in unmarked.order_by("pk"):
        if payouts.settled(other.payments):
            said.append(f"Sheet {other.sheet_id} has some of this work too: do not pay it again.")
    return MARKED, " ".join(said)
