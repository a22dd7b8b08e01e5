"""Listening to recordings, downloading them, and reading a campaign's texts aloud."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from annotations.actions.campaigns import reading_aloud
from annotations.actions.work import recordings
from annotations.admin import forms, jobs
from annotations.admin.site import actor, back, page, render
from annotations.forms.speech import ReadingAloud, RecordingsExport
from annotations.models import Campaign, Recording
from annotations.models.roles import Role, in_languages
from annotations.reports.work import consents
from annotations.views.recordings import play


@page("review/recording/<int:pk>/", "recording", change=Role.REVIEWER, limited=True)
def recording(request: HttpRequest, pk: int) -> HttpResponseBase:
    theirs = in_languages(request.user, "assignment__campaign__language")
    found = get_object_or_404(Recording.objects.given(), theirs, pk=pk)
    if request.method != "POST":
        return play(request, found)
    recordings.drop(found, actor=actor(request))
    return back(request, "Dropped. Extending its campaign asks for the pivot again.")


class WhichRecordings(RecordingsExport):
    collection = forms.WhichCollection()
    seldom = ("license", "pivot_terms")


@page("results/recordings/", "recordings")
def download(request: HttpRequest) -> HttpResponse:
    form = WhichRecordings(
        request.GET if "split" in request.GET else None, initial=request.GET.dict()
    )
    if form.is_valid():
        values = form.cleaned_data | {"collection": form.cleaned_data["collection"].pk}
        return jobs.offer(request, "download_recordings", **values)
    context = {"form": form, "method": "get", "submit": "Download"}
    return render(
        request, "dashboard/form.html", "Recordings", 400 if form.errors else 200, **context
    )


@page("campaigns/<int:pk>/aloud/", "read-aloud", see=Role.OWNER)
def read_aloud(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=pk)
    with forms.asking(
        request,
        ReadingAloud,
        f"Read {campaign} aloud",
        "Save",
        template="dashboard/read_aloud.html",
        campaign=campaign,
        consent=consents.written(campaign),
    ) as data:
        return back(request, *reading_aloud.record(campaign, actor=actor(request), **data)["lines"])
