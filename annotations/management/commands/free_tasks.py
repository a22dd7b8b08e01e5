from argparse import ArgumentParser
from typing import Any

from annotations.actions.work import workers
from annotations.forms.workers import Freeing
from annotations.management.base import ACTOR, FormCommand
from annotations.models import Worker


class Command(FormCommand):
    form = Freeing

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("worker", help="a label such as w12, or an invited name")

    def handle(self, **options: Any) -> None:
        self.say(workers.free_tasks(Worker.objects.named(options["worker"]), actor=ACTOR))
