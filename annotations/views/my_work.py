"""A worker's own page: what they can do, what they have done, and how they are paid."""

from collections import Counter
from decimal import Decimal
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from annotations.actions.money import payees
from annotations.actions.work import consent, offers
from annotations.models import Assignment, Campaign, Payment, Worker
from annotations.models.work import UNUSED
from annotations.recruiters import link
from annotations.reports.money import earnings
from annotations.reports.work import outcomes
from annotations.views import pages, payee
from annotations.views.visitors import by_token, home_url, identity, may_enter, task_url

TASKS_A_PAGE = 50


@by_token
def home(request: HttpRequest, visitor: Worker) -> HttpResponse:
    problem: dict[str, Any] = {}
    if request.method == "POST" and not (problem := payee.save(request, visitor)):
        return pages.see_other(f"{request.path}?stay#pay")
    person, token = visitor.person, link.token(visitor)
    running = link.campaigns().filter(state=Campaign.State.OPEN).order_by("pk")
    if visitor.language:
        running = running.filter(language=visitor.language)
    campaigns = [c for c in running if may_enter(visitor, c) and not offers.refusal(c, person)]
    # A new worker's own link leads straight to the work, unless they asked for this page.
    asked = "stay" in request.GET or request.method == "POST"
    theirs = Assignment.objects.filter(worker__in=Worker.objects.links_of(person)).order_by("-pk")
    if len(campaigns) == 1 and not (asked or person.withdrawn_at or theirs.exists()):
        return pages.see_other(reverse("welcome", args=[token, campaigns[0].code]))
    alike = Counter((campaign.kind, campaign.language) for campaign in campaigns)
    listed = theirs.exclude(UNUSED).select_related("campaign").prefetch_related("payments")
    page = Paginator(listed, TASKS_A_PAGE).get_page(request.GET.get("page"))
    unfinished = [each for each in offers.unfinished(person) if may_enter(visitor, each.campaign)]
    known = [*(each.campaign for each in page), *campaigns[: len(campaigns) == 1]]
    return pages.page(
        "work/home.html",
        _language(visitor, known),
        speaks=any(c.is_spoken for c in (*campaigns, *(each.campaign for each in unfinished))),
        offers=[
            {
                "campaign": campaign,
                "url": reverse("welcome", args=[token, campaign.code]),
                "numbered": alike[campaign.kind, campaign.language] > 1,
            }
            for campaign in campaigns
        ],
        unfinished={each.campaign: task_url(visitor, each) for each in unfinished[::-1]}.items(),
        earnings=earnings.of(person),
        page=page,
        tasks=[_row(each, each in unfinished) for each in page],
        may_change_payee=payees.may_change(visitor),
        withdraw_url=reverse("withdraw", args=[token]),
        own_link=link.personal_url(visitor),
        newcomers=next((c.code for c in (*campaigns, *known) if c.open_link), ""),
        **identity(visitor),
        **payee.context(visitor, known[0] if known else None),
        **problem,
    )


@by_token
def withdraw(request: HttpRequest, visitor: Worker) -> HttpResponse:
    chosen = request.POST.get("answers")
    if chosen in ("keep", "remove"):
        consent.withdraw(visitor, remove_answers=chosen == "remove")
    if chosen in ("keep", "remove") or visitor.answers_withdrawn:
        return pages.see_other(f"{home_url(visitor)}?stay")
    latest = Campaign.objects.filter(assignments__worker=visitor.person).order_by(
        "-assignments__pk"
    )
    language = _language(visitor, list(latest[:1]))
    return pages.page("work/withdraw.html", language, **identity(visitor))


def _language(visitor: Worker, known: list[Campaign]) -> str:
    """The one that their campaign's pages are in."""
    same = link.campaigns().filter(language=visitor.language).order_by("-pk")
    own = (each for each in known if visitor.language in ("", each.language))
    campaign = next(own, None) or same.first()
    return campaign.pages_language if campaign else visitor.language


def _row(assignment: Assignment, unfinished: bool) -> dict[str, Any]:
    payments = assignment.payments.all()
    reward = next((each for each in payments if each.kind == Payment.Kind.REWARD), None)
    bonuses = [each for each in payments if each != reward and each.state != Payment.State.REFUSED]
    return {
        "assignment": assignment,
        "outcome": outcomes.of(assignment, reward),
        "bonus": sum((each.amount for each in bonuses), Decimal(0)),
        "unfinished": unfinished,
    }
