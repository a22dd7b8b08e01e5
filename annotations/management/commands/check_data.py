from argparse import ArgumentParser
from typing import Any

from annotations.lib.errors import Refused
from annotations.management.base import CrowdCommand
from annotations.models import Answer
from annotations.reports import integrity


class Command(CrowdCommand):
    help = "Check that every place, cent and answer adds up, and that the media is there."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--read-media", action="store_true", help="also compare each file with its checksum"
        )

    def handle(self, **options: Any) -> None:
        if faults := integrity.faults(read_media=options["read_media"]):
            self.stdout.write("\n".join(faults))
            raise Refused(
                "The data does not add up. Pause the campaigns concerned, make a backup, and "
                "compare it with an earlier one."
            )
        self.stdout.write(f"Places, money, media and {Answer.objects.count():,} answers add up.")
