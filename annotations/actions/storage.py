"""Media in Django's storage, named by content: a name tells a worker nothing, and never changes."""

import hashlib
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

# Two threads can arrive with the same content.
LOCKS = {digit: threading.Lock() for digit in "0123456789abcdef"}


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
