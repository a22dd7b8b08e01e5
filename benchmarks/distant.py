"""The MTurk sandbox, slow and throttled. It prints a line for each call.

python -m benchmarks.distant PORT CALLS_A_SECOND DELAY_SECONDS
"""

import sys
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

import django


class Distant:
    """Delays every call, and refuses those over a rate."""

    def __init__(self, site: Callable[..., Iterable[bytes]], rate: float, delay: float) -> None:
        self.site, self.rate, self.delay = site, rate, delay
        self.tokens, self.filled_at, self.lock = rate, time.monotonic(), threading.Lock()

    def __call__(self, environ: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        time.sleep(self.delay)
        with self.lock:
            now = time.monotonic()
            self.tokens = min(self.rate, self.tokens + (now - self.filled_at) * self.rate)
            allowed, self.filled_at = self.tokens >= 1, now
            self.tokens -= allowed
            print("answered" if allowed else "throttled", flush=True)
        if allowed:
            return self.site(environ, start)
        environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))
        start("400 Bad Request", [])
        return [b'{"__type": "ThrottlingException", "message": "Rate exceeded"}']


if __name__ == "__main__":
    django.setup()
    from mturk.sandbox.market import Market
    from mturk.sandbox.server import Sandbox, listen

    port, rate, delay = map(float, sys.argv[1:])
    listen(Distant(Sandbox(Market()), rate, delay), int(port)).serve_forever()
