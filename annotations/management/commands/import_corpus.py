from argparse import ArgumentParser
from typing import Any

from django.utils.text import slugify

from annotations.actions import baselines
from annotations.management import reading
from annotations.management.base import ACTOR, CrowdCommand, add_collection
from annotations.models import Collection


class Command(CrowdCommand):
    help = "Import sentence pairs from elsewhere as a baseline, which rating rounds then include."

    def add_arguments(self, parser: ArgumentParser) -> None:
        reading.add_pairs(parser)
        parser.add_argument("--name", help="its condition in reports (default: the file's name)")
        add_collection(parser)
        reading.add_arguments(parser)

    def handle(self, **options: Any) -> None:
        summary = baselines.import_corpus(
            Collection.objects.named(options["collection"]),
            options["paths"],
            pair=options["pair"],
            name=options["name"] or slugify(options["paths"][0].stem),
            options=reading.options(options),
            actor=ACTOR,
        )
        self.say(summary)
