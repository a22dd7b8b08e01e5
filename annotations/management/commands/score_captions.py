from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from typing import Any

from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.reading import Options, keys, read_captions
from annotations.lib.reading.source import read_lines
from annotations.lib.text import clean
from annotations.management import reading, reporting
from annotations.management.base import CrowdCommand, add_collection
from annotations.models import Collection
from annotations.reports import captioning
from annotations.training import captions, extra


class Command(CrowdCommand):
    help = "CIDEr, METEOR, BLEU and chrF of one or more systems' captions."
    stealth_options = ("show",)

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", metavar="FILE", nargs="+", type=Path, help="pivot, caption rows of a system")
        add("--lang", required=True, help="of the captions and references")
        given = parser.add_mutually_exclusive_group()
        given.add_argument(
            "--references",
            metavar="FILE",
            type=Path,
            help="pivot, sentence rows (default: what people wrote in the collection)",
        )
        given.add_argument(
            "--reference-lines",
            metavar="FILE",
            type=Path,
            action="append",
            help="line-aligned with the --source of generate_captions; repeatable",
        )
        reading.add_pivot_list(parser)
        add_collection(parser)
        reporting.add_arguments(parser)
        reading.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        extra.require("nltk")
        from annotations.training import caption_report

        show = reporting.printer(options, self.stdout)
        tag, files = resolve(options["lang"]).tag, options["files"]
        stems = [file.stem for file in files]
        names = stems if len(set(stems)) == len(stems) else map(str, files)
        # Only the systems' files have a caption column; the other flags describe the references.
        chosen = options["column"] or []
        options["column"] = [each for each in chosen if each[0] != "caption"]
        how = Options(columns={name: [where] for name, where in chosen if name == "caption"})
        systems = {name: captions.read(f, tag, how) for name, f in zip(names, files, strict=True)}
        pivots = {pivot for rows in systems.values() for pivot in rows}
        known = self.references(tag, pivots, options)
        matched = keys.match(pivots, known, any_folder=False)
        show(caption_report.report(systems, {p: known[key] for p, key in matched.items()}, tag))

    def references(
        self, tag: str, pivots: set[str], options: dict[str, Any]
    ) -> dict[str, list[str]]:
        if not (options["references"] or options["reference_lines"]):
            return captioning.references(Collection.objects.named(options["collection"]), tag)
        known = defaultdict(list)
        for file in options["reference_lines"] or [options["references"]]:
            if options["references"] or options["pivot_list"]:
                how = reading.options(options)
                table = read_captions(file, how, language=tag, pivots=options["pivot_list"])
                rows = [(row.pivot, row.text) for row in table]
            else:
                lines = read_lines(file, options["encoding"])[0]
                rows = [(str(number), line) for number, line in enumerate(lines, 1)]
                if pivots != {number for number, _ in rows}:
                    raise Refused(
                        f"The captions are not numbered 1 to {len(lines):,}, as the lines of "
                        f"{file.name} are. Align them, or name each line's pivot with --pivot-list."
                    )
            for pivot, text in rows:
                if cleaned := clean(text, tag):
                    known[pivot].append(cleaned)
        return dict(known)
