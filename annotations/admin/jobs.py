"""Long work: starting it, waiting for it, and handing over its file."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone

from annotations.actions.installation import job_files
from annotations.admin import forms, paging
from annotations.admin.site import Answered, Link, actor, next_step, page, render
from annotations.jobs import queue
from annotations.models import Event, Job
from annotations.models.roles import Role, may

FRESH = timedelta(minutes=10)
PATIENCE = timedelta(seconds=3)
RECENT = 100  # jobs among which one to reuse is looked for
# A result's key -> the page to go on to. The value is the page's id, or its query.
ONWARD = {
    "study": ("admin:study", "Back to the study"),
    "campaign": ("admin:campaign", "Open the campaign"),
    "collection": ("admin:collection", "See the pivots"),
    "worker": ("admin:worker", "Back to the worker"),
    "corpus": ("admin:corpus", "Open the corpus"),
    "dictionary": ("admin:dictionary", "Open the dictionary"),
    "evaluation": ("admin:evaluation", "See the results"),
    "report": ("admin:report", "See the report"),
}


def queued(request: HttpRequest, title: str, name: str, /, **arguments: Any) -> Job:
    arguments.setdefault("origin", getattr(request, "origin", {}))  # left by forms.asking
    return queue.start(title, name, actor=actor(request), **arguments)


def start(request: HttpRequest, title: str, name: str, /, **arguments: Any) -> HttpResponse:
    """Queue the work, and go to its progress bar."""
    return redirect("admin:job", queued(request, title, name, **arguments).pk)


def offer(request: HttpRequest, name: str, /, **arguments: Any) -> HttpResponse:
    """A download, which a job writes first."""
    return show(request, worked_out(request, "your file", name, **arguments), "Your file is ready")


def worked_out(
    request: HttpRequest, what: str, name: str, form: BaseForm | None = None, /, **arguments: Any
) -> Job:
    """For a page whose figures take long: the finished job, or else the view ends with a bar.

    The page's address then names the job, so a campaign that keeps changing still gets an answer.
    If it is refused, the `form` that chose its arguments comes back.
    """
    mine = Job.objects.filter(actor=actor(request), name=name)
    job = mine.filter(pk=paging.number(request, "job")).first()
    named = job is not None and job.arguments == arguments
    if job is None or not named:
        job = _reusable(name, actor(request), arguments) or queued(
            request, f"Working out: {what}", name, **arguments
        )
    if job.state == Job.State.DONE:
        return job
    if named and form and job.state == Job.State.FAILED:
        raise forms.alone(request, form, what.capitalize(), **forms.refuse(form, job.refusal))
    if named:
        raise Answered(show(request, job, what[:1].upper() + what[1:]))
    query = request.GET.copy()
    query["job"] = str(job.pk)
    raise Answered(redirect(f"{request.path}?{query.urlencode()}"))


def _reusable(name: str, by: str, arguments: dict[str, Any]) -> Job | None:
    """Every change is logged, so a job that began after the last event is still right."""
    since = timezone.now() - FRESH
    if last := Event.objects.order_by("-pk").values_list("time", flat=True).first():
        since = max(since, last)
    recent = Job.objects.defer("result").order_by("-pk")[:RECENT]
    # A long change is logged before it is committed, so its end counts too.
    since = max([since, *(j.alive_at for j in recent if j.lane != Job.Lane.PAGES)])
    for job in recent:
        same = (job.name, job.actor, job.arguments) == (name, by, arguments)
        current = job.state == Job.State.QUEUED or job.created_at > since
        if same and current and job.state != Job.State.FAILED:
            return job
    return None


def visible(request: HttpRequest) -> QuerySet[Job]:
    everyone = may(request.user, Role.OWNER)
    return Job.objects.all() if everyone else Job.objects.filter(actor=actor(request))


@page("jobs/", "jobs", link=Link("Background work", "pending_actions", "Setup", 80))
def listing(request: HttpRequest) -> HttpResponse:
    found = visible(request).exclude(lane=Job.Lane.PAGES).defer("result", "arguments")
    return render(
        request, "dashboard/jobs.html", "Background work", page=paging.newest(request, found)
    )


@page("jobs/<int:pk>/", "job")
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(visible(request), pk=pk)
    return show(request, job, job.title)


@page("jobs/<int:pk>/file/", "job-file")
def file(request: HttpRequest, pk: int) -> FileResponse:
    result = get_object_or_404(visible(request), pk=pk).result
    if "file" not in result or (result.get("private") and not may(request.user, Role.OWNER)):
        raise Http404
    return FileResponse(job_files.path(result["file"]).open("rb"), as_attachment=True)


def show(request: HttpRequest, job: Job, title: str) -> HttpResponse:
    if job.state == Job.State.FAILED and "page" in job.origin and job.actor == actor(request):
        return redirect(f"{job.origin['page']}&refused={job.pk}".replace("?&", "?"))
    busy = job.state in (Job.State.QUEUED, Job.State.RUNNING)
    onward = [
        (reverse(name, query=at) if isinstance(at, dict) else reverse(name, args=[at]), label)
        for key, (name, label) in ONWARD.items()
        if (at := job.result.get(key))
    ]
    ahead = job.state == Job.State.QUEUED and timezone.now() - job.created_at > PATIENCE
    return render(
        request,
        "dashboard/job.html",
        title,
        202 if busy else 200,
        job=job,
        busy=busy,
        ahead=ahead,
        onward=onward,
        **next_step(job.refusal),
        file_name=job.result.get("file", "").partition("/")[2],
    )
