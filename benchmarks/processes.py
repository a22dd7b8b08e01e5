"""Child processes, each bounded in time and always stopped."""

import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

LONGEST = 900  # seconds that one command may take
HOST = "127.0.0.1"


class Cost(NamedTuple):
    seconds: float
    cpu: float  # seconds on the cores
    megabytes: float  # at the peak
    output: str  # the end of standard output and error


def timed(command: Sequence[object], **options: Any) -> Cost:
    """Run a command to its end, start-up included. A failure ends the benchmark."""
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        with running(command, **{"stdout": log, "stderr": log} | options) as process:
            limit = threading.Timer(LONGEST, process.kill)
            limit.daemon = True
            limit.start()
            _, status, used = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
            limit.cancel()
        log.seek(max(log.tell() - 20_000, 0))
        output = log.read().decode(errors="replace")
    if status:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{output}")
    return Cost(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, output)


@contextmanager
def running(command: Sequence[object], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(
        [*map(str, command)], stdin=subprocess.DEVNULL, start_new_session=True, **options
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def server(
    command: Sequence[object], port: int, log: Path, **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a command until the block ends; the block begins once it listens."""
    with log.open("ab") as file, running(command, stdout=file, stderr=file, **options) as process:
        deadline = time.monotonic() + 180
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{command[0]} did not start:\n{log.read_text()[-4000:]}")
            time.sleep(0.02)
        yield process


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def _listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
        return True
    return False
