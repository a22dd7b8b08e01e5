from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from annotations.actions.work import consent, intake
from annotations.models import Worker
from annotations.recruiters import link
from annotations.views import pages, starting, visitors


@visitors.by_token
def step(request: HttpRequest, visitor: Worker, code: str) -> HttpResponse:
    """The questions, or word that the worker must wait. Passing leads straight to a task."""
    campaign, person = link.campaigns().filter(code=code).first(), visitor.person
    if campaign is None or not visitors.may_enter(visitor, campaign):
        return pages.notice("bad_link", visitor.language, **visitors.identity(visitor))
    welcome = reverse("welcome", args=[link.token(visitor), code])
    if not consent.stands(person, campaign):
        return pages.see_other(welcome)
    due = intake.due(campaign, person)
    if request.method == "POST":
        if due:
            intake.hand_in(campaign, person, due, request.POST)
        return starting.start(visitor, campaign)
    if due is None:
        return pages.see_other(welcome)
    return pages.campaign_page(
        "work/intake.html", campaign, 200, **due._asdict(), **visitors.identity(visitor)
    )
