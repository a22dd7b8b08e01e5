import json
from argparse import ArgumentParser
from collections import Counter
from dataclasses import asdict
from typing import Any

from annotations.kinds.sentences import problem_message
from annotations.lib.progress import track
from annotations.lib.reading import read_captions
from annotations.lib.rules import check
from annotations.lib.text import clean
from annotations.management import reading
from annotations.management.base import CrowdCommand
from annotations.reports import presets


class Command(CrowdCommand):
    help = "Try a language's sentence rules on a file of pivot, sentence rows. Stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--lang", required=True, help="a language's tag or name")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        reading.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        preset = presets.preset(options["lang"])
        tag = preset.language.tag
        table = read_captions(options["file"], reading.options(options), language=tag)
        self.say(str(table.layout))

        rows = [(caption, clean(caption.text, tag)) for caption in table]
        distinct = dict.fromkeys(text for _, text in rows)
        problems = {s: check(s, preset.rules) for s in track(distinct, "Checking", len(distinct))}
        refused = [(caption, text) for caption, text in rows if problems[text]]
        reasons = Counter(problem.code for _, text in refused for problem in problems[text])

        if options["json"]:
            result = {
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
            self.stdout.write(json.dumps(result, ensure_ascii=False, indent=2))
        else:
            for caption, text in refused:
                messages = " ".join(map(problem_message, problems[text]))
                self.stdout.write(f"line {caption.line}\t{text}\t{messages}")
        why = ", ".join(f"{code} {count:,}" for code, count in reasons.most_common())
        self.say(
            f"The {preset.language.name} rules refuse {len(refused):,} of {len(rows):,} sentences "
            f"({len(refused) / len(rows):.1%})" + (f": {why}." if why else ".")
        )
