import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from annotations.lib.errors import Refused
from annotations.management import recipes
from annotations.management.base import CrowdCommand, add_collection
from annotations.models import Collection
from annotations.reports import yields


class Command(CrowdCommand):
    help = "For each --keep: how many pairs stay, how many are good, and what a good one cost."

    def add_arguments(self, parser: ArgumentParser) -> None:
        recipes.add_arguments(parser)
        parser.set_defaults(pairing="words")
        add_collection(parser)
        parser.add_argument("--json", action="store_true", help="print the figures as JSON")

    def handle(self, **options: Any) -> None:
        from tabulate import tabulate

        if not options["pair"]:
            raise Refused("Name the two languages, as in --pair hi-en.")
        collection = Collection.objects.named(options["collection"])
        found = yields.of(collection, recipes.recipe(collection, options, "train"))
        if options["json"]:
            cuts = [asdict(cut) for cut in found.cuts]
            figures = {"rated": found.rated, "spent": found.spent, "cuts": cuts}
            self.stdout.write(json.dumps(figures, indent=2, default=str))
        else:
            header, *rows = found.table()
            self.stdout.write(tabulate(rows, header, disable_numparse=True, stralign="right"))
        for note in found.notes:
            self.say(note)
