"""Asking a worker how to pay them, and reading it back."""

from typing import Any

from django.http import HttpRequest

from annotations.actions.money import payees
from annotations.lib.payees import BadPayee, Payee, read
from annotations.models import Campaign, Worker


def save(request: HttpRequest, visitor: Worker) -> dict[str, Any]:
    """Store the payee that was typed, if any. Return what the page must show if it was not."""
    text, current = request.POST.get("payee", "").strip(), visitor.person.payee
    if not text or text == current:
        return {}
    if not payees.may_change(visitor):
        return {"bad_payee": text, "payee_problem": "locked"}
    try:
        given, had = read(text, payees.country(visitor.person)), shown(visitor)
        # On a shared phone the next person must not take this one's pay by mistake.
        if current and "replace" not in request.POST and not (had and had.key == given.key):
            return {"bad_payee": text, "payee_problem": "replace"}
        payees.set_payee(visitor, text)
    except BadPayee as error:
        return {"bad_payee": text, "payee_problem": error.kind}
    return {}


def is_missing(visitor: Worker, campaign: Campaign) -> bool:
    return campaign.reward > 0 and not (visitor.person.payee or visitor.person.paid_in_cash)


def shown(visitor: Worker, campaign: Campaign | None = None) -> Payee | None:
    """The link's own payee. One that was merged into another is not told that person's."""
    if not visitor.payee:
        return None
    try:
        return read(visitor.payee, payees.country(visitor, campaign))
    except BadPayee:  # It was accepted before payees were checked by their kind.
        return Payee("account", visitor.payee, visitor.payee_key)


def context(visitor: Worker, campaign: Campaign | None = None) -> dict[str, Any]:
    return {
        "payee": shown(visitor, campaign),
        "payee_country": payees.country(visitor.person, campaign),
    }
