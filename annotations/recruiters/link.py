"""Recruiting by link: one open link for a campaign, or a signed link for each worker."""

from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core import signing
from django.db.models import QuerySet
from django.urls import reverse

from annotations.lib.advice import in_terminal, option
from annotations.lib.errors import Refused
from annotations.models import Campaign, Worker, prepared
from annotations.recruiters.addresses import is_loopback
from annotations.recruiters.base import Recruiter
from annotations.registry import KINDS

OFFLINE_DAYS = 7


class Link(Recruiter):
    name = "link"
    label = "A link you share"
    has_links = True
    pays_by_sheet = True

    class Options(forms.Form):
        access = forms.ChoiceField(
            choices=[("open", "open"), ("personal", "personal")],
            required=False,
            help_text="anyone with the link, or only invited workers (default: personal for "
            "judgements and transcripts, else open)",
        )
        offline = forms.IntegerField(
            min_value=1,
            max_value=200,
            required=False,
            help_text="how many tasks a worker may take away, to do without signal",
        )
        offline_days = forms.IntegerField(
            min_value=1,
            max_value=30,
            required=False,
            help_text=f"how long those are kept for them (default: {OFFLINE_DAYS})",
        )

    def configure(self, campaign: Campaign, options: dict[str, Any]) -> None:
        access = options["access"]
        campaign.open_link = access == "open" if access else KINDS[campaign.kind].open_link
        campaign.live = True
        if options["offline"]:
            days = options["offline_days"] or OFFLINE_DAYS
            campaign.options |= {"offline": options["offline"], "offline_days": days}
        elif options["offline_days"]:
            raise Refused(
                f"{option('offline_days')} goes with {option('offline')}.", field="offline_days"
            )

    def notes(self, campaign: Campaign) -> list[str]:
        if "offline" not in campaign.options or settings.PUBLIC_URL.startswith("https:"):
            return []
        return [
            "Phones reopen a page without signal only from an https address. Until "
            "CROWD_PUBLIC_URL is one, workers must keep the page open while they are offline."
        ]

    def url(self, campaign: Campaign) -> str:
        # Not reverse(), which would have `status` import every page.
        return f"{settings.PUBLIC_URL}/c/{campaign.code}/"


def campaigns() -> QuerySet[Campaign]:
    """Those that a link can open."""
    return Campaign.objects.filter(recruiter=Link.name)


@prepared.first
def campaign(code: str) -> QuerySet[Campaign]:
    return campaigns().filter(code=code)


def signer() -> signing.Signer:
    return signing.Signer(salt="worker", sep=".")


def turn_signer() -> signing.Signer:
    """For the task of a worker who came from a marketplace."""
    return signing.Signer(salt="turn", sep=".")


def listening_signer() -> signing.Signer:
    """Its tokens only play recordings, so a marketplace's worker can have one too."""
    return signing.Signer(salt="listen", sep=".")


def token(worker: Worker) -> str:
    return signer().sign(worker.code)


def holder(token: str) -> Worker | None:
    """The worker whose link this is."""
    try:
        code = signer().unsign(token)
    except signing.BadSignature:
        return None
    return _with_code(code)


@prepared.first
def _with_code(code: str) -> QuerySet[Worker]:
    return Worker.objects.filter(code=code, recruiter=Link.name, erased_at=None)


def personal_url(worker: Worker, campaign: Campaign | None = None) -> str:
    if campaign:
        return settings.PUBLIC_URL + reverse("welcome", args=[token(worker), campaign.code])
    return settings.PUBLIC_URL + reverse("home", args=[token(worker)])


def sharing_advice() -> str:
    """What to say beside a link that nobody else can open; "" if they can."""
    if not is_loopback(settings.PUBLIC_URL):
        return ""
    port = urlsplit(settings.PUBLIC_URL).port or 8000
    return (
        "Links work only on this machine. To share them on your network, set "
        f"CROWD_PUBLIC_URL=http://<this machine's address>:{port} and run "
        f"`{in_terminal('serve', host='0.0.0.0')}`. Through a tunnel or proxy, set "
        "CROWD_PUBLIC_URL to its https address."
    )
