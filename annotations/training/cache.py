"""Image features and translations, worked out once for all the models that use them."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from annotations.lib.progress import track
from annotations.training.folders import fingerprint


def identity(model: str) -> object:
    """A hub name, or for a folder its files, which change when it is trained again."""
    if not model or not Path(model).is_dir():
        return model
    files = sorted(Path(model).resolve().iterdir())
    return [(str(file), file.stat().st_mtime_ns) for file in files]


def cached(
    folder: Path,
    made_by: object,
    keys: Sequence[str],
    compute: Callable[[list[str]], Sequence[Any]],
    label: str,
    batch: int,
) -> dict[str, Any]:
    """The value of each key. Each batch is kept at once, so an interruption loses only one."""
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / f"{fingerprint(made_by)}.sqlite3", timeout=60)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS known (key TEXT PRIMARY KEY, value TEXT)")
        found = {}
        for key in keys:
            if row := db.execute("SELECT value FROM known WHERE key = ?", [key]).fetchone():
                found[key] = json.loads(row[0])
        missing = [key for key in dict.fromkeys(keys) if key not in found]
        starts = range(0, len(missing), batch)
        for start in track(starts, label, len(starts)):
            some = missing[start : start + batch]
            new = dict(zip(some, compute(some), strict=True))
            rows = [(key, json.dumps(value)) for key, value in new.items()]
            with db:
                db.executemany("INSERT OR REPLACE INTO known VALUES (?, ?)", rows)
            found |= new
    return found
