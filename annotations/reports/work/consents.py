"""The consent that a campaign asks for, and the record of who gave it."""

import re
from collections.abc import Iterator
from html import unescape

from django.core import signing
from django.template.loader import render_to_string
from django.utils.html import strip_tags

from annotations.lib.writing import csv_chunks
from annotations.models import Campaign
from annotations.models.speakers import Consent
from annotations.reports.installation.page_texts import speaking

COLUMNS = ("time", "worker", "name", "action", "campaign", "recorded_by", "text")


def text(campaign: Campaign) -> str:
    """As its welcome page shows it now, and which recording of it that page plays."""
    aloud = campaign.aloud("consent")
    return written(campaign) + (f"\n(Read aloud in the file {aloud}.)" if aloud else "")


def written(campaign: Campaign) -> str:
    def words(template: str) -> str:
        with speaking(campaign.pages_language):
            page = render_to_string(template, {"campaign": campaign})
        return unescape(strip_tags(re.sub(r"</p>\s*", "\n", page))).strip()

    main = campaign.consent or words("work/consent.html")
    return f"{main}\n{words('work/voice_consent.html')}" if campaign.is_spoken else main


def mark(campaign: Campaign) -> str:
    """For the page to send back, since the stock text can be edited while someone reads it."""
    if campaign.consent and not (campaign.is_spoken or campaign.read_aloud):
        return ""
    return _signer(campaign).sign_object(text(campaign), compress=True)


def shown(campaign: Campaign, mark: str) -> str:
    """The text on the page that had this mark."""
    try:
        return _signer(campaign).unsign_object(mark)
    except signing.BadSignature:
        return text(campaign)


def _signer(campaign: Campaign) -> signing.Signer:
    return signing.Signer(salt=f"consent {campaign.code}")


def csv(campaign: str = "") -> Iterator[bytes]:
    """Oldest first. With a campaign: agreements to it, and those workers' withdrawals."""
    rows = Consent.objects.select_related("worker", "campaign").order_by("time", "pk")
    if campaign:
        own = rows.filter(campaign__name=campaign)
        rows = own | rows.filter(campaign=None, worker__in=own.values("worker"))
    cells = (
        (
            row.time.isoformat(timespec="seconds"),
            row.worker.label,
            row.worker.known_as,
            row.action,
            row.campaign.name if row.campaign else "",
            row.actor,
            row.text,
        )
        for row in rows.iterator()
    )
    return csv_chunks(COLUMNS, cells)
