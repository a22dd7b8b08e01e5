from argparse import ArgumentParser
from typing import Any

from annotations.forms.workers import ProfileExport
from annotations.lib.writing import write
from annotations.management.base import FormCommand
from annotations.reports.work import profiles


class Command(FormCommand):
    form = ProfileExport

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--output", metavar="FILE", help="default: standard output")

    def handle(self, **options: Any) -> None:
        write(profiles.csv(**self.values(options)), options["output"], self.stdout)
