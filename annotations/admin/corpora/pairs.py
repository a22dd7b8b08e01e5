"""Browsing, downloading and freezing a corpus."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotations.actions.corpora import freezing
from annotations.admin import forms, jobs, paging
from annotations.admin.site import actor, page, render
from annotations.corpora import exports
from annotations.corpora.recipes import make_recipe
from annotations.forms.corpora import Format, Naming, OneLanguage, Pairing, Part
from annotations.lib.errors import Refused
from annotations.models import Campaign, Collection, Corpus, Sentence


class Which(Pairing):
    collection = forms.WhichCollection()
    seldom: tuple[str, ...] = ("collection", "keep", "seed", "best_only", "include_held")


def usual_pair(collection: Collection) -> str:
    others = Campaign.objects.filter(collection=collection).exclude(language=collection.language)
    language = others.order_by("pk").values_list("language", flat=True).first() or "hi"
    return f"{language}-{collection.language}"


@page("results/pairs/", "pairs")
def current(request: HttpRequest) -> HttpResponse:
    if "pair" in request.POST:  # Freeze sends the choices on screen, which replace the address's.
        choices = request.POST.copy()
        choices.pop("csrfmiddlewaretoken", None)
        request.GET = choices  # type: ignore[assignment]
    named = Collection.objects.filter(pk=paging.number(request, "collection")).first()
    collection = named or Collection.objects.order_by("pk").last()
    if collection is None:
        raise Refused("There are no pivots yet.", next="import_pivots")
    usual = {"collection": collection.pk, "pair": usual_pair(collection)}
    form = Which(usual | {name: value for name, value in request.GET.items() if value})
    which = None
    if form.is_valid():
        values = {"split": exports.usual_split(request.GET.get("format", ""))} | form.cleaned_data
        try:
            which = {"collection": collection.pk, "recipe": stored_recipe(values)}
        except Refused as refusal:
            forms.refuse(form, refusal)
    if which and (request.method == "POST" or "refused" in request.GET):
        with forms.asking(request, Naming, "Freeze the pairs", "Freeze") as data:
            return jobs.start(request, f"Freeze {data['name']}", "freeze_corpus", **data, **which)
    return _browse(request, "Pairs", form, which, collection=collection)


class WhichLanguage(OneLanguage):
    collection = forms.WhichCollection()


@page("results/sentences/", "one-language")
def one_language(request: HttpRequest) -> HttpResponse:
    form = WhichLanguage(request.GET if "format" in request.GET else None)
    if form.is_valid():
        values = form.cleaned_data | {"collection": form.cleaned_data["collection"].pk}
        return jobs.offer(request, "download_language", **values)
    status = 400 if form.errors else 200
    return render(request, "dashboard/one_language.html", "One language", status, form=form)


def stored_recipe(values: dict[str, Any]) -> dict[str, Any]:
    """As it comes back from a job's JSON, so that a finished job is recognised."""
    recipe = make_recipe(**values)
    return asdict(recipe) | {"languages": list(recipe.languages)}


@page("results/corpus/<int:pk>/", "corpus")
def stored(request: HttpRequest, pk: int) -> HttpResponse:
    corpus, form = get_object_or_404(Corpus, pk=pk), Part(request.GET)
    if "delete" in request.POST:
        messages.success(request, freezing.delete(corpus, actor=actor(request)))
        return redirect("admin:results")
    which = {"corpus": pk, **form.cleaned_data} if form.is_valid() else None
    return _browse(request, corpus.name, form, which, corpus=corpus)


def _browse(
    request: HttpRequest, title: str, form: Part, which: dict[str, Any] | None, **context: Any
) -> HttpResponse:
    """`which` is None while the form has an error."""
    asked = "format" in request.GET and "show" not in request.GET
    download = Format(request.GET if asked else None, initial=request.GET.dict())
    context |= {"form": form, "download": download}
    if which is None:
        return render(request, "dashboard/pairs.html", title, 400, **context)
    if download.is_valid():
        return jobs.offer(request, "download_corpus", **download.cleaned_data, **which)
    job = jobs.worked_out(request, "the pairs", "show_pairs", form, **which)
    found = paging.in_order(request, job.result["rows"], 30)
    wanted = [pk for row in found.rows for pk in row[:2]]
    texts = Sentence.objects.select_related("pivot").in_bulk(wanted)
    return render(
        request,
        "dashboard/pairs.html",
        title,
        chosen={field.name: field.value() for field in form if field.value()},
        posting={"formmethod": "post"},
        page=found,
        rows=[(texts[first], texts[second], *rest) for first, second, *rest in found.rows],
        result=job.result,
        **context,
    )
