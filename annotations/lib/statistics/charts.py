"""A report's charts, stacked in one picture that is narrow enough for a phone or a column."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any
from xml.etree import ElementTree

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from annotations.lib.statistics.report import CONFIDENCE, Chart, Curves, Intervals, Shares, plain

WIDTH = 5
INK, FAINT, BLUE = "#1f2933", "#d9dee3", "#1f5f99"
# Worse to better, in hues that colour-blind readers can tell apart.
COLOURS = {
    3: ["#e08a3c", "#dfe3e6", "#5b9bd0"],
    4: ["#e08a3c", "#d3e4f2", "#96c0e2", "#5b9bd0"],
    5: ["#e08a3c", "#f5cda3", "#dfe3e6", "#a9cbe7", "#5b9bd0"],
}
STYLE = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # a $ in a name is a $
    "svg.fonttype": "none",  # the browser sets the text, in whatever script it is
    "svg.hashsalt": "pivotcrowd",
    "pdf.fonttype": 42,  # publishers refuse Type 3
}
UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}

# Matplotlib's settings are global, and a server draws in several threads.
_drawing = threading.Lock()


def draw(charts: Sequence[Chart], format: str) -> bytes:
    heights = [_height(chart) for chart in charts]
    output = io.BytesIO()
    style: dict[Any, Any] = STYLE | {"font.family": _fonts()}
    with _drawing, matplotlib.rc_context(style), warnings.catch_warnings():
        if format == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        figure = Figure(
            (WIDTH, sum(heights)), layout=ConstrainedLayoutEngine(h_pad=0.07, w_pad=0.07)
        )
        panels = figure.subfigures(len(charts), squeeze=False, height_ratios=heights)
        for panel, chart in zip(panels.flat, charts, strict=True):
            panel.suptitle(_wrap(chart.title, 52), x=0.01, ha="left", weight="bold", size=10.5)
            if isinstance(chart, Shares):
                _shares(panel, chart)
            elif isinstance(chart, Curves):
                _curves(panel, chart)
            else:
                _intervals(panel, chart)
        figure.savefig(output, format=format, dpi=200, metadata=UNDATED.get(format))
    return _without_styles(output.getvalue()) if format == "svg" else output.getvalue()


def _height(chart: Chart) -> float:
    if isinstance(chart, Curves):
        return 3 + 0.15 * len(chart.rows)
    return (1.3 if isinstance(chart, Shares) else 1.1) + 0.35 * len(chart.rows)


def _fonts() -> list[str]:
    """Matplotlib's own font has no Indic or Chinese letters; the system's Noto fonts do."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    scripts = "Devanagari Tamil Bengali Telugu Kannada Malayalam Gujarati Gurmukhi Oriya Sinhala"
    wanted = [f"Noto Sans {s}" for s in [*scripts.split(), "Thai", "Ethiopic", "CJK SC", "CJK JP"]]
    return ["DejaVu Sans", *(name for name in wanted if name in installed), "sans-serif"]


def _wrap(text: str, width: int) -> str:
    """At most two lines. A longer name loses its middle, as names often differ only at the end."""
    text = plain(text)
    if len(text) <= width:
        return text
    first, minus, second = text.partition(" − ")
    if minus:
        return f"{_shorten(first, width)}\n− {_shorten(second, width - 2)}"
    first = textwrap.wrap(text, width)[0]
    return f"{first}\n{_shorten(text.removeprefix(first).lstrip(), width)}"


def _shorten(text: str, width: int) -> str:
    half = width // 2
    return text if len(text) <= width else f"{text[: half - 1]}…{text[-half:]}"


def _axes(panel: SubFigure, names: Iterable[str]) -> Axes:
    axes = panel.subplots()
    labels = [_wrap(name, 22) for name in names]
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(length=0, labelcolor=INK)
    axes.spines[:].set_visible(False)
    return axes


def _intervals(panel: SubFigure, chart: Intervals) -> None:
    rows = {name: each for name, each in chart.rows.items() if each.value is not None}
    axes = _axes(panel, rows or ["no items"])
    axes.grid(axis="x", color=FAINT)
    axes.locator_params(axis="x", nbins=5)
    axes.set_xlabel(f"with {CONFIDENCE}% intervals", color=INK, size=9)
    if chart.mark_zero:
        axes.axvline(0, color=INK, linewidth=1)
    for y, each in enumerate(rows.values()):
        value, low, high = np.array([each.value, each.low, each.high], dtype=float)
        axes.plot([low, high], [y, y], color=BLUE, linewidth=2)
        axes.plot(value, y, "o", color=BLUE)
    figures = axes.secondary_yaxis("right")
    figures.set_yticks(range(len(rows)), [each.figure for each in rows.values()])
    figures.tick_params(length=0, labelcolor=INK)
    figures.spines[:].set_visible(False)


def _shares(panel: SubFigure, chart: Shares) -> None:
    axes = _axes(panel, chart.rows)
    counts = np.array(list(chart.rows.values()))
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    starts = shares.cumsum(axis=1) - shares
    for share, start, colour in zip(shares.T, starts.T, COLOURS[len(chart.levels)], strict=True):
        bars = axes.barh(range(len(share)), share, 0.75, start, color=colour, edgecolor="white")
        labels = [f"{each:.0f}" if each >= 6 else "" for each in share]
        axes.bar_label(bars, labels, label_type="center", size=9)
    axes.set(xlim=(0, 100), xticks=[])
    levels = [_wrap(level, 19) for level in chart.levels]
    columns = 4 if len(levels) == 4 else 3
    _legend(panel, [bars[0] for bars in axes.containers], levels, columns)


def _curves(panel: SubFigure, chart: Curves) -> None:
    axes = panel.subplots()
    axes.grid(axis="y", color=FAINT)
    axes.tick_params(length=0, labelcolor=INK)
    axes.spines[:].set_visible(False)
    axes.locator_params(axis="x", nbins=6, integer=True)
    axes.set_xlabel(plain(chart.axis), color=INK, size=9)
    lines = []
    for points, marker in zip(chart.rows.values(), cycle("os^Dv")):
        table = [[x, each.value, each.low, each.high] for x, each in sorted(points.items())]
        x, value, low, high = np.array(table, dtype=float).reshape(-1, 4).T
        lines += axes.plot(x, value, marker=marker)
        axes.vlines(x, low, high, color=lines[-1].get_color(), alpha=0.5)
    names = [_wrap(name, 28) for name in chart.rows]
    _legend(panel, lines, names, 2)


def _legend(panel: SubFigure, marks: Sequence[Artist], names: list[str], columns: int) -> None:
    panel.legend(marks, names, loc="outside lower center", ncols=columns, frameon=False, fontsize=9)


def _without_styles(svg: bytes) -> bytes:
    """Turn inline styles, which a strict Content-Security-Policy drops, into attributes."""
    ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element[:] = [child for child in element if not child.tag.endswith(("}style", "}metadata"))]
        for declaration in filter(None, element.attrib.pop("style", "").split(";")):
            name, value = declaration.split(":", 1)
            element.set(name.strip(), value.strip())
    return ElementTree.tostring(root, encoding="utf-8")
