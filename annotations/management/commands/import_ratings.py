from argparse import ArgumentParser
from pathlib import Path
from shlex import quote
from typing import Any

from annotations.actions.ratings import import_ratings
from annotations.lib.judgements import VALUES
from annotations.management import reading
from annotations.management.base import ACTOR, CrowdCommand


class Command(CrowdCommand):
    help = "Import ratings gathered elsewhere, to report on them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="rows of item, worker, and score, preference or grade"
        )
        parser.add_argument("--task", required=True, choices=list(VALUES), help="what raters did")
        parser.add_argument("--name", required=True, help="what `report` will know them by")
        parser.add_argument(
            "--systems", nargs=2, default=(), metavar=("A", "B"), help="the two that were compared"
        )
        parser.add_argument("--replace", action="store_true", help="replace a set of that name")
        reading.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        ratings, layout = import_ratings(
            options["file"],
            kind=options["task"],
            name=options["name"],
            actor=ACTOR,
            systems=options["systems"],
            replace=options["replace"],
            options=reading.options(options),
        )
        self.say(str(layout))
        self.say(f"Imported as {ratings.name}. Next: crowd report {quote(ratings.name)}")
