from argparse import ArgumentParser
from typing import Any

from annotations.lib.writing import csv_chunks, write
from annotations.management.base import CrowdCommand, add_collection, count, positive
from annotations.models import Collection
from annotations.reports import samples


class Command(CrowdCommand):
    help = "Write a seeded sample of translations with their sources as CSV, to check by hand."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--lang", required=True, help="the language translated into")
        parser.add_argument("--size", metavar="N", type=positive, default=50, help="default: 50")
        parser.add_argument("--seed", metavar="N", type=count, help="default: the collection's")
        parser.add_argument("--output", metavar="FILE")
        add_collection(parser)

    def handle(self, **options: Any) -> None:
        collection = Collection.objects.named(options["collection"])
        rows = samples.translations(collection, options["lang"], options["size"], options["seed"])
        write(csv_chunks(samples.COLUMNS, rows), options["output"], self.stdout)
        self.say(f"{len(rows):,} translations.")
