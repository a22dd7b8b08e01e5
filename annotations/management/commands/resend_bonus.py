from argparse import ArgumentParser
from typing import Any

from annotations.actions import sync
from annotations.actions.market import transfers
from annotations.management.base import ACTOR, CrowdCommand, positive


class Command(CrowdCommand):
    help = "Send a bonus of unknown fate again. First see on Prolific's site that it is unpaid."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("payment", type=positive, help="its number, from `status`")

    def handle(self, **options: Any) -> None:
        payment = transfers.resend(options["payment"], actor=ACTOR)
        sync.deliver(payment.assignment.campaign)
        self.say(f"Sent the {payment} again.")
