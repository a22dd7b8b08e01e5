"""The pages of a worker who came by link. The signed token in the URL is their identity."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import BigIntegerField, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from annotations.actions import language_tests, leases, ledger, payees, work, workers
from annotations.kinds import KINDS
from annotations.kinds.sheet import Sheet
from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign, Worker, prepared
from annotations.models.fields import new_code
from annotations.recruiters import link
from annotations.reports import earnings
from annotations.views import pages
from annotations.views.addresses import client_address

View = Callable[..., HttpResponse]
methods = require_http_methods(["GET", "HEAD", "POST"])


def by_token(view: View) -> View:
    """No cookie carries authority here, so there is no request to forge."""

    @csrf_exempt
    @methods
    @wraps(view)
    def wrapped(request: HttpRequest, token: str, **kwargs: Any) -> HttpResponse:
        if visitor := link.holder(token):
            return view(request, visitor, **kwargs)
        return pages.notice("bad_link")

    return wrapped


@csrf_exempt
@methods
def open_link(request: HttpRequest, code: str) -> HttpResponse:
    """Opening takes nothing, since chat apps fetch links for previews. Posting takes a task."""
    campaign = Campaign.objects.filter(code=code, recruiter="link").first()
    if campaign is None:
        return pages.notice("bad_link")
    if not campaign.open_link:
        return pages.notice("invited_only", campaign.language)
    if campaign.state != Campaign.State.OPEN:
        return pages.notice(campaign.state, campaign.language)
    if request.method != "POST":
        return pages.campaign_page("work/welcome.html", campaign, visit=new_code())
    try:
        visitor = workers.admit(campaign, request.POST.get("visit", ""), client_address(request))
    except leases.TurnedAway as refusal:
        return pages.notice(refusal.notice, campaign.language)
    return start(visitor, campaign)


@by_token
def welcome(request: HttpRequest, visitor: Worker, code: str) -> HttpResponse:
    campaign = Campaign.objects.filter(code=code, recruiter="link").first()
    if campaign is None:
        return pages.notice("bad_link", visitor.language)
    if not may_enter(visitor, campaign):
        return pages.notice("invited_only", campaign.language, **identity(visitor))
    if request.method == "POST":
        return start(visitor, campaign)
    if campaign.state != Campaign.State.OPEN:
        return pages.notice(campaign.state, campaign.language, **identity(visitor))
    return pages.campaign_page("work/welcome.html", campaign, **identity(visitor))


@by_token
def task(request: HttpRequest, visitor: Worker, pk: int) -> HttpResponse:
    """The task until it has been submitted, then its receipt."""
    assignment = own_assignment(visitor, pk)
    if assignment is None:
        return pages.notice("bad_link", visitor.language)
    campaign = assignment.campaign
    if assignment.state in work.UNANSWERED:
        slots = KINDS[campaign.kind].slots(assignment.task, assignment.layout)
        sheet = Sheet(campaign, slots, request.POST if request.method == "POST" else None)
        if not pages.is_valid(sheet, campaign):
            return pages.task_page(campaign, sheet, assignment=assignment, **identity(visitor))
        work.submit(assignment, sheet.answers())
    if request.method == "POST":
        return see_other(request.path)
    return receipt(visitor, assignment)


@by_token
def next_task(request: HttpRequest, visitor: Worker, pk: int) -> HttpResponse:
    """The receipt's form: a payee if it asked for one, then another task unless `stop`."""
    assignment = own_assignment(visitor, pk)
    if assignment is None:
        return pages.notice("bad_link", visitor.language)
    if request.method != "POST" or assignment.state in work.UNANSWERED:
        return see_other(reverse("task", args=[link.token(visitor), pk]))
    if not save_payee(request, visitor):
        return receipt(visitor, assignment, bad_payee=request.POST["payee"])
    if "stop" in request.POST:
        return see_other(reverse("home", args=[link.token(visitor)]))
    return start(visitor, assignment.campaign)


@by_token
def home(request: HttpRequest, visitor: Worker) -> HttpResponse:
    """What the worker can do and what they have earned."""
    context: dict[str, Any] = {}
    if request.method == "POST":
        if save_payee(request, visitor):
            return see_other(request.path)
        context["bad_payee"] = request.POST["payee"]
    person, token = visitor.person, link.token(visitor)
    offered = Campaign.objects.filter(recruiter="link", state=Campaign.State.OPEN).order_by("pk")
    if visitor.language:
        offered = offered.filter(language=visitor.language)
    campaigns = [c for c in offered if may_enter(visitor, c) and not person.blocked]
    if len(campaigns) == 1 and not person.consented_at and request.method != "POST":
        return see_other(reverse("welcome", args=[token, campaigns[0].code]))
    held = leases.held_by(person)
    return pages.page(
        "work/home.html",
        visitor.language or (campaigns[0].language if len(campaigns) == 1 else ""),
        offers=[(c, KINDS[c.kind], reverse("welcome", args=[token, c.code])) for c in campaigns],
        held_url=held and may_enter(visitor, held.campaign) and task_url(visitor, held),
        earnings=earnings.of(person),
        may_change_payee=payees.may_change(visitor),
        **identity(visitor),
        **context,
    )


def start(visitor: Worker, campaign: Campaign) -> HttpResponse:
    if language_tests.due(campaign, visitor.person):
        return see_other(reverse("language-test", args=[link.token(visitor), campaign.code]))
    try:
        assignment = leases.take(campaign, visitor.person)
    except leases.TurnedAway as refusal:
        return pages.notice(refusal.notice, campaign.language, **identity(visitor))
    if not may_enter(visitor, assignment.campaign):
        return pages.notice("busy", campaign.language, **identity(visitor))
    return see_other(task_url(visitor, assignment))


def receipt(visitor: Worker, assignment: Assignment, **context: Any) -> HttpResponse:
    return pages.campaign_page(
        "work/receipt.html",
        assignment.campaign,
        assignment=assignment,
        payment=ledger.reward(assignment),
        ask_payee=assignment.campaign.reward > 0 and not (visitor.invited or visitor.person.payee),
        next_url=reverse("next-task", args=[link.token(visitor), assignment.pk]),
        **identity(visitor),
        **context,
    )


def save_payee(request: HttpRequest, visitor: Worker) -> bool:
    """False if the worker typed something that nobody could be paid at."""
    text = request.POST.get("payee", "").strip()
    if text and payees.may_change(visitor):
        try:
            payees.set_payee(visitor, text)
        except Refused:
            return False
    return True


def own_assignment(visitor: Worker, pk: int) -> Assignment | None:
    owners = [visitor.pk, visitor.same_as_id or visitor.pk]
    assignment = _assignment(pk, owners) if pk <= BigIntegerField.MAX_BIGINT else None
    return assignment if assignment and may_enter(visitor, assignment.campaign) else None


@prepared.first
def _assignment(pk: int, owners: list[int]) -> QuerySet[Assignment]:
    mine = Assignment.objects.filter(pk=pk, worker__in=owners)
    return mine.select_related("campaign", "task", "worker")


def may_enter(visitor: Worker, campaign: Campaign) -> bool:
    """It is the link that was invited: giving an invited worker's payee opens no door."""
    return campaign.open_link or visitor.invited


def identity(visitor: Worker) -> dict[str, Any]:
    return {"worker": visitor, "home_url": reverse("home", args=[link.token(visitor)])}


def task_url(visitor: Worker, assignment: Assignment) -> str:
    return reverse("task", args=[link.token(visitor), assignment.pk])


def see_other(url: str) -> HttpResponse:
    return HttpResponseRedirect(url, status=303)
