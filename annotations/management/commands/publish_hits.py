import json
from argparse import ArgumentParser
from typing import Any

from annotations.actions import sync
from annotations.actions.campaigns import planning, publishing
from annotations.forms.campaigns import all_fields
from annotations.management import flags
from annotations.management.base import ACTOR, CrowdCommand, add_collection
from annotations.models import Collection
from annotations.recruiters import link
from annotations.reports.installation.translations import english_warning


class Command(CrowdCommand):
    help = "Publish tasks for whatever is not yet covered, and print the workers' link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        flags.add(parser, all_fields())
        add_collection(parser)
        parser.add_argument("--dry-run", action="store_true", help="show the cost and stop")
        parser.add_argument("--yes", action="store_true", help="commit the money without asking")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, **options: Any) -> None:
        collection = Collection.objects.named(options["collection"])
        data = {name: options[name] for name in all_fields() if options[name] is not None}
        plan = planning.plan(collection, data)
        self.say("\n".join(plan.summary()))
        pages = plan.campaign.pages_language, plan.campaign.kind, plan.campaign.recruiter
        if plan.tasks and (warning := english_warning(*pages, plan.campaign.is_spoken)):
            self.say(warning)
        if plan.tasks and not options["dry_run"]:
            if plan.cost and not options["yes"]:
                self.ask(f"Commit {plan.cost} {plan.campaign.currency}?")
            plan, notes = publishing.publish(collection, data, agreed=plan.cost, actor=ACTOR)
            self.say("\n".join([*notes, plan.published]))
        campaign = plan.campaign
        if campaign.pk and not options["dry_run"]:
            sync.deliver(campaign)  # Also what an interrupted run left unsent.
        if not campaign.live:
            self.say("This is a sandbox or a draft: no real worker sees it. Add --live to hire.")
        url = campaign.via.url(campaign) if campaign.pk else None
        if options["json"]:
            result = {"campaign": campaign.name, "tasks": len(plan.tasks), "url": url}
            money = {"cost": float(plan.cost), "currency": campaign.currency}
            self.stdout.write(json.dumps(result | money | {"budget": float(plan.budget)}))
        elif url:
            self.stdout.write(url)
        if url and not campaign.open_link:
            self.say(f"Only personal links open it. Run invite_workers --campaign {campaign} NAME…")
        if url and campaign.via.has_links and (advice := link.sharing_advice()):
            self.say(advice)
