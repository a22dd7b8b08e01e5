from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.management.base import CrowdCommand
from annotations.reports import releases


class Command(CrowdCommand):
    help = "Build a release again from its manifest, and check it against the manifest's checksums."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("manifest", type=Path, help="manifest.json, or the folder it is in")
        parser.add_argument(
            "--output", metavar="DIR", type=Path, help="where to write it (default: only check)"
        )

    def handle(self, **options: Any) -> None:
        pairs = releases.rebuild(options["manifest"], options["output"])
        self.say(f"Rebuilt {pairs:,} pairs. Every data file has the manifest's checksum.")
