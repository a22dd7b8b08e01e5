"""Prolific's rules on pay, and whether the workspace can afford a study."""

from decimal import ROUND_UP, Decimal
from math import ceil
from typing import Any

from django.conf import settings

from annotations.lib.advice import give, option
from annotations.lib.errors import Refused
from annotations.models import Campaign
from annotations.models.postings import Posting
from annotations.recruiters.prolific.client import Client

CENT = Decimal("0.01")
# An hour: the least that Prolific allows, and what it advises.
PAY = {"USD": (8, 12), "GBP": (6, 9)}
SCREENING_MINUTES = 2  # to read the consent and take the language test
WORKSPACES = 100  # without a limit, Prolific lists 20


def cents(amount: Decimal) -> int:
    return int(amount * 100)


def amount(in_cents: float) -> Decimal:
    return round(in_cents) * CENT


def _at(hourly: int, minutes: int) -> Decimal:
    return (Decimal(hourly) * minutes / 60).quantize(CENT, ROUND_UP)


def screen_out_pay(campaign: Campaign) -> Decimal:
    """Prolific wants it to be below the reward."""
    return min(_at(PAY[campaign.currency][0], SCREENING_MINUTES), campaign.reward - CENT)


def require_fair_pay(campaign: Campaign) -> None:
    currency = campaign.currency
    if currency not in PAY:
        raise Refused(
            f"Prolific pays in GBP or USD. Give your workspace's {option('currency')} and "
            f"{option('reward')}.",
            field="currency",
        )
    least, advised = (_at(rate, campaign.minutes) for rate in PAY[currency])
    if campaign.reward < least:
        raise Refused(
            f"{campaign.reward} {currency} for {campaign.minutes} minutes is "
            f"{campaign.hourly_pay:.2f} an hour, under Prolific's minimum of {PAY[currency][0]}. "
            f"{option('reward', least)} meets it, and Prolific advises {advised}.",
            field="reward",
        )


def require_funds(api: Client, campaign: Campaign, cost: Decimal) -> None:
    """A reward is a bare number to Prolific, which reads it in the workspace's currency."""
    wallets = _wallets(api, campaign)
    currencies = {wallet["currency_code"] for wallet in wallets if wallet.get("currency_code")}
    if len(currencies) > 1:
        raise Refused("Your Prolific workspaces differ in currency. Set PROLIFIC_PROJECT.")
    if other := currencies - {campaign.currency}:
        currency = other.pop()
        raise Refused(
            f"Your Prolific workspace pays in {currency}, not {campaign.currency}. "
            f"Give {option('currency', currency)} and a {option('reward')} in it.",
            field="currency",
        )
    balances = [w["available_balance"] for w in wallets if w.get("available_balance") is not None]
    if not (campaign.live and balances and min(balances) < cents(cost)):
        return
    costs = f"This costs {cost} {campaign.currency}"
    if max(balances) < cents(cost):
        raise Refused(
            f"{costs} and the Prolific workspace holds {amount(max(balances))}. Add funds, or "
            f"publish less with {option('limit')}."
        )
    raise Refused(
        f"{costs}, and Prolific may put the study in a workspace that holds "
        f"{amount(min(balances))}. Set PROLIFIC_PROJECT to a project in the one that should pay, "
        f"or first make a draft without {option('live')}."
    )


def require_known_fee(api: Client, campaign: Campaign) -> None:
    """The budget holds only if the fee in the estimate is no less than the real one."""
    body = {"reward": cents(campaign.reward), "total_available_places": 100}
    each = api.call("POST", "/study-cost-calculator/", body)["total_cost"] / 100
    if each > cents(campaign.place_cost) + 0.01:
        percent = ceil((each / cents(campaign.reward) - 1) * 100)
        raise Refused(
            "Prolific's fee and tax come to more than the estimate. "
            f"{give('fee_percent', percent)}."
        )


def paid(api: Client, study_id: str) -> tuple[Decimal, Decimal]:
    """All the rewards and all the bonuses that anyone paid in the study, without their fees."""
    cost = api.if_offered(f"/studies/{study_id}/cost/")

    def total(of: str) -> Decimal:
        return amount(((cost.get(of) or {}).get("rewards") or {}).get("amount") or 0)

    return total("rewards"), total("bonuses")


def _project_so_far(api: Client, campaign: Campaign) -> str:
    """Of the draft that this will publish, or of the study that it will add to."""
    earlier = Posting.objects.filter(
        campaign__collection=campaign.collection,
        campaign__recruiter=campaign.recruiter,
        campaign__kind=campaign.kind,
        campaign__language=campaign.language,
        finished=False,
    )
    latest = earlier.exclude(remote_id="").order_by("pk").last()
    return api.if_offered(f"/studies/{latest.remote_id}/").get("project", "") if latest else ""


def workspaces(api: Client, project: str) -> list[str]:
    """Those that a study may go to, as far as this token may see them."""
    if project:
        spaces = [api.if_offered(f"/projects/{project}/").get("workspace")]
    else:
        listed = api.if_offered("/workspaces/", limit=WORKSPACES).get("results", [])
        spaces = [row["id"] for row in listed]
    return [space for space in spaces if space]


def _wallets(api: Client, campaign: Campaign) -> list[dict[str, Any]]:
    spaces = workspaces(api, settings.PROLIFIC_PROJECT or _project_so_far(api, campaign))
    return [api.if_offered(f"/workspaces/{space}/balance/") for space in spaces]
