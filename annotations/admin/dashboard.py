"""The first page: how every campaign is doing, and what needs a person."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from annotations.admin import jobs
from annotations.admin.site import Link, page, render
from annotations.models import Campaign, Collection
from annotations.reports.campaigns import overview

SHOWN = 8  # of the people at work


@page("", "index", link=Link("Dashboard", "space_dashboard", order=0))
def index(request: HttpRequest) -> HttpResponse:
    campaigns = list(Campaign.objects.order_by("-pk"))
    if not campaigns:
        collection = Collection.objects.order_by("pk").last()
        return render(request, "dashboard/first_steps.html", "Welcome", collection=collection)
    summaries = overview.of(campaigns)
    running = [each for each in summaries if each.campaign.state != Campaign.State.CLOSED]
    groups = overview.by_condition(summaries)
    controls = [passed for summary in summaries for passed in summary.controls]
    return render(
        request,
        "dashboard/index.html",
        "Dashboard",
        summaries=running,
        troubled=[summary for summary in summaries if summary.problems],
        groups=groups,
        done=sum(done for *_, done, _ in groups),
        places=sum(places for *_, places in groups),
        held=sum(summary.states["held"] for summary in summaries),
        money=overview.money(campaigns),
        pass_rate=100 * sum(controls) / len(controls) if controls else None,
        at_work=overview.at_work()[:SHOWN],
        offline=overview.offline()[:SHOWN],
        working=overview.at_work().count(),
    )


@page("sync/", "sync")
@require_POST
def sync(request: HttpRequest) -> HttpResponse:
    return jobs.start(request, "Sync", "sync_hits")
