"""The media files of pivots and recordings, and which of them are missing or damaged."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.db.models import Q

from annotations.lib.advice import flag, in_terminal
from annotations.lib.media import pool
from annotations.lib.progress import track
from annotations.models import Campaign, Pivot, Recording

NAMED = 10
WORTH_A_BAR = 1000
MISSING, DAMAGED, UNREADABLE = "missing", "damaged", "unreadable"
WAY_BACK = (
    "To make media again from its originals and links, run: crowd "
    f"{in_terminal('check_data', repair_media=True)}. To take it from an earlier backup or a "
    f"folder, add {flag('from')} and its path."
)


def names() -> list[str]:
    files = Pivot.objects.exclude(file="").values_list("file", flat=True)
    found = {*files, *Pivot.objects.exclude(preview="").values_list("preview", flat=True)}
    found.update(*Recording.objects.given().values_list("file", "copy"))
    for parts in Campaign.objects.filter(read_aloud__isnull=False).values_list(
        "read_aloud", flat=True
    ):
        found.update(*(parts or {}).values())
    return sorted(found - {""})


def checksum(name: str) -> str:
    """Stored names from 0.2.0 may go on after it, as in CHECKSUM_x7Yz0aB.jpg."""
    return PurePosixPath(name).name[:64]


def matches(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == checksum(name)


def read(name: str) -> tuple[bytes, str]:
    """The file's content, and what is wrong with it, if anything."""
    try:
        with default_storage.open(name) as file:
            content = file.read()
    except FileNotFoundError:
        return b"", MISSING
    except OSError:
        return b"", UNREADABLE
    return content, "" if matches(name, content) else DAMAGED


def faults(files: Sequence[str], *, read_all: bool = True) -> dict[str, str]:
    """What is wrong, by name. Without `read_all` it only sees whether each file is there."""

    def check(name: str) -> tuple[str, str]:
        if read_all:
            return name, read(name)[1]
        return name, "" if default_storage.exists(name) else MISSING

    total = len(files) * (len(files) > WORTH_A_BAR)
    checked = track(pool.unordered(check, files), "Checking media", total)
    return {name: fault for name, fault in checked if fault}


def describe(found: Mapping[str, str]) -> list[str]:
    """A line for each of the first few, with the pivot that a person would know it by."""
    first = sorted(found)[:NAMED]
    pivots = Pivot.objects.filter(Q(file__in=first) | Q(preview__in=first))
    owners = {name: f" of {pivot}" for pivot in pivots for name in (pivot.file, pivot.preview)}
    for recording in Recording.objects.filter(Q(file__in=first) | Q(copy__in=first)):
        owners |= dict.fromkeys([recording.file, recording.copy], f" of recording {recording.pk}")
    lines = [f"The media file {name}{owners.get(name, '')} is {found[name]}." for name in first]
    if len(found) > NAMED:
        lines.append(f"And {len(found) - NAMED:,} more media files.")
    return lines
