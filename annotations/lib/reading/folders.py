"""Pivots' files in a folder or a zip. They are only listed here, and judged when first used."""

import hashlib
import os
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from annotations.lib.errors import Refused
from annotations.lib.media import signatures
from annotations.lib.progress import track
from annotations.lib.reading import keys, limits, zips

USUAL_FOLDERS = ("gifs", "images", "media", "videos")
UTF8_NAME = 0x800

Files = dict[str, str]  # whole paths by those inside the folder; a Path takes far more memory


def media_in(folder: Path) -> tuple[Files, list[str]]:
    """Also the names of the files that are passed over."""
    if not folder.is_dir():
        raise Refused(f"{folder} is not a folder or a zip of media. Check the path.")
    root = folder.resolve()
    names = _listed(root, _walk(root, root))
    files = _index(root, names)
    return files, [name for name in names if unicodedata.normalize("NFC", name) not in files]


def media_beside(catalogue: Path, wanted: Iterable[str]) -> Files:
    """Not a search of everything below, since a catalogue often lies in a home folder."""
    root = catalogue.parent.resolve()
    inner = (key.replace("\\", "/").rpartition("/")[0] for key in wanted if "://" not in key)
    names = chain(("", *USUAL_FOLDERS), (name for name, _ in groupby(inner)))
    folders = (root / name for name in names if ".." not in name.split("/"))
    # Path.is_dir raises an error for a name that is too long.
    inside = {f for f in folders if f.is_relative_to(root) and os.path.isdir(f)}  # noqa: PTH112
    near = (name for folder in inside for name in _walk(root, folder, deep=False))
    return _index(root, _listed(root, filter(keys.FILE.search, near)))


def _walk(root: Path, folder: Path, deep: bool = True) -> Iterator[str]:
    """Paths from `root`, as text: a Path for each would take several times as long."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if deep and not _hidden(name)]
        start = "".join(f"{part}/" for part in Path(parent).relative_to(root).parts)
        yield from (start + name for name in names if not _hidden(name))


def _listed(root: Path, names: Iterable[str]) -> list[str]:
    found = list(islice(names, limits.MAX_MEDIA_FILES + 1))
    if len(found) > limits.MAX_MEDIA_FILES:
        raise zips.too_many(root)
    return sorted(found, key=lambda name: name.replace("/", "\0"))  # folder by folder


def _index(root: Path, names: list[str]) -> Files:
    files = {}
    for name in names:
        real = Path(os.path.realpath(root / name))
        # A link out of the folder could put any file of this machine before workers.
        usable = real.is_relative_to(root) and real.is_file() and _is_text(f"{real}{name}")
        if usable and _is_media(name, partial(real.open, "rb")):
            files[unicodedata.normalize("NFC", name)] = str(real)
    return files


def _is_text(name: str) -> bool:
    return not any("\ud800" <= letter <= "\udfff" for letter in name)


def _hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _is_media(name: str, opened: Callable[[], IO[Any]]) -> bool:
    """By its ending, which spares opening most files, or else by its content."""
    if keys.FILE.search(name):
        return True
    with suppress(PermissionError), opened() as file:
        return signatures.is_media(file.read(signatures.LENGTH))
    return False


def is_media_zip(path: Path) -> bool:
    """A zip that is not a workbook."""
    try:
        with path.open("rb") as file:
            return not zips.is_workbook(path.name, file)
    except (OSError, ValueError, zipfile.BadZipFile):
        return False


def unpack(path: Path, store: Path) -> tuple[Path, list[str]]:
    """The zip's media, in a folder under `store` that is named by its checksum.

    Also the names of the files that are passed over.
    """
    with path.open("rb") as file:
        # Folders that are named by SHA-256 were unpacked with fewer formats.
        folder = store / hashlib.file_digest(file, "blake2b").hexdigest()[:16]
    store.mkdir(parents=True, exist_ok=True)
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory(dir=store) as draft:
            members, others = _members(path, archive)
            if folder.is_dir():
                return folder, others
            top = _top_folder(members)
            for member in track(members, "Unpacking", len(members)):
                target = Path(draft, "media", str(_inner(member)).removeprefix(top))
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as packed, target.open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
            Path(draft, "media").rename(folder)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise Refused(
            f"Cannot unpack {path.name}: {error}. Unpack it and give the folder."
        ) from None
    return folder, others


def _members(path: Path, archive: zipfile.ZipFile) -> tuple[list[zipfile.ZipInfo], list[str]]:
    members, others = [], []
    for member in archive.infolist():
        inner = _inner(member)
        if inner.is_absolute() or ".." in inner.parts:
            raise Refused(f"{path.name} has a path that leads outside it. Make the zip again.")
        if member.is_dir() or any(map(_hidden, inner.parts)):
            continue
        if _is_media(inner.name, partial(archive.open, member)):
            members.append(member)
        else:
            others.append(str(inner))
    if not members:
        raise Refused(f"{path.name} holds no GIFs, clips or images. Unpack a table before import.")
    size = sum(member.file_size for member in members)
    room = min(limits.MAX_ZIP_BYTES, max(2**24, limits.MAX_ZIP_RATIO * path.stat().st_size))
    if size > room:
        raise Refused(
            f"{path.name} would unpack to {len(members):,} files of {size / 2**20:,.0f} MB, which "
            "is over the limit. Unpack it yourself and give the folder."
        )
    return members, others


def _inner(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & UTF8_NAME:  # macOS and Linux write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))


def _top_folder(members: list[zipfile.ZipInfo]) -> str:
    """Zipping a folder puts its name before every file; the keys should be the folder's own."""
    top = _inner(members[0]).parts[0]
    return f"{top}/" if all(_inner(member).parts[0] == top for member in members) else ""
