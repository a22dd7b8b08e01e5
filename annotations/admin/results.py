"""Reports, with their charts and intervals."""

from base64 import b64encode
from typing import Any

from django import forms as fields
from django.http import HttpRequest, HttpResponse

from annotations.admin import downloads, forms, jobs
from annotations.admin.site import Link, page, render
from annotations.lib.judgements import VALUES
from annotations.lib.statistics.report import Estimate
from annotations.models import Campaign, Corpus
from annotations.reports import evaluations, judgements

FORMATS = {
    "csv": "CSV", "json": "JSON", "markdown": "Markdown", "latex": "LaTeX",
    "svg": "Charts as SVG", "png": "Charts as PNG", "pdf": "Charts as PDF",
}  # fmt: skip
ROWS = {"ratings.csv": "Every judgement, CSV", "ratings.jsonl": "Every judgement, JSON Lines"}
ANSWERS = {"answers": "Every answer, CSV"}


@page("results/", "results", link=Link("Results", "bar_chart", order=50))
def index(request: HttpRequest) -> HttpResponse:
    written = Campaign.objects.filter(kind__in=["describe", "translate"])
    columns = ("collection", "collection__name", "language", "collection__language")
    pairs = written.values_list(*columns).distinct().order_by(*columns)
    return render(
        request,
        "dashboard/results.html",
        "Results",
        pairs=[row for row in pairs if row[2] != row[3]],
        corpora=Corpus.objects.order_by("-pk"),
        sources=judgements.sources(),
        evaluations=evaluations.names(),
    )


def shown(*, actor: str, **which: Any) -> dict[str, Any]:
    from annotations.lib.statistics import formats

    report = downloads.built(**which)

    def cell(value: Any) -> list[str]:
        return [value.figure, value.interval] if isinstance(value, Estimate) else [str(value), ""]

    return {
        "findings": report.findings,
        "tables": [
            [table.title, table.columns, [[cell(value) for value in row] for row in table.rows]]
            for table in report.tables
        ],
        "charts": [
            [chart.title, b64encode(formats.render(report, "svg", chart.name)).decode()]
            for chart in report.charts
        ],
        "notes": report.notes,
        "signature": report.signature,
    }


class Options(forms.Form):
    against = fields.MultipleChoiceField(
        required=False, help_text="Other rounds to compare and correlate with."
    )
    min_ratings = forms.whole("Fewest ratings", "Leave out items with fewer.", 1)
    seed = forms.whole("Seed", "For resampling.")


@page("results/report/<path:name>/", "report")
def report(request: HttpRequest, name: str) -> HttpResponse:
    source = judgements.find(name)
    form = Options(request.GET)
    others = [s.name for s in judgements.sources() if s.kind == source.kind and s.name != name]
    form.fields["against"].choices = {other: other for other in others}  # type: ignore[attr-defined]
    if not others or source.kind not in ("rate", "grade"):
        del form.fields["against"]
    if source.kind not in ("compare", "grade"):
        del form.fields["min_ratings"]
    options = {name: value for name, value in forms.cleaned(form).items() if value}
    files = FORMATS | (ROWS if source.kind in VALUES else {})
    files |= ANSWERS if isinstance(source, Campaign) else {}
    return _report(request, files, form, name=name, **options)


@page("results/evaluation/<str:name>/", "evaluation")
def evaluation(request: HttpRequest, name: str) -> HttpResponse:
    return _report(request, FORMATS, None, name=name, evaluation=True)


def _report(
    request: HttpRequest, files: dict[str, str], form: Options | None, **which: Any
) -> HttpResponse:
    name, format = which["name"], request.GET.get("format", "")
    if format in FORMATS:
        return downloads.offer(request, downloads.report, format=format, **which)
    if format in ROWS:
        return downloads.offer(request, downloads.ratings, name=name, format=format.split(".")[1])
    if format in ANSWERS:
        return downloads.offer(request, downloads.campaign_answers, name=name)
    found = jobs.worked_out(request, "the report", shown, **which).result
    return render(request, "dashboard/report.html", name, report=found, files=files, form=form)
