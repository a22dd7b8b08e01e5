"""Jobs that are a command, run on an uploaded file."""

import json
from io import StringIO
from typing import Any

from django.core.management import CommandError, call_command

from annotations.actions import handover
from annotations.lib.errors import Refused

SHOWN = 200  # refused sentences


def _run(
    name: str, file: str, reading: dict[str, Any], flags: dict[str, Any], **hidden: Any
) -> tuple[str, list[str]]:
    """Return its output, and what it said."""
    columns = reading.get("columns", {})
    flags = reading | flags | {"columns": None}
    flags["column"] = [f"{name}={where}" for name in columns for where in columns[name]]
    flags["no_header"] = flags.get("header") is False
    words = [str(handover.path(file))]
    for flag, value in flags.items():
        for each in value if isinstance(value, list) else [value]:
            if each:
                words.append(f"--{flag.replace('_', '-')}" + ("" if each is True else f"={each}"))
    out, said = StringIO(), StringIO()
    try:
        call_command(name, *words, stdout=out, stderr=said, **hidden)
    except CommandError as error:
        raise Refused(str(error)) from None
    return out.getvalue(), said.getvalue().splitlines()


def import_batch(*, actor: str, file: str, reading: dict[str, Any], **flags: Any) -> dict[str, Any]:
    _, lines = _run("import_batch", file, reading, flags, actor=actor)
    return {"lines": lines, "report": flags["task"] != "describe" and flags.get("name")}


def check_sentences(*, actor: str, file: str, reading: dict[str, Any], lang: str) -> dict[str, Any]:
    refused, lines = _run("check_sentences", file, reading, {"lang": lang, "json": True})
    rows = [
        [row["line"], row["sentence"], ", ".join(row["reasons"]).replace("_", " ")]
        for row in json.loads(refused)["refusals"][:SHOWN]
    ]
    return {
        "lines": lines,
        "table": rows and [["Line", "Sentence", "Why"], *rows],
        "file": handover.keep("checked.json", [refused.encode()]),
    }


def rebuild_release(*, actor: str, file: str) -> dict[str, Any]:
    return {"lines": _run("rebuild_release", file, {}, {})[1]}
