"""A study's one report: its cost, its pairs, and the statistics of its stages. It only reads."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from annotations.actions.studies import survey
from annotations.corpora.frozen import Frozen
from annotations.corpora.pairs import Pairs, Row
from annotations.corpora.recipes import make_recipe
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.statistics.report import Cell, Report, Table
from annotations.models import Study
from annotations.reports import draws
from annotations.reports.results import statistics
from annotations.reports.studies import plans

SAMPLES = 3  # of each language, condition and method
SPLITS = ("train", "dev", "test")


def build(study: Study) -> Report:
    found, plan = survey.of(study), plans.PLANS[study.plan]
    figures = {
        "plan": study.plan,
        "finished": found.finished,
        "currency": study.currency,
        **{name: str(getattr(found, name)) for name in ("spent", "estimate")},
        "budget": str(study.budget),
        "stages": {},
    }
    report = Report(study.name, "study", figures, f"plan:{study.plan}|seed:{study.collection.seed}")
    if unfinished := [status.title for status in found.stages if not status.finished]:
        report.findings.append(
            f"This is not the final report. Unfinished: {'; '.join(unfinished)}."
        )
    report.findings.append(f"It has cost {found.spent} of its {study.budget} {study.currency}.")
    if plan.pairing is not None:
        _add_pairs(report, study, plan.pairing)
    for status in found.stages:
        if plans.step_of(status.stage).reported:
            _add_stage(report, status)
    rows: list[list[Cell]] = [[s.title, s.state, s.done, str(s.spent)] for s in found.stages]
    report.tables.append(Table("Stages", ["Stage", "State", "Tasks", study.currency], rows))
    return report


def _add_stage(report: Report, status: survey.Status) -> None:
    # A campaign's report counts its stage and its cover, so the latest one stands for them all.
    if not (campaigns := status.campaigns or status.lenders):
        return
    latest, title = max(campaigns, key=lambda c: (c.live, c.pk)), status.title
    try:
        part = statistics.build(latest.name)
    except Refused as refusal:
        report.findings.append(f"{title}: {refusal}")
        return
    report.figures["stages"][status.stage.name] = part.figures | {"signature": part.signature}
    report.findings.append(f"{title}: {' '.join(part.findings)}")
    report.tables += [replace(table, title=f"{title}: {table.title}") for table in part.tables]
    language = resolve(status.stage.language).name
    report.charts += [
        replace(chart, name=f"{status.stage}-{chart.name}", title=f"{language}: {chart.title}")
        for chart in part.charts
    ]
    report.notes += [f"{title}: {' '.join(part.notes)}", f"Its signature: {part.signature}"]


def _add_pairs(report: Report, study: Study, pairing: dict[str, str]) -> None:
    collection, counts, samples = study.collection, list[list[Any]](), list[list[Any]]()
    for language in study.languages:
        released = study.stages.filter(language=language).exclude(corpus=None).first()
        recipe = make_recipe(
            collection, f"{language}:{collection.language}", split="all", **pairing
        )
        pairs = (
            Frozen(released.corpus) if released and released.corpus else Pairs(collection, recipe)
        )
        groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in pairs:
            groups[row.condition, row.method].append(row)
        for (condition, method), rows in sorted(groups.items()):
            name, splits = f"{language}-{collection.language}", Counter(row.split for row in rows)
            counts.append([name, condition, method, *(splits[split] for split in SPLITS)])
            rows.sort(key=lambda row: draws.lot(collection.seed, row.pivot, row.first))
            samples += [[name, condition, method, r.first, r.second] for r in rows[:SAMPLES]]
    about = ["languages", "condition", "method"]
    for key, title, columns, found in (
        ("pairs", "Pairs", [*about, *SPLITS], counts),
        ("samples", "Sample pairs", [*about, "first", "second"], samples),
    ):
        report.figures[key] = [dict(zip(columns, row, strict=True)) for row in found]
        if found:
            headings = [name.capitalize() for name in columns]
            report.tables.append(Table(title, headings, found, prose=found is samples))
    report.notes.append("Sample pairs are drawn by the collection's seed, not chosen for quality.")
