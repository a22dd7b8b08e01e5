"""Rendering worker pages: in the worker's language, with no session and no cookie."""

from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string

from annotations.kinds import KINDS
from annotations.kinds.sheet import Sheet
from annotations.lib.languages import resolve
from annotations.models import Campaign
from annotations.reports.wording import speaking

STATUS = {"bad_link": 404, "blocked": 403, "invited_only": 403, "crowded": 429}


def page(template: str, language: str, status: int = 200, **context: Any) -> HttpResponse:
    resolved = resolve(language or "en")
    with speaking(resolved.tag):
        html = render_to_string(template, {"language": resolved, **context})
    response = HttpResponse(html, status=status)
    response["Cache-Control"] = "private, no-cache"
    response["X-Robots-Tag"] = "noindex"
    return response


def campaign_page(
    template: str, campaign: Campaign, status: int = 200, **context: Any
) -> HttpResponse:
    kind = KINDS[campaign.kind]
    return page(template, campaign.language, status, campaign=campaign, kind=kind, **context)


def notice(name: str, language: str = "", **context: Any) -> HttpResponse:
    """Why a worker cannot go on: a name in STATUS, or no_work, busy, paused or closed."""
    return page("work/notice.html", language, STATUS.get(name, 200), notice=name, **context)


def is_valid(sheet: Sheet, campaign: Campaign) -> bool:
    if not sheet.is_bound:
        return False
    with speaking(campaign.language):
        return sheet.is_valid()


def task_page(campaign: Campaign, sheet: Sheet, **context: Any) -> HttpResponse:
    return campaign_page(f"kinds/{campaign.kind}.html", campaign, sheet=sheet, **context)
