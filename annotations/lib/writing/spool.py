"""Sort a stream into piles on disk, so that one pass over it can fill several files."""

import pickle
import tempfile
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import groupby
from typing import Generic, TypeVar

from annotations.lib.writing.rows import batches

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class Spool(Generic[K, T]):
    def __init__(self, rows: Iterable[T], key: Callable[[T], K]) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the spool)
        weakref.finalize(self, self.file.close)
        self.offsets: dict[K, list[int]] = {}
        self.counts: dict[K, int] = {}
        for batch in batches(rows, 2_000):
            piles: dict[K, list[T]] = {}
            for name, run in groupby(batch, key):
                piles.setdefault(name, []).extend(run)
            for name, pile in piles.items():
                self.offsets.setdefault(name, []).append(self.file.tell())
                self.counts[name] = self.counts.get(name, 0) + len(pile)
                pickle.dump(pile, self.file)

    def rows(self, name: K) -> Iterator[T]:
        for offset in self.offsets[name]:
            self.file.seek(offset)
            yield from pickle.load(self.file)
