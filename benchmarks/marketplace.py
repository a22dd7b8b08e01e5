"""Publish 500 HITs with the real commands, to a local sandbox that is slow and throttles.

python benchmarks/marketplace.py [CALLS_A_SECOND [DELAY_SECONDS]]
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import django
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
HITS = 500


class Distant:
    """Delays every call, and refuses those over a rate."""

    def __init__(self, site: Callable[..., Iterable[bytes]], rate: float, delay: float) -> None:
        self.site, self.rate, self.delay = site, rate, delay
        self.tokens, self.filled_at, self.lock = rate, time.monotonic(), threading.Lock()
        self.calls: Counter[str] = Counter()

    def __call__(self, environ: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        time.sleep(self.delay)
        with self.lock:
            now = time.monotonic()
            self.tokens = min(self.rate, self.tokens + (now - self.filled_at) * self.rate)
            allowed, self.filled_at = self.tokens >= 1, now
            self.tokens -= allowed
            self.calls["answered" if allowed else "throttled"] += 1
        if allowed:
            return self.site(environ, start)
        environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))
        start("400 Bad Request", [])
        return [b'{"__type": "ThrottlingException", "message": "Rate exceeded"}']


def main(scratch: Path, rate: float = 20, delay: float = 0.2) -> None:
    os.environ.update(CROWD_HOME=str(scratch), CROWD_ENV_FILE=os.devnull, DATABASE_URL="")
    os.environ["DJANGO_SETTINGS_MODULE"] = "crowd.settings"
    sys.path.insert(0, str(ROOT))
    django.setup()
    from mturk.sandbox.market import Market
    from mturk.sandbox.server import Sandbox, listen

    market = Market()
    distant = Distant(Sandbox(market), rate, delay)
    server = listen(distant, 0)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ["MTURK_ENDPOINT_URL"] = f"http://127.0.0.1:{server.server_port}"

    def run(label: str, *words: str | Path) -> None:
        distant.calls.clear()
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, ROOT / "manage.py", *words], check=True, capture_output=True
        )
        if label:
            took = time.perf_counter() - start
            print(f"{label:<12}{took:6.1f} s  {len(market.hits)} HITs  {dict(distant.calls)}")

    (pictures := scratch / "pictures").mkdir()
    for n in range(HITS):
        Image.new("RGB", (32, 24), (n % 256, n // 256, 0)).save(pictures / f"{n}.png")
    run("", "import_pivots", pictures)
    run("", "publish_hits", "--lang", "hi", "--yes")  # so that the media is ready
    print(f"{rate:g} calls a second allowed, each delayed {delay:g} s; {os.cpu_count()} cores")
    run("publish", "publish_hits", "--lang", "ta", "--via", "mturk", "--per-task", "1", "--yes")
    run("idle sync", "sync_hits")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *map(float, sys.argv[1:]))
