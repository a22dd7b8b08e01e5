"""Reading a backup, which may be damaged or made to do harm. Nothing here writes."""

import hashlib
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from annotations.actions import own_files
from annotations.lib.errors import Refused
from annotations.lib.media.limits import MAX_BYTES
from annotations.lib.progress import track

FORMAT = 1
MANIFEST, KEY = "manifest.json", "secret_key"
# 0.1.0 put a file named a.gif#1 in a bucket with that whole ending.
NAME = re.compile(
    rf"{MANIFEST}|{KEY}|tables/\w+\.jsonl|media/pivots/(\w\w)/\1\w{{62}}\.\w{{3,4}}(?:#\d+)?"
    rf"|imported/[0-9a-f]{{16}}/[^\\\0]+|own/(?:{own_files.NAME.pattern})"
)
# Tables shrink about ten times. A zip that swells far more is meant to fill the disk.
MOST_SWELLING, ALWAYS_ALLOWED = 200, 50_000_000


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
        if self.zip.getinfo(name).file_size > MAX_BYTES:
            raise ValueError(f"{name} is too large")
        with self.zip.open(name) as member:
            return member.read(MAX_BYTES + 1)

    def lines(self, table: str) -> Iterator[bytes]:
        """A line past the limit is cut, and so is no JSON."""
        with self.zip.open(f"tables/{table}.jsonl") as member:
            yield from iter(lambda: member.readline(MAX_BYTES), b"")

    def check_files(self) -> None:
        """Reading a member checks its CRC. Media is also named by its checksum."""
        names = [name for name in self.zip.namelist() if not name.startswith("tables/")]
        for name in track(names, "Checking the backup", len(names)):
            digest = hashlib.sha256(self.read(name)).hexdigest()
            if name.startswith("media/") and digest != PurePosixPath(name).stem:
                raise ValueError(f"{name} does not match its checksum")
