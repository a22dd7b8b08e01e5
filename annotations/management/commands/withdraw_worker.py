from argparse import ArgumentParser
from typing import Any

from annotations.actions.work import consent
from annotations.forms.workers import Withdrawal
from annotations.management.base import ACTOR, FormCommand
from annotations.models import Worker


class Command(FormCommand):
    form = Withdrawal

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("worker", help="a label such as w12, or an invited name")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        worker = Worker.objects.named(options["worker"])
        self.say(consent.withdraw(worker, actor=ACTOR, **self.values(options)))
