"""The first page: how every campaign is doing, and what needs a person."""

from collections import defaultdict

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from annotations.actions import long_work
from annotations.admin import jobs
from annotations.admin.site import Link, page, render
from annotations.models import Campaign, Collection
from annotations.reports import overview

SHOWN = 8  # of the people at work


@page("", "index", link=Link("Dashboard", "space_dashboard", order=0))
def index(request: HttpRequest) -> HttpResponse:
    campaigns = list(Campaign.objects.order_by("-pk"))
    if not campaigns:
        collection = Collection.objects.order_by("pk").last()
        return render(request, "dashboard/start.html", "Welcome", collection=collection)
    glances = overview.of(campaigns)
    running = [g for g in glances if g.campaign.state != Campaign.State.CLOSED]
    groups: dict[tuple[str, str, str], list[int]] = defaultdict(lambda: [0, 0])
    for glance in glances:
        campaign = glance.campaign
        # A closed campaign's open places are no longer wanted, or belong to a later one.
        wanted = glance.done if campaign.state == Campaign.State.CLOSED else glance.places
        if campaign.live and wanted:
            group = groups[campaign.language, campaign.kind, glance.condition]
            group[0] += glance.done
            group[1] += wanted
    controls = [passed for glance in glances for passed in glance.controls]
    return render(
        request,
        "dashboard/index.html",
        "Dashboard",
        glances=running,
        troubled=[glance for glance in glances if glance.problems],
        groups=sorted((*key, *figures) for key, figures in groups.items()),
        done=sum(done for done, _ in groups.values()),
        places=sum(places for _, places in groups.values()),
        held=sum(glance.states["held"] for glance in glances),
        money=overview.money(campaigns),
        pass_rate=100 * sum(controls) / len(controls) if controls else None,
        at_work=overview.at_work()[:SHOWN],
        working=overview.at_work().count(),
    )


@page("sync/", "sync")
@require_POST
def sync(request: HttpRequest) -> HttpResponse:
    return jobs.start(request, "Sync", long_work.sync_now)
