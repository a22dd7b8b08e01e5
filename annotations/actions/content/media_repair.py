"""Getting back stored media that is missing or damaged."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from django.db.models import Q

from annotations.actions.content import renditions, storage
from annotations.actions.installation.backups.archive import opened
from annotations.actions.work import recordings
from annotations.lib.errors import Refused
from annotations.lib.media.limits import MAX_BYTES, Unavailable, Unusable
from annotations.lib.progress import track
from annotations.lib.writing.rows import batches
from annotations.models import Event, Pivot, Recording
from annotations.reports.content import stored_media


def repair(copies: Path | None = None, *, actor: str) -> list[str]:
    """Return what to tell the person. No pivot is replaced, since it may have been described."""
    try:
        return _repair(copies, actor)
    except OSError as error:
        raise Refused(f"Cannot repair the media: {error}. Put that right and try again.") from error


def _repair(copies: Path | None, actor: str) -> list[str]:
    lost = set(stored_media.faults(stored_media.names()))
    before = len(lost)
    if copies and lost:
        lost -= _take(copies, lost)
    pivots = {
        pivot
        for some in batches(lost, 400)
        for pivot in Pivot.objects.filter(Q(file__in=some) | Q(preview__in=some))
    }
    of_pivots = {name for pivot in pivots for name in (pivot.file, pivot.preview)}
    failures, left = [], set()
    for pivot in track(sorted(pivots, key=lambda each: each.pk), "Repairing media", len(pivots)):
        try:
            _make_again(pivot, lost)
        except (Unusable, Unavailable) as error:
            left |= lost & {pivot.file, pivot.preview}
            failures.append(f"Cannot repair {pivot}: {error}.")
    for name in sorted(lost - of_pivots):
        if not _copy_again(name):
            left.add(name)
            failures.append(f"Cannot repair {name}: a voice comes back only from a backup.")
    summary = f"Media files repaired: {before - len(left):,} of {before:,}."
    if before > len(left):
        Event.objects.create(actor=actor, action="media.repaired", reason=summary)
    return [*failures[: stored_media.NAMED], summary]


def _copy_again(name: str) -> bool:
    """Only a recording's copy to listen to can be made again."""
    recording = Recording.objects.filter(copy=name).first()
    if recording:
        recording.copy = ""
    return bool(recording and recordings.playable(recording))


def _take(copies: Path, lost: set[str]) -> set[str]:
    """Store each file of a backup or a folder that has the checksum of a lost one."""
    wanted: dict[str, list[str]] = {}
    for name in lost:
        wanted.setdefault(stored_media.checksum(name), []).append(name)
    found = set()
    for content in _in_folder(copies) if copies.is_dir() else _in_backup(copies, set(wanted)):
        for name in wanted.pop(hashlib.sha256(content).hexdigest(), []):
            storage.put(name, content)
            found.add(name)
    return found


def _in_folder(folder: Path) -> Iterator[bytes]:
    paths = [p for p in folder.rglob("*") if p.is_file() and p.stat().st_size <= MAX_BYTES]
    return (path.read_bytes() for path in track(paths, "Looking for copies", len(paths)))


def _in_backup(path: Path, checksums: set[str]) -> Iterator[bytes]:
    with opened(path) as archive:
        for name in archive.names("media"):
            if stored_media.checksum(name) in checksums:
                yield archive.file(f"media/{name}") or b""


def _make_again(pivot: Pivot, lost: set[str]) -> None:
    from annotations.lib.media import encode, read

    scene = Pivot.objects.get(pk=pivot.scene_id)
    if scene.file and stored_media.read(scene.file)[1]:
        scene.file = ""  # so that it comes from its folder or its link
    with renditions.original(scene) as path:
        content = path.read_bytes()
        if scene.sha256 and hashlib.sha256(content).hexdigest() != scene.sha256:
            raise Unusable("its file or link no longer holds the picture that workers were shown")
        if not pivot.frame and pivot.file in lost:
            storage.put(pivot.file, content)
        made = {}
        if pivot.frame or pivot.preview in lost:
            media = read.inspect(path)
            if pivot.frame:
                made = renditions.of_frame(media.frame(media.index(pivot.frame)))
            elif media.moving:
                made = {"preview": storage.keep(encode.video(media), ".mp4")}
            else:
                made = {"preview": storage.keep(encode.jpeg(media.frame(0)), ".jpg")}
    # Another version of an encoder gives other bytes, and so another name.
    Pivot.objects.filter(pk=pivot.pk).update(**made)
