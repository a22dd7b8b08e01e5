"""What the commands that train and run models share."""

from argparse import ArgumentTypeError
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection

from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.reading import keys
from annotations.lib.reading.folders import media_in

T = TypeVar("T")


def cache() -> Path:
    return settings.CROWD_HOME / "training" / "cache"


def reconnect() -> None:
    """A database server may drop a connection that sat idle through hours of training."""
    # A connection that still works is kept, since a job's lock may be held on it.
    if connection.connection and not connection.is_usable():
        connection.close()


def fraction(text: str) -> float:
    if not 0 <= float(text) < 1:
        raise ArgumentTypeError("it must be at least 0 and below 1")
    return float(text)


def tags(languages: Sequence[str] | None) -> list[str]:
    return list(dict.fromkeys(resolve(language).tag for language in languages or ()))


def overridden(defaults: T, flags: Mapping[str, Any]) -> T:
    """A dataclass, with whichever of its fields were given as flags."""
    value: Any = defaults
    given = {f.name: flags[f.name] for f in fields(value) if flags.get(f.name) is not None}
    return replace(value, **given)


def media_for(pivots: Iterable[str], folder: Path) -> dict[str, Path]:
    """Each pivot's file in the folder, matched as import_pivots --media does."""
    wanted, files = dict.fromkeys(pivots), media_in(folder)
    found = keys.match(wanted, files, any_folder=True)
    if missing := [pivot for pivot in wanted if pivot not in found]:
        raise Refused(
            f"{folder} has no file, or no single file, for {len(missing):,} of {len(wanted):,} "
            f"pivots, such as {missing[0][:100]!r}. Add their files or remove their rows."
        )
    return {pivot: files[name] for pivot, name in found.items()}
