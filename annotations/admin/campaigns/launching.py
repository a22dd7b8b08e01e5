"""From the campaign form to a launch. A draft is the job that planned it."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.csrf import csrf_exempt

from annotations.actions.campaigns import preview, terms
from annotations.actions.work import intake
from annotations.admin import forms, jobs, paging
from annotations.admin.campaigns import form
from annotations.admin.site import Answered, page, render
from annotations.jobs.campaigns import PILOT
from annotations.kinds.base import Unit
from annotations.kinds.task_form import TaskForm
from annotations.lib.csp import policy
from annotations.lib.errors import Refused
from annotations.models import Campaign, Collection, Job, Stage
from annotations.models.roles import Role
from annotations.reports.installation.translations import english_warning
from annotations.reports.quality.presets import preset
from annotations.views import pages


def start_draft(request: HttpRequest, **arguments: Any) -> HttpResponse:
    job = jobs.queued(request, "Working out: the cost", "show_draft", **arguments)
    return redirect("admin:draft", job.pk)


def launch(request: HttpRequest, collection: int, given: dict[str, Any], cost: str) -> HttpResponse:
    kind = given.get("task", settings.DEFAULT_KIND)
    title = f"Launch {kind} tasks in {preset(given['lang']).language.name}"
    return jobs.start(
        request, title, "publish_hits", collection=collection, terms=given, agreed=cost
    )


def _launch_stage(request: HttpRequest, stage: Stage, cost: str, **more: int) -> HttpResponse:
    which = {"study": stage.study_id, "stage": stage.name, "agreed": cost, **more}
    return jobs.start(request, f"Launch {stage}", "launch_stages", **which)


def _draft(pk: int) -> Job:
    return get_object_or_404(Job, pk=pk, name="show_draft")


def _planned(request: HttpRequest, pk: int) -> tuple[Job, Campaign]:
    job = _draft(pk)
    if job.state != Job.State.DONE:
        raise Answered(jobs.show(request, job, "Working out the cost"))
    collection = Collection.objects.get(pk=job.arguments["collection"])
    return job, terms.draft(collection, job.arguments["terms"])[0]


@page("campaigns/new/", "new-campaign", see=Role.OWNER)
def new(request: HttpRequest) -> HttpResponse:
    if not Collection.objects.exists():
        raise Refused("There are no pivots yet.", next="import_pivots")
    initial: dict[str, Any] = request.GET.dict()
    title = "New campaign"
    if pk := paging.number(request, "draft"):
        earlier = _draft(pk).arguments
        initial = {"collection": earlier["collection"], **earlier["terms"]}
    elif pk := paging.number(request, "extend"):
        campaign = get_object_or_404(Campaign, pk=pk)
        if campaign.stage:
            return redirect("admin:study", campaign.stage.study_id)
        initial, title = terms.values_of(campaign), f"Extend {campaign}"
    with forms.asking(
        request,
        form.CampaignForm,
        title,
        "Preview and cost",
        template="dashboard/new_campaign.html",
        arguments={"initial": initial},
    ) as data:
        given = form.given(data)
        terms.draft(data["collection"], given)  # most refusals come at once, beside what was typed
        return start_draft(request, collection=data["collection"].pk, terms=given)


@page("campaigns/draft/<int:pk>/", "draft", see=Role.OWNER)
def draft(request: HttpRequest, pk: int) -> HttpResponse:
    job, campaign = _planned(request, pk)
    collection, given = job.arguments["collection"], job.arguments["terms"]
    stage = Stage.objects.filter(pk=job.arguments.get("stage", 0)).first()
    match request.POST.get("do"):
        case "prepare":
            return start_draft(request, **job.arguments | {"prepare": True})
        case "pilot" if pilot := job.result.get("pilot"):
            if stage:
                return _launch_stage(request, stage, pilot["cost"], limit=PILOT)
            return launch(request, collection, given | {"limit": PILOT}, pilot["cost"])
        case "launch" if stage:
            return _launch_stage(request, stage, job.result["cost"])
        case "launch":
            return launch(request, collection, given, job.result["cost"])
    return render(
        request,
        "dashboard/draft.html",
        f"{'Add to' if job.result['adds'] else 'Launch'} {job.result['name']}",
        job=job,
        stage=stage,
        plan=job.result,
        campaign=campaign,
        english=english_warning(
            campaign.pages_language, campaign.kind, campaign.recruiter, campaign.is_spoken
        ),
    )


# Workers' forms carry no CSRF token, and these two change nothing.
@page("campaigns/draft/<int:pk>/welcome/", "try-welcome", see=Role.OWNER)
@csrf_exempt
def try_welcome(request: HttpRequest, pk: int) -> HttpResponse:
    _, campaign = _planned(request, pk)
    if request.method == "POST":
        if not intake.is_sent(request.POST) and (step := intake.preview(campaign)):
            return _framed(pages.campaign_page("work/intake.html", campaign, 200, **step._asdict()))
        return redirect("admin:try-task", pk)
    return _framed(pages.campaign_page("work/welcome.html", campaign))


@page("campaigns/draft/<int:pk>/task/", "try-task", see=Role.OWNER)
@csrf_exempt
def try_task(request: HttpRequest, pk: int) -> HttpResponse:
    job, campaign = _planned(request, pk)
    if not (job.result["units"] and job.result["ready"]):
        raise Refused("This draft has no task to show yet. Prepare its media first.")
    with preview.first_task(campaign, [Unit(*unit) for unit in job.result["units"]]) as slots:
        data = request.POST if request.method == "POST" else None
        form = TaskForm(campaign, slots, data, request.FILES)
        if pages.is_valid(form, campaign):
            response = pages.page("dashboard/preview_accepted.html", "en", pk=pk)
        else:
            response = pages.task_page(campaign, form)
    return _framed(response)


def _framed(response: HttpResponse) -> HttpResponse:
    response["Content-Security-Policy"] = policy(frame_ancestors="'self'")
    response["X-Frame-Options"] = "SAMEORIGIN"
    return response
