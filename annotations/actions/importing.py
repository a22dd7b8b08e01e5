"""Every import of uploaded files, as a job."""

from pathlib import Path
from typing import Any

from annotations.actions import baselines, controls, handover, ingest, ratings
from annotations.actions.long_work import Result
from annotations.lib.reading import Options
from annotations.models import Collection

Paths = dict[str, Path]


def import_file(
    *, what: str, files: dict[str, str], reading: dict[str, Any], **choices: Any
) -> Result:
    """`files` are tickets, `reading` holds Options, and `choices` are the action's keywords.

    A collection goes by name, since importing pivots may make it.
    """
    paths = {part: handover.path(ticket) for part, ticket in files.items()}
    return IMPORTS[what](paths, options=Options(**reading), **choices)


def _pivots(paths: Paths, **choices: Any) -> Result:
    choices |= {"pivots": paths.get("pivot_list"), "only": paths.get("only")}
    done = ingest.import_pivots(paths["file"], media=paths.get("media"), beside=False, **choices)
    return {"lines": str(done).splitlines(), "collection": done.collection.pk}


def _sentences(paths: Paths, collection: str, **choices: Any) -> Result:
    found = Collection.objects.named(collection)
    done = ingest.import_sentences(found, paths["file"], pivots=paths.get("pivot_list"), **choices)
    return {"lines": str(done).splitlines(), "collection": found.pk}


def _corpus(paths: Paths, collection: str, name: str, **choices: Any) -> Result:
    found = Collection.objects.named(collection)
    summary = baselines.import_corpus(found, _sides(paths), name=name, **choices)
    return {"lines": summary.splitlines(), "corpus": found.corpora.get(name=name).pk}


def _controls(paths: Paths, **choices: Any) -> Result:
    return {"lines": controls.import_controls(_sides(paths), **choices).splitlines()}


def _ratings(paths: Paths, **choices: Any) -> Result:
    stored, layout = ratings.import_ratings(paths["file"], **choices)
    return {"lines": [str(layout), f"Imported as {stored}."], "report": stored.name}


def _sides(paths: Paths) -> list[Path]:
    return [paths[part] for part in ("file", "second") if part in paths]


IMPORTS: dict[str, Any] = {
    "pivots": _pivots,
    "sentences": _sentences,
    "corpus": _corpus,
    "controls": _controls,
    "ratings": _ratings,
}
