"""Inviting, blocking, confirming and erasing workers."""

from django import forms

from annotations.forms.fields import (
    Checked,
    File,
    Form,
    Many,
    by_default,
    language,
    text,
    tick,
    whole,
)
from annotations.forms.reading import Reading
from annotations.forms.review import Reason
from annotations.lib.reading.rosters import LONGEST_NAME
from annotations.models import Campaign

CASH = "You pay them in cash, so they need no payee."


class InvitationTerms(Form):
    """Print a personal link for each named worker. The same name always gets the same link."""

    lang = language("list only this language's campaigns on their page", required=False)
    cash = tick("Paid in cash", CASH)


class Invitation(InvitationTerms):
    """A command may name any number of workers, but a request must stay short."""

    names = Many(
        "Names",
        "one for each worker; the same name always gets the same link",
        text("", max_length=LONGEST_NAME, required=True),
        most=1000,
        separator="\n",
        required=True,
    )
    field_order = ["names"]


class Roster(InvitationTerms, Reading):
    """Give each person in a table a personal link."""

    roster = File(
        "Roster",
        "a table with the column name, and perhaps payee, age, gender, dialect and your questions",
        required=True,
    )


def _campaign(help_text: str) -> Checked:
    def read(name: str) -> str:
        return name and Campaign.objects.named(name).name

    return Checked(read, label="Campaign", help_text=help_text, required=False)


class Cards(Form):
    """Names and QR codes of invited workers, to print and cut out."""

    workers = Many(
        "Workers",
        "their numbers, such as 12 for w12 (default: everyone who was invited)",
        whole("", least=1, required=True),
        most=1000,
    )
    campaign = _campaign("the name of one that the codes open directly")


class ConsentExport(Form):
    """Write who agreed to which text and when, and who withdrew, as CSV."""

    campaign = _campaign("only this campaign's workers")


class ProfileExport(ConsentExport):
    """Write what workers have said about themselves, as CSV."""


class Withdrawal(Form):
    """Record that a link worker has told you that they stop taking part. Their pay stands."""

    remove_answers = tick(
        "Remove their answers", "also take their answers out of the data; this cannot be undone"
    )


class Block(Reason):
    """Give a worker no more tasks."""

    exclude_work = tick("Exclude their work", "also collect their past work again; its pay stands")


class Freeing(Form):
    """Offer a worker's offline tasks to others, as when their phone is lost."""


class Payee(Form):
    """Say how a link worker is paid."""

    payee = by_default(
        "",
        text("Payee", "a UPI id, an e-mail address, or a phone or account number", max_length=200),
    )
    cash: forms.BooleanField = forms.NullBooleanField(
        label="Paid in cash", help_text=CASH, required=False
    )


class Confirmation(Form):
    """Agree to pay workers who came by an open link."""

    shared = tick("Shared payee", "You have seen who shares their payee.")


class Erasure(Form):
    waive_pay = tick(
        "Waive pay",
        "They have given up what they are owed, or cannot be paid. It returns to the budget.",
    )
