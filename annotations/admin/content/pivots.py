"""The gallery, and choosing among pivots."""

import io
from pathlib import Path

from django.db.models import Prefetch, Q
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotations.actions.campaigns import skipped
from annotations.actions.content import exclusion
from annotations.admin import forms, jobs, paging
from annotations.admin.site import Link, actor, back, page, render
from annotations.forms.pivots import Media, Selection
from annotations.forms.review import Reason
from annotations.jobs.pivots import BINS
from annotations.lib.media.limits import Unusable
from annotations.models import Collection, Pivot, Sentence
from annotations.models.roles import Role
from annotations.models.skips import for_the_owner
from annotations.reports.campaigns import skips
from annotations.views.media import TYPES

VIEWS = {
    "all": ("All, best first", Q()),
    "train": ("Selected", Q(split="train", problem="")),
    "heldout": ("Held out", Q(split__in=["dev", "test"], problem="")),
    "unused": ("Unused", Q(split="", problem="")),
    "skipped": ("Skipped by workers", Q(pk__in=for_the_owner())),
    "problems": ("Excluded or broken", ~Q(problem="")),
}


@page("pivots/", "pivots", link=Link("Pivots", "animated_images", order=10))
def latest(request: HttpRequest) -> HttpResponse:
    if collection := Collection.objects.order_by("pk").last():
        return redirect("admin:collection", collection.pk)
    return render(request, "dashboard/first_steps.html", "Pivots")


@page("pivots/<int:pk>/", "collection")
def gallery(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    view = request.GET.get("view", "all")
    pivots = Pivot.objects.filter(VIEWS.get(view, VIEWS["all"])[1], collection=collection).ranked()
    if query := request.GET.get("q", "").strip():
        pivots = pivots.filter(key__icontains=query)
    given = Sentence.objects.filter(origin="import", current=True, language=collection.language)
    pivots = pivots.prefetch_related(
        "frames", Prefetch("sentences", given.order_by("pk")[:3], "descriptions")
    )
    found = paging.in_order(request, pivots, 24)
    return render(
        request,
        "dashboard/gallery.html",
        f"Pivots of {collection}",
        collection=collection,
        collections=Collection.objects.order_by("name"),
        page=found,
        skips=skips.reasons([pivot.pk for pivot in found.rows]).items(),
        views={name: label for name, (label, _) in VIEWS.items()},
        view=view,
    )


@page("pivots/<int:pk>/scores/", "scores")
def scores(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Collection, pk=pk)
    found = jobs.worked_out(request, "the scores", "show_scores", collection=pk).result
    tallest = max(every for every, _ in found["bins"])
    bars = [
        (at / BINS, every, 100 * every / tallest, 100 * selected / tallest)
        for at, (every, selected) in enumerate(found["bins"])
        if every
    ]
    return render(request, "dashboard/scores.html", "Overlap F1", bars=bars, tally=found)


class SelectionAndMedia(Selection):
    prepare = forms.tick(
        "Prepare their media now", "Downloads what is missing, and extracts middle frames.", True
    )


@page("pivots/<int:pk>/select/", "select", see=Role.OWNER)
def select(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    lead = "Those whose descriptions agree most come first. Once published, a selection only grows."
    with forms.asking(request, SelectionAndMedia, "Select pivots", "Select", lead=lead) as data:
        return jobs.start(
            request, f"Select pivots of {collection}", "select_pivots", collection=pk, **data
        )


@page("pivots/<int:pk>/media/", "media", see=Role.OWNER)
def prepare(request: HttpRequest, pk: int) -> HttpResponse:
    title = f"Prepare the media of {get_object_or_404(Collection, pk=pk)}"
    lead = "Download and shrink the selected pivots now. A launch does this for what it needs."
    with forms.asking(request, Media, title, "Prepare", lead=lead) as data:
        return jobs.start(request, title, "prepare_media", collection=pk, **data)


@page("pivots/<int:pk>/download/", "download-pivots")
def download(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Collection, pk=pk)
    name = "download_frames" if request.GET.get("what") == "frames" else "download_ranking"
    return jobs.offer(request, name, collection=pk)


@page("pivots/one/<int:pk>/", "pivot", change=Role.REVIEWER)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    pivot = get_object_or_404(Pivot.objects.select_related("collection"), pk=pk, frame="")
    if request.method == "POST":
        if "keep" in request.POST:
            return back(request, skipped.keep(pivot, actor(request)))
        if "exclude" not in request.POST:
            return _told(request, pivot, exclusion.restore(pivot, actor(request)))
        with forms.asking(request, Reason, f"Exclude {pivot}", "Leave it out") as data:
            return _told(request, pivot, exclusion.exclude(pivot, data["reason"], actor(request)))
    frames = list(pivot.frames.all())
    sentences = Sentence.objects.filter(pivot__in=[pivot, *frames], current=True)
    found = paging.newest(request, sentences.select_related("pivot", "answer__assignment"))
    return render(
        request,
        "dashboard/pivot.html",
        pivot.key,
        pivot=pivot,
        frames=frames,
        page=found,
        skips=skips.reasons([pk]).items(),
    )


def _told(request: HttpRequest, pivot: Pivot, done: exclusion.Outcome) -> HttpResponse:
    if done.items:
        title = f"Fill the tasks after the change to {pivot}"
        jobs.queued(request, title, "replace_pivot", items=done.items, origin={})
        done.lines.append("“Background work” shows what its campaigns ask for instead.")
    return back(request, " ".join(done.lines))


@page("pivots/one/<int:pk>/source/", "source")
def source(request: HttpRequest, pk: int) -> FileResponse:
    """The imported file, for a pivot whose media has not been prepared."""
    path = Path(get_object_or_404(Pivot, pk=pk).source)
    if not path.is_file():
        raise Http404
    if (ending := path.suffix.lower().lstrip(".")) in ("gif", "png", "webp", "jpg", "mp4", "webm"):
        return FileResponse(path.open("rb"), content_type=TYPES[ending])
    from annotations.lib.media import encode, read

    try:  # browsers cannot show every format, so the rest get their first frame
        picture = encode.jpeg(read.inspect(path).frame(0))
    except Unusable:
        raise Http404 from None
    return FileResponse(io.BytesIO(picture), content_type=TYPES["jpg"])
