"""Run one function over many files at once."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# The spare thread keeps a core busy while another waits for the GIL or the disk.
THREADS = CORES + 1


def unordered(work: Callable[[T], R], inputs: Iterable[T], threads: int = THREADS) -> Iterator[R]:
    """Results as they finish. Inputs are drawn only as needed, so stopping early is quick.

    Threads fill the cores because the codecs release the GIL, and unlike processes they can be
    started from a web server or a Celery worker.
    """
    waiting = iter(inputs)
    running: set[Future[R]] = set()
    pool = ThreadPoolExecutor(threads)
    try:
        while True:
            more = islice(waiting, 2 * threads - len(running))
            running |= {pool.submit(work, each) for each in more}
            if not running:
                return
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in finished)
    finally:
        pool.shutdown(cancel_futures=True)
