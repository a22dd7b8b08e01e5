from argparse import ArgumentParser
from typing import Any

from annotations.actions.campaigns import replacements, skipped
from annotations.actions.content import exclusion
from annotations.forms.review import Reason
from annotations.lib.errors import Refused
from annotations.management.base import ACTOR, FormCommand, add_collection
from annotations.models import Collection


class Command(FormCommand):
    help = "Leave out an unsuitable pivot; the next best takes its place."
    form = Reason

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("key", metavar="PIVOT", help="its key, as export_pivots gives it")
        super().add_arguments(parser)
        other = parser.add_mutually_exclusive_group().add_argument
        other("--undo", action="store_true", help="make it usable again")
        other("--keep", action="store_true", help="ask others about one that workers skipped")
        add_collection(parser)

    def handle(self, key: str, **options: Any) -> None:
        collection = Collection.objects.named(options["collection"])
        pivot = collection.pivots.filter(frame="", key=key).first()
        if pivot is None:
            raise Refused(f"{collection} has no pivot {key}. export_pivots lists the keys.")
        if options["keep"]:
            self.say(skipped.keep(pivot, ACTOR))
            return
        if options["undo"]:
            done = exclusion.restore(pivot, ACTOR)
        else:
            done = exclusion.exclude(pivot, self.values(options)["reason"], ACTOR)
        self.say(" ".join(done.lines))
        for line in replacements.ask(done.items, actor=ACTOR):
            self.say(line)
