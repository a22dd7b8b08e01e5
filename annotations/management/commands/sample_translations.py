from argparse import ArgumentParser
from typing import Any

from annotations.forms.tools import TranslationSample
from annotations.lib.statistics import phrases
from annotations.lib.writing import csv_chunks, write
from annotations.management.base import FormCommand, add_collection
from annotations.models import Collection
from annotations.reports.content import samples


class Command(FormCommand):
    form = TranslationSample

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--output", metavar="FILE")
        add_collection(parser)

    def handle(self, **options: Any) -> None:
        values, collection = self.values(options), Collection.objects.named(options["collection"])
        rows = samples.translations(collection, values.pop("lang"), **values)
        write(csv_chunks(samples.COLUMNS, rows), options["output"], self.stdout)
        self.say(f"{phrases.count(len(rows), 'translation')}.")
