from typing import Any

from annotations.actions.sync import sync
from annotations.management.base import CrowdCommand


class Command(CrowdCommand):
    help = "Run one round of sync. `serve` does this by itself."

    def handle(self, **options: Any) -> None:
        done = sync()
        self.say("\n".join(f"{what}: {count}" for what, count in done.items()) or "Nothing to do.")
