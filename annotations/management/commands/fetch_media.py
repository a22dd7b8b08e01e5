from argparse import ArgumentParser
from typing import Any

from annotations.actions import media, seats, selection
from annotations.lib.progress import track
from annotations.management.base import ACTOR, CrowdCommand, add_collection, positive
from annotations.models import Collection


class Command(CrowdCommand):
    help = "Download and shrink the selected and held-out pivots now, ahead of publishing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--limit", type=positive, metavar="N", help="only the best N")
        parser.add_argument(
            "--retry", action="store_true", help="give pivots that failed before another try"
        )
        parser.add_argument(
            "--give-up",
            action="store_true",
            help="replace all that cannot be reached, however many",
        )
        add_collection(parser)

    def handle(self, limit: int | None, give_up: bool, **options: Any) -> None:
        collection = Collection.objects.named(options["collection"])
        if options["retry"]:
            failed = collection.pivots.exclude(problem="").filter(excluded=False).ranked()
            for pivot in track(failed, "Restoring pivots", len(failed)):
                selection.restore(pivot, ACTOR)
        scenes = seats.in_use(collection)
        report = media.prepare(collection, scenes, limit=limit, actor=ACTOR, give_up=give_up)
        ready = scenes.exclude(preview="").count()
        self.say("\n".join([*report.notes, f"Ready to show: {ready:,}, {report.prepared:,} new."]))
        seats.require_some(scenes)
