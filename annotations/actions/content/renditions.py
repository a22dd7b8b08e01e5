"""Turn one pivot's original into stored files. Runs in threads, so it leaves the database alone."""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.files.storage import default_storage

from annotations.actions.content import storage
from annotations.lib.media import pool
from annotations.lib.media.limits import Missing, Unavailable, Unusable
from annotations.lib.reading.keys import URL
from annotations.models import Pivot

if TYPE_CHECKING:
    from PIL.Image import Image

FIELDS = ["type", "file", "preview", "sha256", "look", "width", "height"]
# Downloads run on more threads than there are cores; decoding should not.
DECODING = threading.Semaphore(pool.THREADS)


@dataclass(frozen=True)
class Outcome:
    pivot: Pivot
    frame: Pivot | None = None
    error: Unusable | Unavailable | None = None


def needs_download(pivot: Pivot) -> bool:
    return not pivot.file and not pivot.source and bool(URL.fullmatch(pivot.key))


def make(pivot: Pivot, *, show: bool, frame: str | None) -> Outcome:
    """Fill in the pivot's fields, unsaved, and build its frame if it moves."""
    try:
        with original(pivot) as path, DECODING:
            return Outcome(pivot, _render(pivot, path, show, frame))
    except (Unusable, Unavailable) as error:
        return Outcome(pivot, error=error)


@contextmanager
def original(pivot: Pivot) -> Iterator[Path]:
    if pivot.file and default_storage.exists(pivot.file):
        with storage.local(pivot.file) as path:
            yield path
        return
    pivot.file = ""
    if needs_download(pivot):
        from filelock import FileLock

        from annotations.lib.media import download

        folder = settings.CROWD_HOME / "cache" / "downloads"
        # Another process may want the same link, and must not remove the file while it is read.
        with FileLock(folder / f"{hashlib.sha256(pivot.key.encode()).hexdigest()[:2]}.in-use.lock"):
            path = download.fetch(pivot.key, folder, allow_private=settings.ALLOW_PRIVATE_DOWNLOADS)
            try:
                yield path
            finally:
                path.unlink(missing_ok=True)
    elif not pivot.source:
        raise Missing("no file was found for it at import, and it is not a link")
    elif not (os.access(pivot.source, os.R_OK) and Path(pivot.source).is_file()):
        raise Missing(f"{pivot.source} is gone or cannot be read")
    else:
        yield Path(pivot.source)


def _render(pivot: Pivot, path: Path, show: bool, frame: str | None) -> Pivot | None:
    from annotations.lib.media import encode, looks, read

    media = read.inspect(path)
    image = media.frame(media.index(frame)) if frame and media.moving else None
    if not pivot.preview and not media.moving:
        pivot.preview = storage.keep(encode.jpeg(media.frame(0)), ".jpg")
    elif not pivot.preview and show:
        pivot.preview = storage.keep(encode.video(media), ".mp4")
    if not pivot.file:
        content = path.read_bytes()
        pivot.sha256 = hashlib.sha256(content).hexdigest()
        # A local GIF that only gives a frame is never served, so gigabytes need no copying.
        if pivot.preview or not pivot.source:
            pivot.file = storage.keep(content, media.suffix)
    if not pivot.look:
        pivot.look = looks.of(media)
    pivot.width, pivot.height = media.width, media.height
    pivot.type = Pivot.Type.GIF if media.moving else Pivot.Type.IMAGE
    if image is None or frame is None:
        return None
    return Pivot(
        collection_id=pivot.collection_id,
        key=pivot.key,
        parent=pivot,
        frame=frame,
        type=Pivot.Type.IMAGE,
        width=image.width,
        height=image.height,
        **of_frame(image),
    )


def of_frame(image: "Image") -> dict[str, str]:
    """Store a frame's files, and return the fields that name them."""
    from annotations.lib.media import encode

    content = encode.png(image)
    return {
        "file": storage.keep(content, ".png"),
        "preview": storage.keep(encode.jpeg(image), ".jpg"),
        "sha256": hashlib.sha256(content).hexdigest(),
    }
