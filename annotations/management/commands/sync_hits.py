from typing import Any

from annotations.actions.sync import sync
from annotations.lib.errors import Refused
from annotations.management.base import CrowdCommand
from annotations.models.postings import Refusal


class Command(CrowdCommand):
    help = "Run one round of sync. `serve` does this by itself."

    def handle(self, **options: Any) -> None:
        done = sync()
        refusals = [f"{r.campaign}: {r}" for r in Refusal.objects.order_by("pk")[:20]]
        if done or not refusals:
            self.say("\n".join(f"{what}: {n}" for what, n in done.items()) or "Nothing to do.")
        if refusals:
            raise Refused("\n".join(refusals))
