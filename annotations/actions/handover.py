"""Files on their way to or from a background job: uploads, and downloads that wait.

Each is known by a ticket, "<random folder>/<its name>", so no request ever names a path.
"""

import re
import shutil
import time
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from annotations.lib.errors import Refused
from annotations.lib.writing import write
from annotations.models.fields import new_code

KEPT_SECONDS = 24 * 3600
TICKET = re.compile(r"[0-9a-f]{16}/[^./\\\0][^/\\\0]*")


def keep(name: str, chunks: Iterable[bytes]) -> str:
    ticket = _reserve(name)
    write(chunks, str(_root() / ticket), None)
    return ticket


def keep_uploads(files: Sequence[UploadedFile]) -> str:
    """One file as it is; several as a zip."""
    if len(files) == 1:
        return keep(files[0].name or "", files[0].chunks())
    return keep_zipped(files)


def keep_zipped(files: Sequence[UploadedFile]) -> str:
    ticket = _reserve("uploaded files.zip")
    with zipfile.ZipFile(_root() / ticket, "w") as archive:
        for file in files:
            with archive.open(file.name or "", "w", force_zip64=True) as member:
                shutil.copyfileobj(file, member)
    return ticket


def path(ticket: str) -> Path:
    if not (TICKET.fullmatch(ticket) and (_root() / ticket).is_file()):
        raise Refused("That file is gone: files are kept for a day. Start again.")
    return _root() / ticket


def clear(older_than: float = 0) -> None:
    for folder in _root().glob("*"):
        if folder.stat().st_mtime <= time.time() - older_than:
            shutil.rmtree(folder, ignore_errors=True)


def _reserve(name: str) -> str:
    clear(KEPT_SECONDS)
    folder = _root() / new_code()
    folder.mkdir(parents=True)
    plain = re.sub(r"[/\\\0]", "_", name).encode()[-150:].decode(errors="ignore")
    return f"{folder.name}/{plain.lstrip('.') or 'file'}"


def _root() -> Path:
    return settings.CROWD_HOME / "handover"
