"""A throwaway PostgreSQL server with its default settings, so with durable commits."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg2

from benchmarks.processes import HOST, free_port, timed


@contextmanager
def cluster() -> Iterator[str]:
    """Yield the server's URL, with no database name."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    control = shutil.which("pg_ctl", path=os.pathsep.join([*debian, os.environ["PATH"]]))
    if control is None:
        raise SystemExit("PostgreSQL is not installed. Install it, or add --database sqlite.")
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="pivotcrowd-bench-") as folder:
        owner: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # which PostgreSQL refuses
            shutil.chown(folder, "postgres")
            owner["user"] = "postgres"
        pg_ctl = [control, "-D", f"{folder}/data", "-l", f"{folder}/log"]
        timed([*pg_ctl, "init", "-o", "-U postgres -A trust -E UTF8 --locale C.UTF-8 -N"], **owner)
        flags = f"-p {port} -c listen_addresses={HOST} -c unix_socket_directories=''"
        timed([*pg_ctl, "start", "-o", flags], **owner)
        try:
            yield f"postgres://postgres@{HOST}:{port}"
        finally:
            timed([*pg_ctl, "stop", "-m", "immediate"], **owner)


def execute(url: str, sql: str) -> list[tuple[Any, ...]]:
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        connection.autocommit = True
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else []
