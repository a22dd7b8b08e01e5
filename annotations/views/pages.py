"""Rendering worker pages: in the worker's language, with no session and no cookie."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods

from annotations.actions.work import recordings
from annotations.kinds.task_form import TaskForm
from annotations.lib.languages import resolve
from annotations.models import Answer, Campaign
from annotations.registry import KINDS
from annotations.reports.installation.page_texts import speaking

STATUS = {
    "bad_link": 404,
    "blocked": 403,
    "failed_controls": 403,
    "invited_only": 403,
    "crowded": 429,
}
HEADERS = {
    "Cache-Control": "private, no-cache",
    "X-Robots-Tag": "noindex",
    "X-Worker-Page": "1",  # so that the script can tell our reply from a tunnel's
}
methods = require_http_methods(["GET", "HEAD", "POST"])


def page(template: str, tag: str, status: int = 200, **context: Any) -> HttpResponse:
    resolved = resolve(tag or "en")
    with speaking(resolved.tag):
        languages = {"language": resolved, "page_language": resolved}
        html = render_to_string(template, languages | context)
    return HttpResponse(html, status=status, headers=HEADERS)


def about(campaign: Campaign) -> dict[str, Any]:
    """For templates. `language` is the one that is collected."""
    return {
        "campaign": campaign,
        "kind": KINDS[campaign.kind],
        "language": resolve(campaign.language),
        "page_language": resolve(campaign.pages_language),
    }


def campaign_page(
    template: str, campaign: Campaign, status: int = 200, **context: Any
) -> HttpResponse:
    return page(template, campaign.pages_language, status, **context | about(campaign))


def notice(name: str, language: str = "", **context: Any) -> HttpResponse:
    """Why a worker cannot go on: a name in STATUS, or no_work, busy, paused, withdrawn…."""
    return page("work/notice.html", language, STATUS.get(name, 200), notice=name, **context)


def see_other(url: str) -> HttpResponse:
    return HttpResponseRedirect(url, status=303)


def is_valid(form: TaskForm, campaign: Campaign) -> bool:
    """It also stores the page's good recordings, whether or not the rest is good."""
    if not form.is_bound:
        return False
    if hasattr(form, "cleaned_data"):  # It has been asked before.
        return not form.errors
    with speaking(campaign.pages_language):
        valid = form.is_valid()
    if campaign.is_spoken and form.assignment:
        recordings.keep(form.assignment, form.earlier)
    return valid


def task_page(campaign: Campaign, form: TaskForm, **context: Any) -> HttpResponse:
    return campaign_page(f"kinds/{campaign.kind}.html", campaign, form=form, **context)


def answer(
    request: HttpRequest,
    campaign: Campaign,
    form: TaskForm,
    store: Callable[[list[Answer]], bool],
    unanswered: bool,
    **context: Any,
) -> HttpResponse:
    """The task until its answers are valid; then the truth about whether `store` kept them."""
    valid = is_valid(form, campaign)
    if valid and store(form.answers()):
        return see_other(f"{request.path}?saved")
    if unanswered and not valid:
        return task_page(campaign, form, **context)
    return not_saved(request, campaign, "sent", **context)


def not_saved(request: HttpRequest, campaign: Campaign, why: str, **context: Any) -> HttpResponse:
    """It gives back what was typed, so that even this loses nothing."""
    context |= {"why": why, "typed": _typed(request), "onward": request.path}
    return campaign_page("work/not_saved.html", campaign, 409, **context)


def lost_link(request: HttpRequest, language: str = "", **context: Any) -> HttpResponse:
    """A restore can lose a worker or a task while its page is open on a phone."""
    context |= {"unsaved": "task" in request.POST, "typed": _typed(request)}
    return notice("bad_link", language, **context)


def _typed(request: HttpRequest) -> list[str]:
    return [str(text) for name, text in request.POST.items() if name.startswith("text-") and text]
