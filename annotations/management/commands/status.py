import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from annotations.actions.quality import spot_checks
from annotations.management.base import CrowdCommand
from annotations.models import Campaign, Collection
from annotations.reports.campaigns import progress

TERMS = (
    "kind",
    "language",
    "recruiter",
    "live",
    "state",
    "currency",
    "reward",
    "budget",
    "committed",
)


class Command(CrowdCommand):
    help = "Show each campaign's progress, spend and problems."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", nargs="?")
        parser.add_argument("--collection", metavar="NAME")
        parser.add_argument("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        campaigns = Campaign.objects.order_by("pk")
        if options["collection"]:
            campaigns = campaigns.filter(collection=Collection.objects.named(options["collection"]))
        chosen = [campaigns.named(options["campaign"])] if options["campaign"] else list(campaigns)
        if options["json"]:
            self.stdout.write(json.dumps([record(c) for c in chosen], default=str, indent=2))
        elif chosen:
            self.stdout.write("\n\n".join(map(describe, chosen)))
        else:
            step = "publish_hits" if Collection.objects.exists() else "import_pivots"
            self.say(f"There are no campaigns yet. Run {step} next.")


def record(campaign: Campaign) -> dict[str, Any]:
    return {
        "campaign": campaign.name,
        "url": campaign.via.url(campaign),
        **{name: getattr(campaign, name) for name in TERMS},
        **asdict(progress.of(campaign)),
    }


def describe(campaign: Campaign) -> str:
    now, currency = progress.of(campaign), campaign.currency
    others = [f"{n:,} {state}" for state, n in now.assignments.items() if n and state != "counted"]
    lines = [
        f"{campaign}: {campaign.kind} in {campaign.language} by {campaign.recruiter}, "
        f"{campaign.state}",
        f"  places  {now.assignments['counted']:,} of {now.places:,} done, "
        + ", ".join([f"{now.open_places:,} open", *others]),
        f"  money   {now.owed} owed, {now.paid} paid; {campaign.committed} of the "
        f"{campaign.budget} {currency} budget committed",
    ]
    if now.spread.workers:
        lines.append(f"  spread  {now.spread}")
    if read := spot_checks.described(campaign):
        lines.append(f"  review  a person reads {read}")
    if now.untouched or now.most_from_one_address:
        lines.append(
            f"  holding {now.untouched:,} tasks untouched; the busiest address has "
            f"{now.most_from_one_address:,} unanswered, of {now.allowed_from_one_address:,} allowed"
        )
    if now.median_seconds:
        lines.append(
            f"  pay     {now.hourly_pay} {currency} an hour at the median "
            f"{now.median_seconds:.1f} s a task; pay_bonus --hourly lifts it"
        )
    if campaign.state != Campaign.State.CLOSED and campaign.open_link:
        lines.append(f"  link    {campaign.via.url(campaign)}")
    return "\n".join(lines + [f"  ! {problem}" for problem in now.problems])
