from argparse import ArgumentParser
from typing import Any

from annotations.actions import payouts
from annotations.lib.errors import Refused
from annotations.management.base import ACTOR, CrowdCommand
from annotations.models import Worker


class Command(CrowdCommand):
    help = "Agree to pay workers who came by an open link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("workers", nargs="*", metavar="WORKER", help="labels, such as w12")
        parser.add_argument("--all", action="store_true", help="everyone who has given a payee")

    def handle(self, **options: Any) -> None:
        if options["all"] == bool(options["workers"]):
            raise Refused("Name the workers, as export_payouts lists them, or give --all.")
        chosen = [Worker.objects.named(name) for name in options["workers"]]
        everyone = Worker.objects.filter(confirmed_at=None).exclude(payee="")
        self.say(f"Confirmed {payouts.confirm(chosen or everyone, actor=ACTOR)} workers.")
