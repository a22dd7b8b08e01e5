"""Django's threads. Each kind of request has its own, so a slow kind holds up no other."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.conf import settings
from django.db import connection

T = TypeVar("T")

# A request that takes longer than this is waiting for something, so the next starts beside it.
TURN_SECONDS = 0.05
THIS_MACHINE = ("", "localhost", "127.0.0.1", "::1")


class Pool:
    def __init__(self, size: int, turns: asyncio.Semaphore | None = None) -> None:
        self.threads, self.free = ThreadPoolExecutor(size), asyncio.Semaphore(size)
        self.turns = turns or asyncio.Semaphore(size)

    async def start(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Returns once the work is done or its turn is over."""
        await self.free.acquire()
        async with self.turns:
            running = asyncio.get_running_loop().run_in_executor(self.threads, work)
            running.add_done_callback(lambda _: self.free.release())
            await asyncio.wait([running], timeout=TURN_SECONDS)
        return running

    async def run(self, work: Callable[[], T]) -> T:
        return await (await self.start(work))


class Pools:
    """Every thread but those for files may hold a database connection."""

    def __init__(self) -> None:
        # Threads contend for the interpreter, so workers' requests take turns. Waiting for a
        # database on another machine leaves room for a second.
        turns = asyncio.Semaphore(1 if connection.settings_dict["HOST"] in THIS_MACHINE else 2)
        # Apart, so that pages are still shown while submissions wait for a lock.
        self.pages, self.submissions = Pool(2, turns), Pool(4, turns)
        self.recordings = Pool(2)  # to decode and store, which no other worker waits for
        self.marketplace_entries = Pool(8)  # Prolific is asked about each visitor
        self.researchers = Pool(4)
        self.files = Pool(8 if settings.S3_BUCKET else 2)
        self.health = Pool(1)

    def choose(self, method: str, path: str, content_type: str = "") -> Pool:
        match path.removeprefix("/").partition("/")[0]:
            case "admin" | "api":
                return self.researchers
            case "m":
                return self.marketplace_entries
            case "media" | "static":
                return self.files
            case "w" if content_type.startswith("multipart/") or "/listen/" in path:
                return self.recordings
            case "health":
                return self.health
        return self.submissions if method == "POST" else self.pages
