from argparse import ArgumentParser
from typing import Any

from annotations.actions.work import roster, workers
from annotations.forms.workers import InvitationTerms, Roster
from annotations.lib.errors import Refused
from annotations.lib.writing import csv_chunks, write
from annotations.management import flags
from annotations.management.base import ACTOR, FormCommand
from annotations.models import Campaign
from annotations.recruiters import invitations, link


class Command(FormCommand):
    help = InvitationTerms.__doc__ or ""
    form = Roster
    shapes = {"roster": {"required": False}}

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="*", metavar="NAME")
        super().add_arguments(parser)
        parser.add_argument("--campaign", help="open this campaign directly, in place of --lang")
        parser.add_argument(
            "--output", metavar="FILE", help="CSV, or with .html the sheet to print"
        )
        parser.add_argument(
            "--cards", metavar="FILE", help="also write names and QR codes to print"
        )

    def handle(self, **options: Any) -> None:
        if bool(options["names"]) == bool(options["roster"]):
            raise Refused("Give the workers' names, or --roster FILE, but not both.")
        if options["cards"] and not _is_page(options["cards"]):
            raise Refused("End the name of --cards in .html. A browser prints it, or makes a PDF.")
        campaign = Campaign.objects.named(options["campaign"]) if options["campaign"] else None
        if options["roster"]:
            result = roster.invite(campaign=campaign, actor=ACTOR, **self.values(options))
            self.tell(result)
            invited = result["results"]
        else:
            terms = flags.values(InvitationTerms, options)
            invited = workers.invite(options["names"], campaign=campaign, actor=ACTOR, **terms)
        for name in filter(_is_page, (options["output"], options["cards"])):
            write(invitations.sheet(invited, campaign), name, self.stdout)
            self.say(f"Wrote {name}. Open it in a browser, and print it.")
        if not _is_page(options["output"]):
            rows = [(w.label, w.name, link.personal_url(w, campaign)) for w in invited]
            write(csv_chunks(["worker", "name", "url"], rows), options["output"], self.stdout)
        if advice := link.sharing_advice():
            self.say(advice)


def _is_page(name: str | None) -> bool:
    return (name or "").lower().endswith(".html")
