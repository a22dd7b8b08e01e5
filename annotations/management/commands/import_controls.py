from argparse import ArgumentParser
from typing import Any

from annotations.actions import controls
from annotations.management import reading
from annotations.management.base import ACTOR, CrowdCommand, positive


class Command(CrowdCommand):
    help = "Import perfect translations, which rating rounds hide among their pairs as checks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        reading.add_pairs(parser)
        parser.add_argument(
            "--at-least",
            metavar="N",
            type=positive,
            help="the lowest rating that passes (default: the file's at_least column, else 5 for "
            "hi-en and 4 for other pairs)",
        )
        reading.add_arguments(parser)

    def handle(self, **options: Any) -> None:
        summary = controls.import_controls(
            options["paths"],
            pair=options["pair"],
            at_least=options["at_least"],
            options=reading.options(options),
            actor=ACTOR,
        )
        self.say(summary)
