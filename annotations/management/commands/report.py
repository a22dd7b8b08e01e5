from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.lib.errors import Refused
from annotations.lib.statistics import formats
from annotations.lib.statistics.report import SEED
from annotations.lib.writing import write
from annotations.management.base import CrowdCommand, count, positive
from annotations.reports import results

BY_SUFFIX = {f".{suffix}": name for name, (suffix, _) in formats.FORMATS.items()} | {"": "table"}


class Command(CrowdCommand):
    help = "Statistics for a campaign or an imported set of ratings, with intervals and tests."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="a campaign or an imported set of ratings")
        shape = parser.add_mutually_exclusive_group()
        shape.add_argument(
            "--format", choices=list(formats.FORMATS), help="default: from --output, else table"
        )
        shape.add_argument(
            "--json", action="store_const", const="json", dest="format", help="--format json"
        )
        parser.add_argument("--output", metavar="FILE", help="default: standard output")
        parser.add_argument("--chart", metavar="NAME", help="draw only this one of the charts")
        parser.add_argument(
            "--against",
            action="append",
            metavar="NAME",
            help="other ratings or grades to compare and correlate with; repeatable",
        )
        parser.add_argument(
            "--min-ratings",
            type=positive,
            metavar="N",
            help="leave out items with fewer (default: a majority of the usual number, 2 of 3)",
        )
        parser.add_argument("--seed", type=count, default=SEED, help="for resampling (default: 0)")

    def handle(self, *args: Any, **options: Any) -> None:
        output = options["output"]
        format = options["format"] or BY_SUFFIX.get(Path(output or "").suffix.lower())
        if not format:
            raise Refused(f"The name {output} tells no format. Give one with --format.")
        if format in ("png", "pdf") and output in (None, "-"):
            raise Refused(f"A {format} chart is not text. Name a file for it with --output.")
        if options["chart"] and format in formats.TEXTS:
            raise Refused("--chart is for pictures. Add --output with an .svg, .png or .pdf name.")
        report = results.build(
            options["name"],
            against=options["against"] or (),
            seed=options["seed"],
            min_ratings=options["min_ratings"],
        )
        write([formats.render(report, format, options["chart"])], output, self.stdout)
