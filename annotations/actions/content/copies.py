"""Telling when two pivots are the same file, or show the same scene."""

import hashlib
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path

from django.db.models import QuerySet

from annotations.actions import bulk
from annotations.actions.content import storage
from annotations.lib.media import pool
from annotations.lib.media.limits import Unusable
from annotations.lib.progress import track
from annotations.lib.writing.rows import batches
from annotations.models import Pivot


def hash_files(pivots: Iterable[Pivot], label: str = "") -> None:
    """Record the checksums and looks of files at hand. A bad one is found when it is prepared."""
    from annotations.lib.media import looks, read

    def hashed(pivot: Pivot) -> Pivot:
        at_hand = storage.local(pivot.file) if pivot.file else nullcontext(Path(pivot.source))
        with suppress(OSError, Unusable), at_hand as path, path.open("rb") as file:
            pivot.sha256 = pivot.sha256 or hashlib.file_digest(file, "sha256").hexdigest()
            pivot.look = ""  # if it is no picture
            pivot.look = looks.of(read.inspect(path))
        return pivot

    unread = [pivot for pivot in pivots if (pivot.source or pivot.file) and pivot.look is None]
    results = pool.unordered(hashed, unread)
    for batch in batches(track(results, label, len(unread)) if label else results):
        for name in ("sha256", "look"):
            bulk.update(Pivot, name, {p.pk: getattr(p, name) for p in batch if p.look is not None})


class Known:
    """The files and scenes of some pivots."""

    def __init__(self, pivots: QuerySet[Pivot]) -> None:
        from annotations.lib.media import looks

        rows = list(pivots.exclude(sha256="").values_list("sha256", "look"))
        self.files, self.looks = {row[0] for row in rows}, looks.Seen(row[1] for row in rows)

    def add(self, pivot: Pivot) -> None:
        self.files |= {pivot.sha256} - {""}
        self.looks.add(pivot.look)

    def __contains__(self, pivot: Pivot) -> bool:
        return pivot.sha256 in self.files or pivot.look in self.looks
