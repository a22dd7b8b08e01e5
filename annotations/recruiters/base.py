"""What a recruiter provides. It supplies people and moves money, and never writes a row."""

from abc import ABC, abstractmethod
from decimal import Decimal
from typing import Any

from django import forms

from annotations.models import Campaign


class Recruiter(ABC):
    name: str
    label: str  # for researchers, in a menu of recruiters
    # A marketplace confirms work before it counts, and spends the budget as places are posted.
    marketplace = False
    has_links = False  # workers come by our links, and each has one of their own
    pays_by_sheet = False  # the owner sends the money, from a payout sheet
    rejects_failed_controls = False  # unless the campaign says otherwise
    knows_visitors = True  # on arrival, and not only once they have handed work in
    # Held work is paid after this long, reviewed or not.
    review_days = 7
    # For this long after a campaign's last event, sync looks for pay given on the recruiter's site.
    watched_days = 0
    # Its fields become flags of publish_hits, inputs on the campaign page and keys in the API.
    Options: type[forms.Form] = forms.Form

    @abstractmethod
    def configure(self, campaign: Campaign, options: dict[str, Any]) -> None:
        """Set the unsaved campaign's fee and options, or refuse its terms. Calls no service."""

    @abstractmethod
    def url(self, campaign: Campaign) -> str:
        """Where workers find the campaign."""

    def notes(self, campaign: Campaign) -> list[str]:
        """What the owner should know before publishing."""
        return []

    def check(self, campaign: Campaign, cost: Decimal) -> None:  # noqa: B027
        """Just before publishing: refuse what the service could not deliver or be paid for."""

    def bonus_fee(self, campaign: Campaign, amount: Decimal) -> Decimal:
        return Decimal(0)

    def with_fee(self, campaign: Campaign, amount: Decimal) -> Decimal:
        return amount and amount + self.bonus_fee(campaign, amount)

    def least_hourly(self, campaign: Campaign) -> int:
        return 0

    def screen_out_pay(self, campaign: Campaign) -> Decimal:
        """What someone who fails the language test is paid for their time."""
        return Decimal(0)
