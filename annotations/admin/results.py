"""Reports, with their charts and intervals."""

from typing import Any

from django import forms as fields
from django.http import HttpRequest, HttpResponse

from annotations.admin import forms, jobs
from annotations.admin.site import Link, page, render
from annotations.corpora import evaluations
from annotations.forms.results import Statistics
from annotations.models import Campaign, Corpus
from annotations.registry import KINDS
from annotations.reports.results import judgements

FORMATS = {
    "csv": "CSV", "json": "JSON", "markdown": "Markdown", "latex": "LaTeX",
    "svg": "Charts as SVG", "png": "Charts as PNG", "pdf": "Charts as PDF",
}  # fmt: skip
ROWS = {"ratings.csv": "Every judgement, CSV", "ratings.jsonl": "Every judgement, JSON Lines"}
ANSWERS = {"answers": "Every answer, CSV"}


@page("results/", "results", link=Link("Results", "bar_chart", order=50))
def index(request: HttpRequest) -> HttpResponse:
    written = Campaign.objects.filter(kind__in=KINDS.where("writes"))
    columns = ("collection", "collection__name", "language", "collection__language")
    pairs = written.values_list(*columns).distinct().order_by(*columns)
    return render(
        request,
        "dashboard/results.html",
        "Results",
        pairs=[row for row in pairs if row[2] != row[3]],
        spoken=written.filter(options__answer="speech")
        .values_list(*columns[:3])
        .distinct()
        .order_by(*columns[:3]),
        corpora=Corpus.objects.order_by("-pk"),
        sources=judgements.sources(),
        evaluations=evaluations.names(),
    )


class Options(Statistics):
    against = fields.MultipleChoiceField(
        required=False, help_text=Statistics.base_fields["against"].help_text
    )


@page("results/report/<path:name>/", "report")
def report(request: HttpRequest, name: str) -> HttpResponse:
    source = judgements.find(name)
    kind, form = judgements.kind_of(source.kind), Options(request.GET)
    others = [s.name for s in judgements.sources() if s.kind == source.kind and s.name != name]
    form.fields["against"].choices = {other: other for other in others}  # type: ignore[attr-defined]
    if not others or not kind.reports_against:
        del form.fields["against"]
    if not kind.takes_majority:
        del form.fields["min_ratings"]
    if not form.is_valid():
        raise forms.alone(request, form, name)
    files = FORMATS | (ROWS if kind.rubric else {})
    files |= ANSWERS if isinstance(source, Campaign) else {}
    return show_report(request, files, form, name=name, **form.cleaned_data)


@page("results/evaluation/<str:name>/", "evaluation")
def evaluation(request: HttpRequest, name: str) -> HttpResponse:
    return show_report(request, FORMATS, None, name=name, evaluation=True)


def show_report(
    request: HttpRequest, files: dict[str, str], form: Options | None, **which: Any
) -> HttpResponse:
    name, format = which["name"], request.GET.get("format", "")
    if format in FORMATS:
        return jobs.offer(request, "download_report", format=format, **which)
    if format in ROWS:
        return jobs.offer(request, "download_ratings", name=name, format=format.split(".")[1])
    if format in ANSWERS:
        return jobs.offer(request, "download_answers", name=name)
    found = jobs.worked_out(request, "the report", "show_report", form, **which).result
    return render(request, "dashboard/report.html", name, report=found, files=files, form=form)
