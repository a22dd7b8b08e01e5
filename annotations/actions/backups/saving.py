"""Making a backup while people work."""

import json
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotations.actions import ingest, own_files
from annotations.actions.backups import tables
from annotations.actions.backups.archive import FORMAT, KEY, MANIFEST
from annotations.lib.media.limits import MAX_BYTES
from annotations.lib.progress import track
from annotations.lib.writing.output import is_stream, output_file
from annotations.lib.writing.rows import batches
from annotations.models import Pivot
from annotations.reports.integrity import stored_media
from annotations.reports.own_folder import own_folder
from annotations.reports.snapshot import snapshot


def save(path: str) -> list[str]:
    """Return what to tell the person."""
    with output_file(path) as file:
        if not is_stream(path):
            Path(file.name).chmod(0o600)  # It holds the secret key and workers' payees.
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with snapshot():
                manifest = _tables(archive)
                # Stored files never change, so they can be copied once the snapshot has ended.
                media = sorted(stored_media())
                unstored = Pivot.objects.filter(file="").exclude(source="")
                sources = sorted(set(unstored.values_list("source", flat=True)))
            missing = _media(archive, media)
            outside = _imported(archive, sources)
            for name, own in own_files.found(own_folder()).items():
                archive.writestr(f"own/{name}", own.read_bytes())
            archive.writestr(KEY, settings.SECRET_KEY)
            archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    rows = sum(table["rows"] for table in manifest["tables"].values())
    lines = [f"Backed up {rows:,} rows and {len(media) - len(missing):,} media files."]
    if missing:
        lines.append(f"Missing from storage: {len(missing):,} files, such as {missing[0]}.")
    if outside:
        lines.append(
            f"Not copied: {len(outside):,} files that are too large to show, or are in your own "
            f"folders and no campaign has shown, such as {outside[0]}. Keep those too."
        )
    return lines


def _tables(archive: zipfile.ZipFile) -> dict[str, Any]:
    loader = MigrationLoader(connection)
    described = {}
    for name, model in tables.of(apps).items():
        rows = model._base_manager.count()
        lines: Iterable[bytes] = tables.lines(model)
        if rows > 100 * tables.BATCH:
            lines = track(lines, f"Saving {model._meta.verbose_name_plural}", rows)
        with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
            member.writelines(map(b"".join, batches(lines, tables.BATCH)))
        described[name] = {"columns": tables.columns(model), "rows": rows}
    return {
        "format": FORMAT,
        "made": timezone.now().isoformat(),
        "migrations": sorted(loader.applied_migrations),
        "imported": str(ingest.unpacked_zips()),
        "tables": described,
    }


def _media(archive: zipfile.ZipFile, names: list[str]) -> list[str]:
    """Return those that are missing: a backup of the rest is better than none."""
    missing = []
    for name in track(names, "Saving media", len(names)):
        try:
            stored = default_storage.open(name)
        except FileNotFoundError:
            missing.append(name)
            continue
        with stored, archive.open(zipfile.ZipInfo(f"media/{name}"), "w") as member:
            shutil.copyfileobj(stored, member)
    return missing


def _imported(archive: zipfile.ZipFile, sources: list[str]) -> list[str]:
    """Return those that lie outside the installation, or are too large to show or to restore."""
    outside, root = [], ingest.unpacked_zips()
    for source in sources:
        path = Path(source)
        if path.is_relative_to(root) and path.is_file() and path.stat().st_size <= MAX_BYTES:
            archive.write(path, f"imported/{path.relative_to(root)}", zipfile.ZIP_STORED)
        else:
            outside.append(source)
    return outside
