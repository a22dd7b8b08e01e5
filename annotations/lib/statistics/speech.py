"""How much was spoken, and how well transcribers agree."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np

from annotations.lib.errors import Refused
from annotations.lib.signals import transcripts as agreement
from annotations.lib.statistics import phrases
from annotations.lib.statistics.report import SEED, Intervals, Report, Table, signature
from annotations.lib.statistics.resampling import mean
from annotations.lib.statistics.tally import Items


class Spoken(NamedTuple):
    condition: str
    speaker: int
    seconds: float
    transcribed: bool


class Transcript(NamedTuple):
    recording: int
    condition: str
    scene: int
    worker: int
    text: str  # empty if they could not hear it


def of_recordings(name: str, kind: str, spoken: Iterable[Spoken], *, seed: int = SEED) -> Report:
    if not (rows := list(spoken)):
        raise Refused("There are no counted recordings yet. Try again once some work is approved.")

    def totals(some: list[Spoken]) -> dict[str, Any]:
        return {
            "recordings": len(some),
            "speakers": len({each.speaker for each in some}),
            "hours": round(sum(each.seconds for each in some) / 3600, 3),
            "median_seconds": round(median(each.seconds for each in some), 1),
            "transcribed": sum(each.transcribed for each in some),
        }

    names, whole = sorted({each.condition for each in rows}), totals(rows)
    conditions = {name: totals([e for e in rows if e.condition == name]) for name in names}
    columns = ["Condition", "Recordings", "Speakers", "Hours", "Median seconds", "Transcribed"]
    cells: Any = [[name, *map(str, figures.values())] for name, figures in conditions.items()]
    speakers = phrases.count(whole["speakers"], "speaker")
    finding = (
        f"{speakers} made {phrases.count(len(rows), 'recording')}, "
        f"{whole['hours']:.2f} hours in all. Transcribed: {whole['transcribed']:,}."
    )
    figures, tables = {"conditions": conditions, **whole}, [Table("Recordings", columns, cells)]
    report = Report(name, kind, figures, signature(seed, kind=kind), [finding], tables)
    report.notes.append("Only counted recordings are included. Their time includes any pauses.")
    return report


def of_transcripts(
    name: str, kind: str, typed: Iterable[Transcript], *, seed: int = SEED
) -> Report:
    grouped: dict[int, list[Transcript]] = defaultdict(list)
    for each in typed:
        grouped[each.recording].append(each)
    if not (groups := list(grouped.values())):
        raise Refused("There are no transcripts yet. Try again once some work is in.")
    texts = [[each.text for each in group if each.text] for group in groups]
    twice = np.array([len(some) > 1 for some in texts])
    items = Items.of((group[0].condition, str(group[0].scene)) for group in groups)

    def scores(alike: Callable[[str, str], float]) -> Any:
        pairs = ([100 * alike(*pair) for pair in combinations(some, 2)] for some in texts)
        return np.array([fmean(found) if found else 0.0 for found in pairs])

    characters = scores(agreement.by_characters)
    far = twice & (characters < 100 * agreement.LEAST_AGREEMENT)
    by_characters = items.measure(characters, twice)
    by_words = items.measure(scores(agreement.by_words), twice)
    written, given = np.array([*map(len, texts)]), np.array([*map(len, groups)])
    conditions: dict[str, dict[str, Any]] = {
        condition: {
            "recordings": int(members.sum()),
            "transcripts": int(written[members].sum()),
            "unheard": int((given - written)[members].sum()),
            "n": int((members & twice).sum()),
            "characters": mean(by_characters[condition], seed, 1),
            "words": mean(by_words[condition], seed, 1),
            "far_apart": int((members & far).sum()),
        }
        for condition, members in items.conditions.items()
    }
    workers = len({each.worker for group in groups for each in group})
    columns = ["Condition", "Recordings", "Transcripts", "Cannot hear", "With two or more"]
    columns += ["Characters that agree, %", "Words that agree, %", "Far apart"]
    result = Report(
        name,
        kind,
        {"conditions": conditions, "transcripts": int(written.sum()), "transcribers": workers},
        signature(seed, kind=kind, agreement="matching-blocks"),
        [
            f"{phrases.count(workers, 'transcriber')} wrote "
            f"{phrases.count(written.sum(), 'transcript')} for "
            f"{phrases.count(len(groups), 'recording')}."
        ],
        [Table("Transcripts", columns, [[c, *each.values()] for c, each in conditions.items()])],
    )
    if not twice.any():
        result.notes.append("No recording has two transcripts, so there is no agreement to report.")
        return result
    result.findings.append(
        f"Where a recording has two, {characters[twice].mean():.1f}% of their characters agree. "
        f"Far apart: {far.sum():,} of {twice.sum():,}."
    )
    chart = {condition: each["characters"] for condition, each in conditions.items()}
    result.charts.append(Intervals("characters", "Characters that agree, %", chart))
    result.notes += [
        phrases.intervals(min(c["n"] or c["recordings"] for c in conditions.values())),
        "Agreement is the share of two transcripts that matches in order, without case or "
        "punctuation, as they were typed. Work that is held for review is included. Far apart is "
        f"under {agreement.LEAST_AGREEMENT:.0%} of the characters.",
    ]
    return result
