"""Everything that importing pivots reads: a table, a folder or a zip, and the media for it."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from annotations.lib.errors import Refused
from annotations.lib.reading import folders
from annotations.lib.reading.captions import Caption, read_captions
from annotations.lib.reading.options import DEFAULTS, Options
from annotations.lib.reading.scratch import Rows, Scratch
from annotations.lib.reading.table import Layout, Table, some
from annotations.lib.statistics import phrases

TABLES = (".tsv", ".csv", ".jsonl", ".xlsx")


@dataclass
class Catalogue:
    captions: Table[Caption]
    files: folders.Files
    asked_for_media: bool  # rather than finding it beside the table


def read_catalogue(
    path: Path,
    store: Path,
    options: Options = DEFAULTS,
    *,
    language: str,
    media: Path | None = None,
    beside: bool = True,
    pivots: Path | None = None,
    only: Path | None = None,
) -> Catalogue:
    """Zips are unpacked under `store`. `only` is a list of the pivots to keep."""
    if path.is_dir() or _is_zip(path):
        files, others = _media(path, store)
        catalogue = Catalogue(_listing(path, files), files, True)
    else:
        table = read_captions(
            path, options, language=language, bare=True, pivots=pivots, split=True
        )
        if media:
            files, others = _media(media, store)
        else:
            files = folders.media_beside(path, (c.pivot for c in table)) if beside else {}
            others = []
        catalogue = Catalogue(table, files, bool(media))
    if others:
        names = some([name.encode(errors="replace").decode() for name in others], most=20)
        catalogue.captions.layout.notes.append(f"found no picture or clip in {names}")
    if only:
        _keep(catalogue.captions, only, options)
    return catalogue


def _is_zip(path: Path) -> bool:
    return path.is_file() and folders.is_media_zip(path)  # a pipe can be read only once


def _media(path: Path, store: Path) -> tuple[folders.Files, list[str]]:
    folder, packed = folders.unpack(path, store) if _is_zip(path) else (path, [])
    files, others = folders.media_in(folder)
    if not files:
        raise Refused(
            f"{path} holds no GIFs, clips or images (links that lead out of it are not followed). "
            "Check the path."
        )
    return files, packed + others


def _listing(path: Path, files: folders.Files) -> Table[Caption]:
    kind = "folder" if path.is_dir() else "zip"
    layout = Layout(path.resolve().name, kind, unit="file", rows=len(files))
    layout.columns = {"pivot": ["the file's name"]}
    if tables := sorted(p.name for p in path.glob("*") if p.suffix.lower() in TABLES):
        layout.notes.append(f"did not read {tables[0]} (import it for its descriptions)")
    return Table((Caption(number, key, "") for number, key in enumerate(files, 1)), layout)


def _keep(table: Table[Caption], only: Path, options: Options) -> None:
    scratch = Scratch()
    listed = read_captions(only, Options(options.encoding), bare=True)
    scratch.fill("listed", "key", ((caption.pivot,) for caption in listed), "key")
    scratch.fill("present", "key", ((caption.pivot,) for caption in table), "key")
    scratch.match("listed", "present", any_folder=False)
    kept = "(key IN listed OR key IN (SELECT name FROM renamed))"
    marks = scratch.run(f"SELECT {kept} FROM present ORDER BY rowid")
    table.rows = Rows(compress(table, (mark for (mark,) in marks)))
    if not table:
        raise Refused(f"{only.name} lists none of the pivots in {table.layout.name}. Check both.")
    skipped = scratch.count(f"SELECT DISTINCT key FROM present WHERE NOT {kept}")
    table.layout.notes.append(f"skipped {phrases.count(skipped, 'pivot')} not in {only.name}")
