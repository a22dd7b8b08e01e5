"""Restoring a backup into an empty installation: every row or none, and each file that is whole."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Value
from django.db.models.functions import Concat, Replace, Substr

from annotations.actions.content import ingest, storage
from annotations.actions.installation import locks, own_files
from annotations.actions.installation.backups import tables
from annotations.actions.installation.backups.archive import Archive, opened
from annotations.lib.errors import Refused
from annotations.lib.progress import track
from annotations.lib.writing import write
from annotations.models import Event, Job, Pivot
from annotations.reports.content import stored_media
from annotations.reports.installation.own_folder import own_folder


def restore(path: Path, *, actor: str) -> list[str]:
    """Return what to tell the person."""
    with opened(path) as archive:
        restored = _restore(archive, actor)
    lines = [f"Restored the backup of {str(archive.manifest.get('made'))[:16]} UTC."]
    # A bucket may still hold a file that the backup lacks.
    absent = [name for name in stored_media.names() if f"media/{name}" not in restored]
    if lost := stored_media.faults(absent):
        lines.append(f"Every answer and payment is back. Media files that are not: {len(lost):,}.")
        lines += [*stored_media.describe(lost), stored_media.WAY_BACK]
    others = {
        f"{folder}/{name}" for folder in ("own", "imported") for name in archive.names(folder)
    }
    if damaged := sorted(others - restored):
        lines.append(
            f"Other files left out because they are damaged: {len(damaged):,} "
            f"({', '.join(damaged[: stored_media.NAMED])}). Unzip them from an earlier backup."
        )
    return lines


def _restore(archive: Archive, actor: str) -> set[str]:
    _require_empty(archive)
    with (
        locks.held("migrate"),
        ExitStack() as undo,
        # SQLite can only change a schema in a transaction if this comes first.
        connection.constraint_checks_disabled(),
    ):
        with transaction.atomic():
            _require_empty(archive)
            _load(archive, _schema_of(archive))
            if connection.vendor == "postgresql":
                # It alters no table with checks pending, as one migration's writes would leave.
                with connection.cursor() as cursor:
                    cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
            call_command("migrate", verbosity=0)
            restored = _files(archive, undo)
            # Their uploads are not in a backup, and an archive must not choose what code runs.
            unfinished = Job.objects.exclude(state__in=[Job.State.DONE, Job.State.FAILED])
            unfinished.update(state=Job.State.FAILED, error=Job.STOPPED)
            Event.objects.create(actor=actor, action="backup.restored")
        undo.pop_all()
    return restored


def _require_empty(archive: Archive) -> None:
    ours = apps.get_app_config("annotations").get_models()
    if User.objects.exists() or any(model._base_manager.exists() for model in ours):
        raise Refused(
            "This installation is in use, and nothing was changed. Restore into a new CROWD_HOME "
            "and, with PostgreSQL, a new database."
        )
    for name, path in own_files.found(own_folder()).items():
        if name in archive.names("own") and archive.file(f"own/{name}") not in (
            None,
            path.read_bytes(),
        ):
            raise Refused(f"The backup would replace {path}. Move that file away first.")
    if settings.SECRET_KEY_IS_SET and archive.key != settings.SECRET_KEY:
        raise Refused(
            "CROWD_SECRET_KEY is not the backup's, so workers' links would stop working. Set it "
            "to the output of: unzip -p BACKUP secret_key"
        )


def _schema_of(archive: Archive) -> Apps:
    """Take the empty tables back to the backup's migrations, and return that day's models."""
    executor = MigrationExecutor(connection)
    graph, wanted = executor.loader.graph, set(map(tuple, archive.manifest["migrations"]))
    if wanted - executor.loader.disk_migrations.keys():
        raise Refused("That backup was made by a newer release. Upgrade, and try again.")
    everything = executor.migration_plan(graph.leaf_nodes(), clean_start=True)
    later = [(step, True) for step, _ in everything if (step.app_label, step.name) not in wanted]
    if not later:
        return apps
    executor.migrate([], plan=later[::-1])
    return executor.loader.project_state(sorted(wanted & graph.nodes.keys())).apps


def _load(archive: Archive, schema: Apps) -> None:
    models, described = tables.of(schema), archive.manifest["tables"]
    expected = {name: tables.columns(model) for name, model in models.items()}
    if expected != {name: described[name]["columns"] for name in described}:
        raise ValueError("its tables are not those of its migrations")
    with connection.cursor() as cursor:
        for name, model in models.items():
            # Django has filled some of its own tables, with other ids.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
            lines, rows = archive.lines(name), described[name]["rows"]
            if rows > 100 * tables.BATCH:
                lines = track(lines, f"Restoring {model._meta.verbose_name_plural}", rows)
            if tables.load(model, lines) != rows:
                raise ValueError(f"{name} does not have its {rows} rows")
            if connection.vendor == "postgresql":
                cursor.execute(f"ANALYZE {connection.ops.quote_name(name)}")
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    connection.check_constraints()


def _files(archive: Archive, undo: ExitStack) -> set[str]:
    """Return the members that were whole, and so were restored."""
    restored = set()

    def whole(folder: str, step: str) -> Iterator[tuple[str, bytes]]:
        names = archive.names(folder)
        for name in track(names, step, len(names)):
            if (content := archive.file(f"{folder}/{name}")) is not None:
                restored.add(f"{folder}/{name}")
                yield name, content

    def put(path: Path, content: bytes) -> None:
        if not path.exists():
            undo.callback(path.unlink, missing_ok=True)
        write([content], path)

    for name, content in whole("media", "Restoring media"):
        if not default_storage.exists(name):
            undo.callback(default_storage.delete, name)
        storage.put(name, content)
    old, new = str(archive.manifest["imported"]), ingest.unpacked_zips()
    if not new.exists():
        undo.callback(shutil.rmtree, new, ignore_errors=True)
    for name, content in whole("imported", "Restoring imported files"):
        put(new / name.lstrip("/"), content)
    moved = Pivot.objects.filter(source__startswith=old)
    inside = Replace(Substr("source", len(old) + 2), Value("\\"), Value("/"))  # if from Windows
    moved.update(source=Concat(Value(f"{new}/"), inside))
    # Only the backup's own files: its rows must not name others for upload.
    storage.share_sources(
        Pivot.objects.filter(source__startswith=f"{new}/").exclude(source__contains="/../")
    )
    for name, content in whole("own", "Restoring your own files"):
        if settings.S3_BUCKET:
            own_files.store(name, content)
        else:
            put(own_folder() / name, content)
    if not settings.SECRET_KEY_IS_SET:
        key = settings.CROWD_HOME / "secret_key"
        undo.callback(write, [key.read_bytes()], key)
        put(key, archive.key.encode())
    return restored
