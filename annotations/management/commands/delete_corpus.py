from argparse import ArgumentParser
from typing import Any

from annotations.actions.corpora import freezing
from annotations.corpora import frozen
from annotations.forms.corpora import Deletion
from annotations.management.base import ACTOR, FormCommand


class Command(FormCommand):
    form = Deletion

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="of the frozen corpus or baseline")

    def handle(self, name: str, **options: Any) -> None:
        self.say(freezing.delete(frozen.named(name), actor=ACTOR))
