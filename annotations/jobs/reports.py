"""Reports and lists, as pages show them."""

from base64 import b64encode
from typing import Any

from annotations.actions.installation import job_files
from annotations.jobs import downloads
from annotations.lib.statistics.report import Estimate
from annotations.reports.quality import controls
from annotations.reports.results import statistics


def shown(*, actor: str, **which: Any) -> dict[str, Any]:
    from annotations.lib.statistics import formats

    report = downloads.built(**which)

    def cell(value: Any) -> list[str]:
        return [value.figure, value.interval] if isinstance(value, Estimate) else [str(value), ""]

    return {
        "findings": report.findings,
        "tables": [
            [t.title, t.columns, [[cell(value) for value in row] for row in t.rows], t.prose]
            for t in report.tables
        ],
        "charts": [
            [chart.title, b64encode(formats.render(report, "svg", chart.name)).decode()]
            for chart in report.charts
        ],
        "notes": report.notes,
        "signature": report.signature,
    }


def control_rows(*, actor: str) -> dict[str, Any]:
    return {"rows": [dict(zip(controls.COLUMNS, row, strict=True)) for row in controls.listing()]}


def as_file(
    *, actor: str, name: str, format: str, chart: str | None = None, **how: Any
) -> dict[str, Any]:
    from annotations.lib.statistics import formats

    content = formats.render(statistics.build(name, **how), format, chart)
    return {
        "report": name,
        "file": job_files.keep(f"{name}.{formats.FORMATS[format][0]}", [content]),
    }
