"""What a language's rules would refuse in a file of sentences."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from annotations.lib.progress import track
from annotations.lib.reading import Options, read_captions
from annotations.lib.rules import Problem, check
from annotations.lib.text import clean
from annotations.reports.quality import presets


class Checked(NamedTuple):
    lines: list[str]
    figures: dict[str, Any]  # with each refused row under "refusals"
    problems: dict[str, list[Problem]]  # of each sentence


def of_file(file: Path, lang: str, reading: dict[str, Any]) -> Checked:
    preset = presets.preset(lang)
    tag = preset.language.tag
    table = read_captions(file, Options(**reading), language=tag, keyed=False, split=True)
    rows = [(caption, clean(caption.text, tag)) for caption in table]
    distinct = dict.fromkeys(text for _, text in rows)
    problems = {s: check(s, preset.rules) for s in track(distinct, "Checking", len(distinct))}
    refused = [(caption, text) for caption, text in rows if problems[text]]
    reasons = Counter(problem.code for _, text in refused for problem in problems[text])
    figures = {
        "total": len(rows),
        "refused": len(refused),
        "reasons": dict(reasons.most_common()),
        "distinct": {"total": len(distinct), "refused": sum(map(bool, problems.values()))},
        "rules": asdict(preset.rules),
        "refusals": [
            {
                "line": caption.line,
                "pivot": caption.pivot,
                "sentence": text,
                "reasons": [problem.code for problem in problems[text]],
            }
            for caption, text in refused
        ],
    }
    why = ", ".join(f"{code} {count:,}" for code, count in reasons.most_common())
    verdict = (
        f"The {preset.language.name} rules refuse {len(refused):,} of {len(rows):,} sentences "
        f"({len(refused) / len(rows):.1%})" + (f": {why}." if why else ".")
    )
    return Checked([str(table.layout), verdict], figures, problems)
