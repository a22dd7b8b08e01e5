from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.actions import ingest
from annotations.management import reading
from annotations.management.base import ACTOR, CrowdCommand, add_collection
from annotations.models import Collection


class Command(CrowdCommand):
    help = "Import sentences about known pivots: an earlier collection, or a model's captions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="FILE", type=Path)
        parser.add_argument("--lang", required=True, help="a BCP 47 tag or a language's name")
        parser.add_argument(
            "--system",
            metavar="NAME",
            default="",
            help="the model that wrote them; they then enter neither corpora nor overlap F1",
        )
        parser.add_argument(
            "--pivot",
            choices=["gif", "image"],
            help="image: they describe the GIFs' frames (default: the file's condition column, "
            "else the pivots as imported)",
        )
        parser.add_argument(
            "--skip-unknown", action="store_true", help="pass over pivots not in the collection"
        )
        add_collection(parser)
        reading.add_pivot_list(parser)
        reading.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        result = ingest.import_sentences(
            Collection.objects.named(options["collection"]),
            options["path"],
            language=options["lang"],
            system=options["system"],
            condition=options["pivot"],
            skip_unknown=options["skip_unknown"],
            pivots=options["pivot_list"],
            options=reading.options(options),
            actor=ACTOR,
        )
        self.say(str(result))
