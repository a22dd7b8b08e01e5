"""Reading a backup, which may be damaged or made to do harm. Nothing here writes."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError

from annotations.actions.installation import own_files
from annotations.lib.errors import Refused
from annotations.lib.media.limits import MAX_BYTES
from annotations.lib.progress import track
from annotations.reports.content import stored_media

FORMAT = 1
MANIFEST, KEY = "manifest.json", "secret_key"
# After its checksum a media file's name may have _x7Yz0aB.jpg (from 0.2.0) or .gif#1 (0.1.0).
NAME = re.compile(
    rf"{MANIFEST}|{KEY}|tables/\w+\.jsonl|media/(?:pivots|recordings)/(\w\w)/\1\w{{62}}[\w.#]*"
    rf"|imported/[0-9a-f]{{16}}/[^\\\0]+|own/(?:{own_files.NAME.pattern})"
)
# Tables shrink about ten times. A zip that swells far more is meant to fill the disk.
MOST_SWELLING, ALWAYS_ALLOWED = 200, 50_000_000
DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError,
    ArithmeticError, ValidationError, DataError, IntegrityError,
)  # fmt: skip


@contextmanager
def opened(path: Path) -> Iterator["Archive"]:
    """Damage that stops the block is a refusal."""
    try:
        with zipfile.ZipFile(path) as zipped:
            yield Archive(zipped, path.stat().st_size)
    except DAMAGE as error:
        raise Refused(
            f"{path} is damaged or is no backup ({str(error).strip()[:300]}). Nothing was "
            "changed. Copy it again, or use an earlier one."
        ) from error
    except OSError as error:
        raise Refused(f"Cannot restore {path}: {error}. Nothing was changed.") from error


class Archive:
    def __init__(self, zipped: zipfile.ZipFile, size: int) -> None:
        self.zip = zipped
        members = zipped.infolist()
        if sum(member.file_size for member in members) > max(ALWAYS_ALLOWED, MOST_SWELLING * size):
            raise ValueError(f"it would unpack to over {MOST_SWELLING} times its size")
        self.manifest = json.loads(self.read(MANIFEST))
        if self.manifest["format"] != FORMAT:
            raise Refused("That backup is in a newer release's format. Upgrade, and try again.")
        for name in zipped.namelist():
            if not NAME.fullmatch(name) or ".." in name.split("/"):
                raise ValueError(f"{name!r} has no place in a backup")
        self.key = self.read(KEY).decode()
        if not self.key.strip():
            raise ValueError("its secret key is empty")

    def names(self, folder: str) -> list[str]:
        inside = (name for name in self.zip.namelist() if name.startswith(f"{folder}/"))
        return [name.partition("/")[2] for name in inside]

    def read(self, name: str) -> bytes:
        member = self.zip.getinfo(name)
        if member.file_size > max(MAX_BYTES, member.compress_size):
            raise ValueError(f"{name} is too large")
        with self.zip.open(name) as file:
            return file.read(member.file_size + 1)

    def file(self, name: str) -> bytes | None:
        """None if it is damaged. Reading checks its CRC, and media is named by its checksum."""
        try:
            content = self.read(name)
        except (*DAMAGE, OSError):
            return None
        whole = not name.startswith("media/") or stored_media.matches(name, content)
        return content if whole else None

    def lines(self, table: str) -> Iterator[bytes]:
        """A line past the limit is cut, and so is no JSON."""
        with self.zip.open(f"tables/{table}.jsonl") as member:
            yield from iter(lambda: member.readline(MAX_BYTES), b"")

    def check(self) -> None:
        """Read everything, and raise one of DAMAGE unless all of it is whole."""
        for table, described in self.manifest["tables"].items():
            if sum(1 for _ in self.lines(table)) != described["rows"]:
                raise ValueError(f"{table} does not have its {described['rows']} rows")
        names = [name for name in self.zip.namelist() if not name.startswith("tables/")]
        for name in track(names, "Checking the backup", len(names)):
            if self.file(name) is None:
                raise ValueError(f"{name} does not match its checksum")
