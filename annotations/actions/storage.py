"""Media in Django's storage, named by content: a name tells a worker nothing, and never changes."""

import hashlib
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction
from django.db.models import QuerySet

from annotations.actions import bulk
from annotations.lib.media import limits, pool
from annotations.lib.progress import track
from annotations.lib.writing.rows import batches
from annotations.models import Pivot

# Two threads can arrive with the same content.
LOCKS = {digit: threading.Lock() for digit in "0123456789abcdef"}
BLOCK = 256 * 1024
SUFFIXES = {".jpeg": ".jpg", ".tif": ".tiff", ".apng": ".png", ".m4v": ".mp4"}


def keep(content: bytes, suffix: str) -> str:
    digest = hashlib.sha256(content).hexdigest()
    name = f"pivots/{digest[:2]}/{digest}{suffix}"
    with LOCKS[digest[0]]:
        if default_storage.exists(name):
            if default_storage.size(name) == len(content):
                return name
            default_storage.delete(name)  # left by an interrupted run
        return default_storage.save(name, ContentFile(content))


@contextmanager
def local(name: str) -> Iterator[Path]:
    if isinstance(default_storage, FileSystemStorage):
        yield Path(default_storage.path(name))
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "copy")
        with default_storage.open(name) as stored, path.open("wb") as copy:
            shutil.copyfileobj(stored, copy)
        yield path


def blocks(name: str, start: int, stop: int) -> Iterator[bytes]:
    if hasattr(default_storage, "read_range"):
        yield from default_storage.read_range(name, start, stop, BLOCK)
        return
    with default_storage.open(name) as file:
        file.seek(start)
        for offset in range(start, stop, BLOCK):
            yield file.read(min(BLOCK, stop - offset))


def share_sources(pivots: QuerySet[Pivot]) -> None:
    """Put local files in the bucket, if there is one: another machine may prepare them."""
    if not settings.S3_BUCKET:
        return

    def upload(row: tuple[int, str]) -> tuple[int, str]:
        path = Path(row[1])
        if not path.is_file() or path.stat().st_size > limits.MAX_BYTES:
            return row[0], ""  # Preparing it will say why it cannot be used.
        suffix = path.suffix.lower().partition("#")[0]  # a.gif#1 is a GIF
        return row[0], keep(path.read_bytes(), SUFFIXES.get(suffix, suffix))

    local = list(pivots.filter(file="").exclude(source="").values_list("pk", "source"))
    for batch in batches(track(pool.unordered(upload, local, 8), "Uploading", len(local)), 200):
        names = {pk: name for pk, name in batch if name}
        with transaction.atomic():
            bulk.update(Pivot, "file", names)
            bulk.update(Pivot, "sha256", {pk: Path(name).stem for pk, name in names.items()})
