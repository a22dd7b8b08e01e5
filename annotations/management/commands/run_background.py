import os
import signal
from typing import Any

from annotations.management import scheduler
from annotations.management.base import CrowdCommand


class Command(CrowdCommand):
    help = "Run sync and queued jobs until standard input closes. `serve` starts this itself."

    def handle(self, **options: Any) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        scheduler.run()
        os._exit(0)  # without waiting for a job's thread pool: every job can be run again
