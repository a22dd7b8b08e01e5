from argparse import ArgumentParser
from typing import Any

from annotations.actions.content import undoing
from annotations.forms.imports import Undoing
from annotations.management.base import ACTOR, FormCommand
from annotations.models import Import


class Command(FormCommand):
    form = Undoing

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", nargs="?", type=int, help="leave it out to list the imports")

    def handle(self, **options: Any) -> None:
        if options["number"] is not None:
            self.tell(undoing.undo(actor=ACTOR, **self.values(options)))
            return
        imports = Import.objects.order_by("pk")
        for each in imports:
            self.stdout.write(
                f"{each.pk}  {each.created_at:%Y-%m-%d %H:%M}  {each.file}  {each.summary}"
            )
        self.say("Next: crowd undo_import NUMBER" if imports else "There is no import to undo.")
