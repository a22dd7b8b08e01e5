from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.actions import ingest
from annotations.management import reading
from annotations.management.base import ACTOR, CrowdCommand, count


class Command(CrowdCommand):
    help = "Import a catalogue of pivots and descriptions, or a folder or zip of GIFs or images."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH", type=Path)
        parser.add_argument(
            "--media",
            metavar="DIR",
            type=Path,
            help="a folder or zip with the pivots' files (default: beside the catalogue)",
        )
        parser.add_argument(
            "--lang", help="the descriptions' language (default: the collection's, at first en)"
        )
        parser.add_argument("--collection", metavar="NAME", help="made if it does not exist")
        parser.add_argument("--seed", type=count, help="of a new collection (default: 0)")
        parser.add_argument(
            "--only", metavar="LIST", type=Path, help="keep only the pivots in this split list"
        )
        parser.add_argument(
            "--pivot",
            choices=["gif", "image"],
            help="what the pivots are, where their keys do not show it (default: gif)",
        )
        reading.add_pivot_list(parser)
        reading.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        result = ingest.import_pivots(
            options["path"],
            collection=options["collection"],
            language=options["lang"],
            media=options["media"],
            kind=options["pivot"],
            pivots=options["pivot_list"],
            only=options["only"],
            seed=options["seed"],
            options=reading.options(options),
            actor=ACTOR,
        )
        self.say(str(result))
