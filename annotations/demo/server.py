"""The real `serve`, as a child process."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from annotations.lib.errors import Refused

HOST, USUAL_PORT = "127.0.0.1", 8000
START_SECONDS = 120


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen
    port: int
    log: Path

    def wait_until_listening(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((HOST, self.port), timeout=1):
                return
            time.sleep(0.05)
        raise Refused(f"The server did not start. See {self.log}.")

    def wait_until_stopped(self) -> None:
        with suppress(KeyboardInterrupt):
            if self.process.wait():
                raise Refused(f"The server stopped. See {self.log}.")


def choose_port(asked: int | None) -> int:
    """The port asked for; otherwise the usual one, or any if that is taken."""
    for port in (USUAL_PORT, 0) if asked is None else (asked,):
        with suppress(OSError, OverflowError), socket.create_server((HOST, port)) as probe:
            return probe.getsockname()[1]
    raise Refused(f"Cannot listen on port {asked}. Try another --port, or leave it out.")


@contextmanager
def running(port: int) -> Iterator[Server]:
    """Returns at once, so that the server starts while the caller gets on."""
    settings.PUBLIC_URL = f"http://{HOST}:{port}"
    log = settings.CROWD_HOME / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "crowd", "serve", "--port", str(port), "--processes", "1"],
            cwd=Path(__file__).resolve().parents[2],  # where a checkout's packages are
            env=os.environ | {"CROWD_PUBLIC_URL": settings.PUBLIC_URL},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield Server(process, port, log)
    finally:
        process.terminate()
        process.wait()
