"""What the owner owes to workers who came by link."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Count, Max, QuerySet, Sum
from django.db.models.functions import Coalesce

from annotations.lib.errors import Refused
from annotations.models import Payment, Worker

STAMP = "%Y%m%dT%H%M%S%f"


class Payout(NamedTuple):
    worker: str
    name: str
    payee: str
    amount: Decimal
    currency: str
    payments: int
    status: str  # ready, unconfirmed or no payee
    # Names exactly these payments, so work done after the sheet was made is not marked paid.
    reference: str


def link_payments() -> QuerySet[Payment]:
    person = Coalesce("assignment__worker__same_as", "assignment__worker")
    return Payment.objects.filter(assignment__worker__recruiter="link").annotate(person=person)


def sheet() -> list[Payout]:
    """One row for each worker and currency with something owed."""
    owed = link_payments().filter(state=Payment.State.OWED, amount__gt=0)
    totals = list(
        owed.values_list("person", "currency")  # type: ignore[misc]
        .annotate(Sum("amount"), Count("pk"), Max("decided_at"))
        .order_by("person", "currency")
    )
    workers = Worker.objects.in_bulk({row[0] for row in totals})
    return [
        Payout(
            (worker := workers[person]).label,
            worker.name,
            worker.payee,
            amount,
            currency,
            count,
            status(worker),
            f"{worker.label}-{currency}-{last.astimezone(UTC):{STAMP}}",
        )
        for person, currency, amount, count, last in totals
    ]


def status(worker: Worker) -> str:
    if not worker.payee and not worker.invited:
        return "no payee"
    return "ready" if worker.confirmed_at else "unconfirmed"


def parse_reference(reference: str) -> tuple[Worker, str, datetime]:
    try:
        label, currency, stamp = reference.split("-")
        until = datetime.strptime(stamp.upper(), STAMP).replace(tzinfo=UTC)
    except ValueError:
        raise Refused(f"{reference!r} is not a reference from export_payouts.") from None
    return Worker.objects.named(label), currency.upper(), until
