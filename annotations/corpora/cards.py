"""The dataset card of a release. It holds totals, and nothing about any one worker."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean, median
from typing import Any

from django.db.models import Min
from django.template.loader import render_to_string
from django.utils import translation

from annotations.corpora import speakers
from annotations.corpora.formats import Parts
from annotations.corpora.frozen import Frozen
from annotations.corpora.pairs import Pairs
from annotations.lib import licences
from annotations.lib.judgements import RATING
from annotations.lib.languages import resolve
from annotations.lib.statistics import formats
from annotations.lib.text import tokens
from annotations.lib.writing.rows import batches
from annotations.models import Assignment, Campaign, Collection, Pivot, Sentence
from annotations.reports.content import sandbox
from annotations.reports.results import judgements, statistics
from annotations.reports.work import consents

HUB_SPLITS = {"dev": "validation"}


@dataclass
class Side:
    """Totals over the pairs, for one language."""

    tokens: int = 0
    origins: Counter[str] = field(default_factory=Counter)


def write(
    pairs: Pairs,
    parts: Parts,
    paths: Mapping[tuple[str, str], str],
    method: bool,
    license: str,
    pivot_terms: str,
    ratings: Sequence[str],
    speech: Sequence[dict[str, Any]] = (),
) -> str:
    languages = [resolve(tag) for tag in parts.languages]
    conditions = sorted({condition for _split, condition in parts.counts})
    text_only = conditions == [Pivot.Type.TEXT]
    title = "–".join(language.name for language in languages)
    title += " translations" if text_only else " descriptions of the same scenes"
    sides, assignments, scenes, scores = _survey(parts)
    total = sum(parts.counts.values())
    overlap = _overlap(scenes)
    campaigns = campaigns_of(assignments)
    trial = not all(each["campaign"].live for each in campaigns)
    ratings = ratings or _rated(pairs.collection, parts.languages, trial)
    context = {
        "metadata": _metadata(title, parts, paths, license, method),
        "title": formats.markdown_text(title),
        "change": pairs.change if isinstance(pairs, Frozen) else "",
        "total": total,
        "conditions": conditions,
        "text_only": text_only,
        "recipe": pairs.recipe,
        "scenes": len(scenes),
        "settings": [
            (name.replace("_", " "), formats.markdown_text(str(value)))
            for name, value in asdict(pairs.recipe).items()
            if name not in ("languages", "last_sentence", "splits_apart") and value is not None
        ],
        "parts": [(*part, count, paths[part]) for part, count in parts.counts.items()],
        "sides": [
            {"language": language, "tokens": f"{side.tokens / total:.1f}", **side.origins}
            for language, side in zip(languages, sides, strict=True)
        ],
        "rewritten": any(side.origins["rewritten"] for side in sides),
        "campaigns": campaigns,
        "speakers": [
            {"language": language, **speakers.statement(language.tag, assignments)}
            for language in languages
        ],
        "writers": parts.writers,
        "trial": sandbox.TRIAL if trial else "",
        "overlap": f"{fmean(overlap):.3f}" if overlap else "",
        "scored_scenes": len(overlap),
        "score": f"{fmean(scores):.3f}" if scores else "",
        "reports": [_report(name) for name in ratings],
        "license": formats.markdown_text(license),
        "pivot_terms": quoted(pivot_terms),
    }
    return render("releases/card.md", context | {"speech": speech})


def render(template: str, context: dict[str, Any]) -> str:
    with translation.override("en"):
        text = render_to_string(template, context)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def _metadata(
    title: str, parts: Parts, paths: Mapping[tuple[str, str], str], license: str, method: bool
) -> str:
    """What `datasets` and the Hub read. JSON is valid YAML, and keeps the tag "no" a string."""
    strings = [{"name": name, "dtype": "string"} for name in ("pivot", "condition", "split")]
    sides = [{"name": tag, "dtype": "string"} for tag in parts.languages]
    features = [
        {"name": "id", "dtype": "int64"},
        *strings,
        {"name": "translation", "dtype": {"translation": {"languages": parts.languages}}},
        {"name": "score", "dtype": "float64"},
        *[{"name": "method", "dtype": "string"}] * method,
        *[{"name": "writers", "struct": sides}] * parts.writers,
    ]
    configs: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for (split, condition), path in paths.items():
        for config in ("default", condition):
            configs[config][HUB_SPLITS.get(split, split)].append(path)
    facts: dict[str, Any] = {
        "pretty_name": title,
        "language": list(dict.fromkeys(tag.partition("-")[0] for tag in parts.languages)),
        "language_bcp47": parts.languages,
        "license": licences.hub_id(license),
        "task_categories": ["translation"],
        "configs": [
            {"config_name": name, "data_files": [{"split": s, "path": p} for s, p in files.items()]}
            for name, files in configs.items()
        ],
        "dataset_info": [{"config_name": name, "features": features} for name in configs],
    }
    return "\n".join(f"{key}: {json.dumps(value)}" for key, value in facts.items())


def _survey(parts: Parts) -> tuple[list[Side], set[int], set[int], list[float]]:
    sides = [Side(), Side()]
    assignments: set[int] = set()
    scenes: set[int] = set()
    scores: list[float] = []
    for rows in batches(parts, 2_000):
        sentences = Sentence.objects.filter(
            pk__in={pk for row in rows for pk in (row.first_id, row.second_id)}
        )
        origins = {}
        work = ("answer__assignment", "recording__assignment")
        for pk, source, certainty, assignment, spoken in sentences.values_list(
            "pk", "source", "certainty", *work
        ):
            origin = "translated" if source else "written" if assignment else "imported"
            origins[pk] = "rewritten" if certainty else origin
            assignments.update(filter(None, [assignment, spoken]))
        for row in rows:
            both = zip(sides, (row.first, row.second), (row.first_id, row.second_id), strict=True)
            for side, text, pk in both:
                side.tokens += len(tokens(text))
                side.origins[origins[pk]] += 1
        scenes.update(row.scene_id for row in rows if row.scene_id)
        scores += [row.score for row in rows if row.score is not None]
    return sides, assignments, scenes, scores


def _overlap(scenes: set[int]) -> list[float]:
    scored = Pivot.objects.values_list("overlap_f1", flat=True)
    return [
        f1
        for batch in batches(scenes, 2_000)
        for f1 in scored.filter(pk__in=batch)
        if f1 is not None
    ]


def campaigns_of(assignments: Iterable[int]) -> list[dict[str, Any]]:
    workers: dict[int, set[int]] = defaultdict(set)
    seconds: dict[int, list[float | None]] = defaultdict(list)
    for batch in batches(assignments, 2_000):
        done = Assignment.objects.filter(pk__in=batch)
        for campaign, worker, time in done.values_list("campaign", "worker", "time_worked"):
            workers[campaign].add(worker)
            seconds[campaign].append(None if time is None else time.total_seconds())
    return [
        {
            "campaign": campaign,
            "name": formats.markdown_text(campaign.name),
            "workers": len(workers[campaign.pk]),
            "tasks": len(seconds[campaign.pk]),
            "reward": f"{campaign.reward:.2f} {campaign.currency}",
            "hourly": f"{campaign.hourly_pay:.2f} {campaign.currency}",
            "minutes": _minutes(seconds[campaign.pk]),
            "consents": [*map(quoted, _consents(campaign))],
        }
        for campaign in Campaign.objects.filter(pk__in=workers).order_by("pk")
    ]


def _consents(campaign: Campaign) -> list[str]:
    """Each text that was agreed to, or else today's."""
    agreed = campaign.consents.exclude(text="").values_list("text").annotate(first=Min("pk"))
    return [text for text, _ in agreed.order_by("first")] or [consents.text(campaign)]


def _rated(collection: Collection, languages: tuple[str, str], trial: bool) -> list[str]:
    campaigns = collection.campaigns.filter(
        kind__in=judgements.kinds_using(RATING), assignments__state=Assignment.State.COUNTED
    )
    counted = campaigns if trial else campaigns.filter(live=True)
    found = counted.values_list("name", "options__pair")
    return sorted({name for name, pair in found if set(pair) == set(languages)})


def _report(name: str) -> str:
    return re.sub(r"(?m)^#", "###", formats.markdown(statistics.build(name)))


def _minutes(seconds: list[float | None]) -> str:
    known = [each for each in seconds if each is not None]
    return f"{median(known) / 60:.1f}" if known else "unknown"


def quoted(text: str) -> str:
    lines = filter(None, map(formats.markdown_text, text.splitlines()))
    return "\n>\n".join(f"> {line}" for line in lines)
