"""From a link to a task: the welcome page, and its Start button."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from annotations.actions.quality import language_tests
from annotations.actions.work import consent, expiry, intake, leases, offers, offline, workers
from annotations.models import Campaign, Worker
from annotations.models.fields import new_code
from annotations.recruiters import link
from annotations.reports.work import consents
from annotations.views import pages, payee, study_link
from annotations.views.addresses import client_address
from annotations.views.visitors import by_token, identity, may_enter, task_url


@csrf_exempt
@pages.methods
def open_link(request: HttpRequest, code: str) -> HttpResponse:
    """Opening takes nothing, since chat apps fetch links for previews. Posting takes a task."""
    campaign = link.campaigns().filter(code=code).first()
    if campaign is None:
        return pages.notice("bad_link")
    # The script offers the people who have worked on this phone their own way in.
    anyone = {"open_link": campaign.code}
    if not campaign.open_link:
        return pages.notice("invited_only", campaign.pages_language, **anyone)
    if request.method != "POST":
        if refusal := offers.refusal(campaign, None):
            return study_link.turn_away(refusal, campaign, None, **anyone)
        page = pages.campaign_page("work/welcome.html", campaign, 200, visit=new_code(), **anyone)
        # Or Back would give the next person on this phone a number that is already a worker.
        page["Cache-Control"] = "private, no-store"
        return page
    try:
        visitor = workers.admit(campaign, request.POST.get("visit", ""), client_address(request))
    except leases.TurnedAway as turned:
        return study_link.turn_away(turned.notice, campaign, None, **anyone)
    return _agree(request, visitor, campaign)


@by_token
def welcome(request: HttpRequest, visitor: Worker, code: str) -> HttpResponse:
    campaign = link.campaigns().filter(code=code).first()
    if campaign is None:
        return pages.notice("bad_link", visitor.language, **identity(visitor))
    if not may_enter(visitor, campaign):
        return pages.notice("invited_only", campaign.pages_language, **identity(visitor))
    if request.method == "POST" and "leave" not in request.POST:
        return _agree(request, visitor, campaign)
    if request.method == "POST" and consent.stands(visitor.person, campaign):
        held = offers.held_by(visitor.person)
        if held and held.campaign != campaign and may_enter(visitor, held.campaign):
            expiry.expire(held)
        return start(visitor, campaign)
    for assignment in offers.unfinished(visitor.person):
        if assignment.campaign == campaign and not visitor.person.withdrawn_at:
            return pages.see_other(task_url(visitor, assignment))
    if refusal := offers.refusal(campaign, visitor.person):
        return study_link.turn_away(refusal, campaign, visitor, **identity(visitor))
    return pages.campaign_page("work/welcome.html", campaign, **identity(visitor))


def _agree(request: HttpRequest, visitor: Worker, campaign: Campaign) -> HttpResponse:
    """Consent and the optional questions are looked at only here, so later tasks cost nothing."""
    person = visitor.person
    consent.agree(person, campaign, consents.shown(campaign, request.POST.get("consent", "")))
    if intake.unanswered(campaign, person) and not offers.refusal(campaign, person):
        return pages.see_other(reverse("intake", args=[link.token(visitor), campaign.code]))
    return start(visitor, campaign)


def start(visitor: Worker, campaign: Campaign, *, new_payee: bool = False) -> HttpResponse:
    """With `new_payee`, the page that comes next reads it back."""
    token, query = link.token(visitor), "?payee" if new_payee else ""
    if language_tests.due(campaign, visitor.person):
        return pages.see_other(reverse("intake", args=[token, campaign.code]))
    context: dict[str, Any] = {}
    away = offline.held(campaign, visitor.person)
    try:
        assignment = away[0] if away else leases.take(campaign, visitor.person)
    except leases.TurnedAway as refusal:
        notice = refusal.notice
    else:
        if assignment.campaign_id == campaign.pk:
            return pages.see_other(task_url(visitor, assignment) + query)
        notice = "busy"
        if may_enter(visitor, assignment.campaign):
            context = {
                "held": assignment,
                "held_url": task_url(visitor, assignment),
                "start_url": reverse("welcome", args=[token, campaign.code]),
            }
    if new_payee:
        context["payee"] = payee.shown(visitor, campaign)
    return study_link.turn_away(notice, campaign, visitor, **identity(visitor), **context)
