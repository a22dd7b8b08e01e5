import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def stopwatch() -> Iterator[None]:
    """Leave the block's seconds where Peer.inside reads them."""
    began = time.perf_counter()
    yield
    Path("seconds").write_text(str(time.perf_counter() - began))
