from argparse import ArgumentParser
from typing import Any

from annotations.actions import selection
from annotations.management.base import ACTOR, CrowdCommand, add_collection, count, positive
from annotations.models import Collection


class Command(CrowdCommand):
    help = "Select the pivots whose descriptions agree most, and hold out others for test sets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--top", type=positive, required=True, metavar="N", help="pivots to collect on"
        )
        parser.add_argument(
            "--hold-out", type=count, default=0, metavar="N", help="the next best, for dev and test"
        )
        parser.add_argument(
            "--dev",
            type=count,
            metavar="N",
            help="held-out pivots of each condition that go to dev (default: two fifths)",
        )
        parser.add_argument("--seed", type=count, help="deals the held-out pivots to dev and test")
        add_collection(parser)

    def handle(self, **options: Any) -> None:
        collection = Collection.objects.named(options["collection"])
        choices = {name: options[name] for name in ("top", "hold_out", "dev", "seed")}
        self.say("\n".join(selection.select(collection, actor=ACTOR, **choices)))
