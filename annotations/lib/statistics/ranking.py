"""Systems in order, and which of them the tests can tell apart."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotations.lib.statistics import phrases
from annotations.lib.statistics.report import Cell, Estimate, Intervals, Report, Table

Lead = tuple[str, str]  # the first is significantly better than the second


def places(scores: Mapping[str, Estimate], leads: set[Lead]) -> list[dict[str, Any]]:
    """Best first. A cluster ends where every system so far leads every later one, as in WMT."""
    known = {name: each.value for name, each in scores.items() if each.value is not None}
    order = sorted(known, key=lambda name: (-round(known[name], 9), name))
    rows, cluster = [], 1
    for at, name in enumerate(order):
        if at and all((a, b) in leads for a in order[:at] for b in order[at:]):
            cluster += 1
        best = 1 + sum((other, name) in leads for other in order)
        worst = len(order) - sum((name, other) in leads for other in order)
        rows.append(
            {"system": name, "cluster": cluster, "ranks": [best, worst], "score": scores[name]}
        )
    return rows


def add(
    report: Report,
    what: str,
    scores: Mapping[str, Estimate],
    leads: set[Lead],
    more: Mapping[str, Mapping[str, Cell]] | None = None,
) -> None:
    """Open a report with the ranking by `what`. `more` has further columns, by heading."""
    ranked = report.figures["ranking"] = places(scores, leads)
    more = more or {}
    rows: list[list[Cell]] = [
        [
            each["system"],
            each["cluster"],
            " to ".join(map(str, dict.fromkeys(each["ranks"]))),
            each["score"],
            *(column[each["system"]] for column in more.values()),
        ]
        for each in ranked
    ]
    report.tables.insert(0, Table("Ranking", ["System", "Cluster", "Rank", what, *more], rows))
    report.charts.insert(0, Intervals("ranking", what, {r["system"]: r["score"] for r in ranked}))
    report.findings.insert(0, _finding(ranked))
    report.notes.append(
        "Each system in a cluster is significantly better than every system in the later "
        "clusters. The rank runs from the best to the worst place that the significant "
        "differences leave open."
    )


def _finding(ranked: Sequence[dict[str, Any]]) -> str:
    clusters: dict[int, list[str]] = {}
    for each in ranked:
        clusters.setdefault(each["cluster"], []).append(each["system"])
    if len(clusters) == 1:
        return (
            f"From best to worst: {', '.join(clusters[1])}. They form one cluster: at no point in "
            "this order are all those before it significantly better than all those after it."
        )
    order = "; then ".join(", ".join(names) for names in clusters.values())
    return (
        f"From best to worst, in {phrases.count(len(clusters), 'cluster')}: {order}. "
        "The gaps between the clusters are statistically significant."
    )
