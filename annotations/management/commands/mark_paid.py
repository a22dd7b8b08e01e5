from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.actions import payouts
from annotations.management import reading
from annotations.management.base import ACTOR, CrowdCommand


class Command(CrowdCommand):
    help = "Record that you have paid the ready rows of a sheet from export_payouts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sheet_file", metavar="FILE", type=Path)
        reading.add_arguments(parser)

    def handle(self, **options: Any) -> None:
        rows, waiting = payouts.read_sheet(options["sheet_file"], reading.options(options))
        marked = payouts.mark_paid(rows, actor=ACTOR)
        self.say(
            f"Marked {marked} rows paid; {len(rows) - marked} were marked before; "
            f"skipped {waiting} that were not ready."
        )
