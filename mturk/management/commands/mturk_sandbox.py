from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from mturk.sandbox.market import Market
from mturk.sandbox.server import Sandbox, listen


class Command(BaseCommand):
    help = "Run a local MTurk that boto3 can call, with pages that frame tasks as workers see them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8100, help="0 takes any free port")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        try:
            server = listen(Sandbox(Market()), port)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on port {port}: {error}. Try --port 0.") from None
        url = f"http://127.0.0.1:{server.server_port}"
        self.stdout.write(f"export MTURK_ENDPOINT_URL={url}")
        self.stdout.flush()
        self.stderr.write(
            f"Publish with --via mturk, then open {url} to work. Ctrl-C stops it and forgets all.",
            style_func=str,
        )
        with server, suppress(KeyboardInterrupt):
            server.serve_forever()
