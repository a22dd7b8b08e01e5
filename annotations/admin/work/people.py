"""Inviting workers, their consent, and what they said about themselves."""

from django import forms as fields
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotations.actions.work import consent, roster, workers
from annotations.admin import forms, jobs
from annotations.admin.site import actor, page, render
from annotations.forms.workers import Cards, ConsentExport, Invitation, Roster, Withdrawal
from annotations.models import Campaign, Worker
from annotations.models.roles import Role
from annotations.recruiters import link

PRIVATE = "A personal link is its worker's identity. Send each to that person alone."


def _opens() -> fields.ModelChoiceField:
    return fields.ModelChoiceField(
        link.campaigns().exclude(state="closed").order_by("-pk"),
        required=False,
        empty_label="A list of campaigns",
        label="The link opens",
    )


class InvitationToOne(Invitation):
    campaign = _opens()
    field_order = ["names", "campaign"]


class RosterForOne(Roster):
    campaign = _opens()
    field_order = ["roster", "campaign", "lang", "cash"]


@page("workers/invite/", "invite", see=Role.OWNER)
def invite(request: HttpRequest) -> HttpResponse:
    with forms.asking(
        request, InvitationToOne, "Invite workers", "Make links",
        template="dashboard/invite.html", lead=f"{PRIVATE} Write one name a line.",
    ) as data:  # fmt: skip
        invited = workers.invite(actor=actor(request), **data)
        return _links(request, invited, data.get("campaign"), [])


@page("workers/roster/", "roster", see=Role.OWNER)
def from_roster(request: HttpRequest) -> HttpResponse:
    lead = "A name that has a link keeps it, so you can upload a corrected roster again."
    with forms.asking(request, RosterForOne, "Invite a roster", "Make links", lead=lead) as data:
        result = roster.invite(actor=actor(request), **data)
        return _links(request, result["results"], data.get("campaign"), result["lines"])


def _links(
    request: HttpRequest, invited: list[Worker], campaign: Campaign | None, lines: list[str]
) -> HttpResponse:
    return render(
        request,
        "dashboard/invited.html",
        "Personal links",
        lead=PRIVATE,
        lines=lines,
        campaign=campaign,
        links=[(worker, link.personal_url(worker, campaign)) for worker in invited],
        advice=link.sharing_advice(),
    )


@page("workers/cards/", "cards", see=Role.OWNER)
def cards(request: HttpRequest) -> HttpResponse:
    with forms.asking(request, Cards, "Cards to print", "Make them", lead=Cards.__doc__) as data:
        return jobs.start(request, "Cards to print", "download_cards", **data)


@page("workers/consents/", "consents", see=Role.OWNER)
def consents(request: HttpRequest) -> HttpResponse:
    """Always a new file: agreeing adds no event, so an earlier one could pass for current."""
    return jobs.start(request, "The consent record", "download_consents", **_which(request))


@page("workers/profiles/", "profiles", see=Role.OWNER)
def profiles(request: HttpRequest) -> HttpResponse:
    return jobs.start(request, "Profiles", "download_profiles", **_which(request))


def _which(request: HttpRequest) -> dict[str, str]:
    return forms.cleaned(ConsentExport(request.GET))


@page("workers/<int:pk>/withdraw/", "withdraw", see=Role.OWNER)
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    worker = get_object_or_404(Worker, pk=pk).person
    title = f"{worker} withdraws"
    with forms.asking(request, Withdrawal, title, "Record it", lead=Withdrawal.__doc__) as data:
        messages.success(request, consent.withdraw(worker, actor=actor(request), **data))
        return redirect("admin:worker", worker.pk)
