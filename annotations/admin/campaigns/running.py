"""Running campaigns: how they are doing, sharing them and steering them."""

from typing import Any

from django.forms import HiddenInput
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotations.actions.campaigns import publishing
from annotations.actions.market import transfers, verdicts
from annotations.actions.quality import screening
from annotations.admin import forms, jobs, paging
from annotations.admin.site import Link, actor, back, page, render
from annotations.forms.campaigns import Change
from annotations.forms.money import Bonus
from annotations.forms.review import Settlement
from annotations.models import Campaign
from annotations.models.roles import Role
from annotations.recruiters import link
from annotations.reports.campaigns import market, overview, progress
from annotations.reports.money import budgets

SHOWN = 20


@page("campaigns/", "campaigns", link=Link("Campaigns", "campaign", order=20))
def listing(request: HttpRequest) -> HttpResponse:
    found = paging.newest(request, Campaign.objects.all())
    summaries = overview.of(found.rows)
    return render(request, "dashboard/campaigns.html", "Campaigns", page=found, summaries=summaries)


@page("campaigns/<int:pk>/", "campaign")
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign.objects.select_related("collection"), pk=pk)
    heeded = screening.heeded(campaign)
    return render(
        request,
        "dashboard/campaign.html",
        campaign.name,
        campaign=campaign,
        summary=overview.of([campaign])[0],
        takes_budget=campaign.state != Campaign.State.CLOSED or budgets.has_unpaid_work(campaign),
        now=progress.of(campaign),
        url=campaign.via.url(campaign),
        advice=link.sharing_advice() if campaign.via.has_links else "",
        offline=overview.offline().filter(campaign=campaign)[:SHOWN],
        at_work=overview.at_work().filter(campaign=campaign)[:SHOWN],
        bonuses=overview.unknown_bonuses().filter(assignment__campaign=campaign)[:SHOWN],
        submissions=overview.unanswered().filter(posting__campaign=campaign)[:SHOWN],
        unpaid=market.unpaid().filter(posting__campaign=campaign).order_by("pk")[:SHOWN],
        signals={name: name in heeded for name in screening.SWITCHABLE},
    )


@page("campaigns/<int:pk>/change/", "change-campaign")
@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    """A marketplace hears of it at the next sync."""
    campaign, sent, by = get_object_or_404(Campaign, pk=pk), request.POST, actor(request)
    if "budget" in sent:
        with forms.asking(request, forms.only(Change, "budget"), campaign.name, "Change") as data:
            publishing.change(campaign, actor=by, **data)
        return back(request, f"The budget is {campaign.budget:.2f} {campaign.currency}.")
    if "review" in sent:
        with forms.asking(request, forms.only(Change, "review"), campaign.name, "Save") as data:
            publishing.change(campaign, actor=by, review=data.get("review", "flagged"))
        return back(request, "Saved. Work that is already held stays held.")
    if "signals" in sent:
        ignored = [name for name in screening.SWITCHABLE if name not in sent.getlist("heed")]
        publishing.change(campaign, actor=by, ignore_signals=",".join(ignored) or "none")
        return back(request, "Saved. Work that is already held stays held.")
    publishing.change(campaign, actor=by, **forms.cleaned(Change(sent)))
    return back(request, f"{campaign} is {campaign.state}.")


class Resending(forms.Form):
    payment = forms.whole("Payment", required=True)


class SettlementOfOne(Settlement):
    submission = forms.text("Submission", max_length=200, required=True, widget=HiddenInput)


@page("campaigns/settle/", "settle")
@require_POST
def settle(request: HttpRequest) -> HttpResponse:
    if "payment" in request.POST:
        which = forms.cleaned(Resending(request.POST))["payment"]
        payment = transfers.resend(which, actor=actor(request))
        return back(request, f"The {payment} goes again at the next sync.")
    with forms.asking(request, SettlementOfOne, "A submission with no answers", "Decide") as data:
        because = None if data["verdict"] == "pay" else data["reason"]
        verdicts.settle(data["submission"], reject_because=because, actor=actor(request))
    return back(request, "The marketplace is told at the next sync.")


@page("campaigns/<int:pk>/qr.svg", "qr", see=Role.OWNER)
def qr(request: HttpRequest, pk: int) -> HttpResponse:
    import segno

    campaign = get_object_or_404(Campaign, pk=pk)
    if not campaign.via.has_links:
        raise Http404
    response = HttpResponse(content_type="image/svg+xml")
    code = segno.make(campaign.via.url(campaign), micro=False)
    code.save(response, kind="svg", scale=8, light="#fff")  # type: ignore[arg-type]
    return response


class Lift(Bonus):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        del self.fields["amount"], self.fields["reason"]
        self.fields["hourly"].required = True


class Agreement(Lift):
    agreed = forms.amount("Cost")


@page("campaigns/<int:pk>/bonus/", "lift", see=Role.OWNER)
def lift(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=pk)
    if request.method == "POST":
        agreed = {k: str(v) for k, v in forms.cleaned(Agreement(request.POST)).items()}
        return jobs.start(request, f"Bonuses in {campaign}", "lift_pay", campaign=pk, **agreed)
    form, due = Lift(request.GET or None), None
    if form.is_valid():
        hourly = str(form.cleaned_data["hourly"])
        due = jobs.worked_out(
            request, "the cost", "show_lift_cost", form, campaign=pk, hourly=hourly
        ).result
    return render(
        request,
        "dashboard/hourly_bonus.html",
        f"Lift the pay in {campaign}",
        campaign=campaign,
        form=form,
        due=due,
        method="get",
        submit="Show the cost",
    )
