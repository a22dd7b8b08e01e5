"""Paying workers who came by link. The owner sends the money; we keep the record."""

import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotations.lib.errors import Refused
from annotations.lib.reading import Column, Options, read_table
from annotations.models import Event, Payment, Worker
from annotations.reports import payouts


@transaction.atomic
def confirm(workers: Iterable[Worker], *, actor: str) -> int:
    """Agree that these open-link workers are real people, so that they can be paid."""
    confirmed = 0
    for worker in (worker.person for worker in workers):
        if payouts.status(worker) == "no payee":
            raise Refused(f"{worker} has not said how to be paid, so there is nothing to confirm.")
        if Worker.objects.filter(pk=worker.pk, confirmed_at=None).update(
            confirmed_at=timezone.now()
        ):
            Event.objects.create(actor=actor, action="worker.confirmed", worker=worker)
            confirmed += 1
    return confirmed


def read_sheet(path: Path, options: Options) -> tuple[list[tuple[str, Decimal]], int]:
    """Return the (reference, amount) of each ready row, and the number of other rows."""
    columns = [
        Column("reference", needs_heading=True),
        Column("amount", parse=_amount, needs_heading=True),
        Column("status", needs_heading=True),
    ]
    rows = list(read_table(path, columns, options))
    ready = [(row["reference"], row["amount"]) for row in rows if row["status"].lower() == "ready"]
    return ready, len(rows) - len(ready)


def _amount(cell: str) -> Decimal:
    if not re.fullmatch(r"[0-9]{1,12}([.,][0-9]{1,2})?", cell):
        raise ValueError("is not an amount such as 1.20")
    return Decimal(cell.replace(",", "."))


@transaction.atomic
def mark_paid(rows: Iterable[tuple[str, Decimal]], *, actor: str) -> int:
    """Settle a sheet's (reference, amount) rows; return how many were not settled before."""
    marked = 0
    for reference, amount in rows:
        worker, currency, until = payouts.parse_reference(reference)
        if payouts.status(worker) != "ready":
            raise Refused(f"Pay for {worker} waits for you. Run confirm_workers {worker.label}.")
        links = Worker.objects.filter(Q(pk=worker.pk, same_as=None) | Q(same_as=worker))
        covered = Payment.objects.filter(
            Q(state=Payment.State.OWED, decided_at__lte=until) | Q(reference=reference),
            assignment__worker__in=links.filter(recruiter="link"),
            currency=currency,
        )
        payments = list(covered.select_for_update(of=["self"]).only("amount", "state"))
        if (total := sum(payment.amount for payment in payments)) != amount:
            raise Refused(
                f"The sheet has {amount} {currency} for {worker}, but that work now comes to "
                f"{total:.2f}: some was rejected or marked paid since. Nothing was marked. Take "
                "that row from a new sheet, and send only what you have not sent already."
            )
        owed = [payment.pk for payment in payments if payment.state == Payment.State.OWED]
        if Payment.objects.filter(pk__in=owed).update(
            state=Payment.State.CONFIRMED, reference=reference, settled_at=timezone.now()
        ):
            reason = f"{amount} {currency}"
            Event.objects.create(actor=actor, action="worker.paid", reason=reason, worker=worker)
            marked += 1
    return marked
