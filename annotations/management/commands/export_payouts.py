from argparse import ArgumentParser
from typing import Any

from annotations.actions.money import payout_sheets
from annotations.lib import payout_files
from annotations.lib.errors import Refused
from annotations.lib.statistics import phrases
from annotations.lib.writing import write
from annotations.lib.writing.output import STANDARD_OUTPUT
from annotations.management.base import ACTOR, CrowdCommand, positive
from annotations.reports.money import payouts


class Command(CrowdCommand):
    help = "Put what link workers are owed on a new sheet. Pay its ready rows, then run mark_paid."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--output", metavar="FILE", help="a workbook if it ends in .xlsx")
        how = parser.add_mutually_exclusive_group()
        how.add_argument("--list", action="store_true", help="only look: make no sheet")
        how.add_argument("--again", type=positive, metavar="N", help="write sheet N again")
        how.add_argument(
            "--cancel",
            type=positive,
            nargs="+",
            default=[],
            metavar="N",
            help="sheet N was not paid: make its work ready on this one",
        )

    def handle(self, **options: Any) -> None:
        output = options["output"]
        for unpaid in [payouts.numbered(number) for number in options["cancel"]]:
            self.say(payout_sheets.cancel(unpaid, actor=ACTOR))
        new = None
        if options["list"]:
            rows, title = payouts.owed(), "No sheet was made"
        elif options["again"]:
            sheet = payouts.numbered(options["again"])
            rows, title = payouts.rows_of(sheet), f"{sheet} again"
        elif new := payout_sheets.make(actor=ACTOR):
            rows, title = payouts.rows_of(new), str(new)
        else:
            rows, title = [], "Nobody is owed anything"
        format = (
            "xlsx" if output not in STANDARD_OUTPUT and output[-5:].lower() == ".xlsx" else "csv"
        )
        try:
            write(payout_files.chunks(rows, format), output, self.stdout)
        except Refused:
            if new:  # nobody can pay from it
                payout_sheets.cancel(new, actor=ACTOR)
            raise
        statuses = [row.status for row in rows]
        ready = statuses.count(payouts.READY)
        self.say(f"{title}: {phrases.count(len(rows), 'row')}, {ready} ready to pay.")
        for number in payout_sheets.flagged(rows):
            self.say(
                f"Sheet {number} is not marked, so its work is not ready here. If you paid it, run "
                f"mark_paid --number {number}. If not, run export_payouts --cancel {number}."
            )
        if "unconfirmed" in statuses:
            self.say("Check the unconfirmed workers' payees and work, then run confirm_workers.")
        if "no payee" in statuses:
            self.say("Some workers have no payee. Wait for them to give one, or run set_payee.")
