from argparse import ArgumentParser
from typing import Any

from annotations.actions import sync
from annotations.actions.market import verdicts
from annotations.management.base import ACTOR, CrowdCommand


class Command(CrowdCommand):
    help = "Pay or reject a marketplace's submission that has no answers here."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("submission", help="the marketplace's id, from `status`")
        verdict = parser.add_mutually_exclusive_group(required=True)
        verdict.add_argument("--pay", action="store_true")
        verdict.add_argument("--reject", metavar="REASON", help="the worker reads it")

    def handle(self, **options: Any) -> None:
        which = options["submission"]
        sync.deliver(verdicts.settle(which, reject_because=options["reject"], actor=ACTOR))
        self.say(f"{'Paid' if options['pay'] else 'Rejected'} {which}.")
