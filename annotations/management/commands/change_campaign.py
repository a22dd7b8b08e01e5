from argparse import ArgumentParser
from typing import Any

from annotations.actions import sync
from annotations.actions.campaigns import publishing
from annotations.actions.quality import spot_checks
from annotations.forms.campaigns import Change
from annotations.management import flags
from annotations.management.base import ACTOR, FormCommand
from annotations.models import Campaign


class Command(FormCommand):
    help = "Pause or resume a campaign, or change its budget or what a person reads."
    form = Change

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign")
        flags.add(parser, {name: Change.base_fields[name] for name in ("budget", "review")})
        state = parser.add_mutually_exclusive_group()
        for flag, value in (("--pause", Campaign.State.PAUSED), ("--resume", Campaign.State.OPEN)):
            state.add_argument(flag, dest="state", action="store_const", const=value)

    def handle(self, **options: Any) -> None:
        campaign = Campaign.objects.named(options["campaign"])
        publishing.change(campaign, actor=ACTOR, **self.values(options))
        self.say(f"{campaign} is {campaign.state}; budget {campaign.budget} {campaign.currency}.")
        if options["review"]:
            read = spot_checks.described(campaign) or "only flagged work"
            self.say(f"From now on a person reads {read}.")
        sync.deliver(campaign)
