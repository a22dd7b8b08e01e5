from argparse import ArgumentParser
from typing import Any

from annotations.lib.writing import write
from annotations.management.base import CrowdCommand, add_collection, count
from annotations.models import Collection
from annotations.reports import corpora, exports


class Command(CrowdCommand):
    help = "Write the sentence pairs of two languages."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--pair", required=True, help="such as hi-en")
        parser.add_argument("--pivot", choices=corpora.CONDITIONS, default="both")
        parser.add_argument("--split", choices=corpora.SPLITS, default="train")
        parser.add_argument("--format", choices=exports.FORMATS)
        parser.add_argument("--output", metavar="FILE")
        parser.add_argument("--seed", type=count)
        parser.add_argument("--include-held", action="store_true")
        add_collection(parser)

    def handle(self, **options: Any) -> None:
        collection = Collection.objects.named(options["collection"])
        recipe = corpora.Recipe(
            corpora.language_pair(options["pair"]),
            options["pivot"],
            options["split"],
            collection.seed if options["seed"] is None else options["seed"],
            options["include_held"],
        )
        pairs = corpora.Pairs(collection, recipe)
        jsonl = (options["output"] or "").lower().endswith(".jsonl")
        chunks = exports.FORMATS[options["format"] or ("jsonl" if jsonl else "csv")]
        write(chunks(recipe.languages, pairs), options["output"], self.stdout)
        self.say(pairs.summary())
