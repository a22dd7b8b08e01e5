from argparse import ArgumentParser
from typing import Any

from annotations.lib.writing import csv_chunks, write
from annotations.management.base import CrowdCommand
from annotations.reports import payouts


class Command(CrowdCommand):
    help = "Write what each link worker is owed, as CSV. Pay its ready rows, then run mark_paid."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--output", metavar="FILE")

    def handle(self, **options: Any) -> None:
        sheet = payouts.sheet()
        write(csv_chunks(payouts.Payout._fields, sheet), options["output"], self.stdout)
        ready = sum(row.status == "ready" for row in sheet)
        self.say(f"{len(sheet)} rows, {ready} ready to pay.")
        if any(row.status == "unconfirmed" for row in sheet):
            self.say("Check the unconfirmed workers' payees and work, then run confirm_workers.")
