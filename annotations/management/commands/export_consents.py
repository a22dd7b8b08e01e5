from argparse import ArgumentParser
from typing import Any

from annotations.forms.workers import ConsentExport
from annotations.lib.writing import write
from annotations.management.base import FormCommand
from annotations.reports.work import consents


class Command(FormCommand):
    form = ConsentExport

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--output", metavar="FILE", help="default: standard output")

    def handle(self, **options: Any) -> None:
        write(consents.csv(**self.values(options)), options["output"], self.stdout)
