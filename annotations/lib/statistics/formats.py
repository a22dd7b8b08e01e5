"""A report as text or as a picture. Names come from users, so each format escapes its own way."""

import json
import re
import shutil
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from annotations.lib.errors import Refused
from annotations.lib.statistics.report import (
    CONFIDENCE,
    Cell,
    Estimate,
    PValue,
    Report,
    Table,
    plain,
)
from annotations.lib.writing import csv_chunks


def _grid(table: Table, show: Callable[[Cell], str], style: str) -> str:
    from tabulate import tabulate

    return tabulate(
        [[show(cell) for cell in row] for row in table.rows],
        [show(column) for column in table.columns],
        style,
        colalign=["left"] + ["left" if table.prose else "right"] * (len(table.columns) - 1),
        disable_numparse=True,
    )


def terminal(report: Report) -> str:
    width = min(shutil.get_terminal_size((100, 24)).columns, 120)

    def stacked(cell: Cell) -> str:
        return f"{cell.figure}\n{cell.interval}" if isinstance(cell, Estimate) else plain(cell)

    def grid(table: Table) -> str:
        wide = _grid(table, plain, "simple")
        return wide if len(wide.splitlines()[1]) <= width else _grid(table, stacked, "simple")

    def bullets(lines: list[str]) -> str:
        indents: dict[str, Any] = {"initial_indent": "- ", "subsequent_indent": "  "}
        return "\n".join(textwrap.fill(plain(line), width, **indents) for line in lines)

    parts = [f"{plain(report.name)} ({report.kind})", bullets(report.findings)]
    parts += [f"{plain(table.title)}\n{grid(table)}" for table in report.tables]
    parts += [f"Method\n{bullets(report.notes)}", f"Signature: {report.signature}"]
    return "\n\n".join(parts) + "\n"


def data(report: Report) -> dict[str, Any]:
    """Plain values. A figure with an interval has it beside it, under its key plus `_ci`."""
    return {
        "name": report.name,
        "kind": report.kind,
        **_unpack(report.figures),
        "findings": report.findings,
        "notes": report.notes,
        "signature": report.signature,
    }


def _unpack(value: Any) -> Any:
    def ends(estimate: Estimate) -> list[float | None] | None:
        return None if estimate.low is None else [estimate.low, estimate.high]

    if isinstance(value, list):
        return [_unpack(each) for each in value]
    if not isinstance(value, dict):
        return float(value) if isinstance(value, PValue) else value
    unpacked: dict[str, Any] = {}
    for key, each in value.items():
        if isinstance(each, Estimate):
            unpacked |= {key: each.value, f"{key}_ci": ends(each)}
        elif each and isinstance(each, dict) and all(type(e) is Estimate for e in each.values()):
            unpacked[key] = {name: estimate.value for name, estimate in each.items()}
            unpacked[f"{key}_ci"] = {name: ends(estimate) for name, estimate in each.items()}
        else:
            unpacked[key] = _unpack(each)
    return unpacked


def as_json(report: Report) -> str:
    return json.dumps(data(report), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _csv_rows(report: Report) -> Iterator[list[Any]]:
    for table in report.tables:
        for name, *cells in table.rows:
            for column, cell in zip(table.columns[1:], cells, strict=True):
                if isinstance(cell, Estimate):
                    yield [table.title, name, column, cell.value, cell.low, cell.high]
                else:
                    yield [table.title, name, column, _unpack(cell), None, None]
    texts = {"Findings": report.findings, "Method": report.notes, "Signature": [report.signature]}
    for title, lines in texts.items():
        yield from ([title, number, "", line, None, None] for number, line in enumerate(lines, 1))


def as_csv(report: Report) -> str:
    """One unrounded figure a line."""
    header = ["table", "row", "column", "value", "low", "high"]
    return b"".join(csv_chunks(header, _csv_rows(report))).decode()


# Only where a character would act, so that the source stays readable: Gain_sxs, [1.2, 3.4].
MARKDOWN = re.compile(
    r"[\\`*<>|&#~$]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])|:(?=//)|(?<=www)\.|^[-+](?![\d.])"
)


def markdown_text(cell: Cell) -> str:
    text = MARKDOWN.sub(r"\\\g<0>", plain(cell))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)


def markdown(report: Report) -> str:
    escape = markdown_text

    def bullets(lines: list[str]) -> str:
        return "\n".join(f"- {escape(line)}" for line in lines)

    parts = [f"# {escape(report.name)} ({report.kind})", bullets(report.findings)]
    for table in report.tables:
        parts += [f"## {escape(table.title)}", _grid(table, escape, "pipe")]
    parts += ["## Method", bullets(report.notes), f"Signature: `{report.signature}`"]
    return "\n\n".join(parts) + "\n"


LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # After the \\ that ends a row, a bare bracket or star would be read as its argument.
    | {character: "{" + character + "}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "−": "$-$"}
)


def latex(report: Report) -> str:
    def escape(cell: Cell) -> str:
        if isinstance(cell, Estimate):
            interval = rf" {{\scriptsize {cell.interval}}}" if cell.interval else ""
            return (cell.figure + interval).replace("-", "$-$")
        return plain(cell).translate(LATEX)

    lines = [r"Needs \usepackage{booktabs}.", *report.findings, *report.notes, report.signature]
    parts = ["\n".join(f"% {plain(line)}" for line in lines)]
    for table in report.tables:
        rows: list[Sequence[Cell]] = [table.columns, *table.rows]
        head, *body = (" & ".join(map(escape, row)) + r" \\" for row in rows)
        lines = [r"\begin{table*}", r"\centering\small"]
        lines += [rf"\begin{{tabular}}{{l{'r' * (len(table.columns) - 1)}}}"]
        lines += [r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
        caption = f"{table.title}. Brackets hold {CONFIDENCE}% intervals."
        parts.append("\n".join([*lines, rf"\caption{{{escape(caption)}}}", r"\end{table*}"]))
    return "\n\n".join(parts) + "\n"


TEXTS = {"table": terminal, "json": as_json, "csv": as_csv, "markdown": markdown, "latex": latex}

# The file suffix and the media type of each.
FORMATS = {
    "table": ("txt", "text/plain; charset=utf-8"),
    "json": ("json", "application/json"),
    "csv": ("csv", "text/csv; charset=utf-8"),
    "markdown": ("md", "text/markdown; charset=utf-8"),
    "latex": ("tex", "application/x-tex"),
    "svg": ("svg", "image/svg+xml"),
    "png": ("png", "image/png"),
    "pdf": ("pdf", "application/pdf"),
}


def render(report: Report, format: str, chart: str | None = None) -> bytes:
    """The report in one of FORMATS. A picture holds the named chart, or else all of them."""
    if format not in FORMATS:
        raise Refused(f"There is no format named {format}. Choose one of: {', '.join(FORMATS)}.")
    if format in TEXTS:
        return TEXTS[format](report).encode()
    if not report.charts:
        raise Refused("This report has no charts yet. Choose a format of text.")
    chosen = [each for each in report.charts if chart in (None, each.name)]
    if not chosen:
        names = ", ".join(each.name for each in report.charts)
        raise Refused(f"This report has no chart named {chart}. Choose one of: {names}.")

    from annotations.lib.statistics import charts

    return charts.draw(chosen, format)
