"""A corpus in any format, for a command to save or a browser to download."""

from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from annotations.corpora import formats, releases, writers
from annotations.corpora.formats import Parts
from annotations.corpora.frozen import Frozen
from annotations.corpora.pairs import Pairs
from annotations.corpora.releases import About
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.writing.binary import Files, zip_chunks
from annotations.lib.writing.output import is_stream, write, write_files


class Format(NamedTuple):
    label: str
    suffix: str  # of an output's name that asks for it
    content_type: str


ZIP = "application/zip"
FORMATS = {
    "csv": Format("CSV", ".csv", "text/csv; charset=utf-8"),
    "jsonl": Format("JSON Lines", ".jsonl", "application/x-ndjson; charset=utf-8"),
    "xlsx": Format(
        "Excel workbook",
        ".xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ),
    "excel-csv": Format("CSV for Excel", ".csv", "text/csv; charset=utf-8"),
    "parquet": Format("Parquet", ".parquet", "application/vnd.apache.parquet"),
    "text": Format("Line-aligned text", ".txt", ZIP),
    "tmx": Format("TMX", ".tmx", ZIP),
    "release": Format("Hugging Face release", ".zip", ZIP),
}
ONE_FILE = {
    "csv": formats.as_csv,
    "jsonl": formats.as_jsonl,
    "xlsx": formats.as_xlsx,
    "excel-csv": formats.as_excel_csv,
    "parquet": formats.as_parquet,
}
BINARY = ("xlsx", "parquet")
# Endings that promise something else than the CSV which they would get.
OTHER_SUFFIXES = (".gz", ".json", ".tsv", ".xls", ".xml")


class Download(NamedTuple):
    name: str
    content_type: str
    chunks: Iterator[bytes]


def format_of(output: str | None, among: Collection[str] = FORMATS) -> str:
    suffix = Path(output or "").suffix.lower()
    if suffix in OTHER_SUFFIXES:
        raise Refused(
            f"No format ends in {suffix}. Choose a {option('format')}: {', '.join(among)}."
        )
    return next((name for name, format in FORMATS.items() if format.suffix == suffix), "csv")


def usual_split(format: str) -> str:
    return "all" if format == "release" else "train"


def download(pairs: Pairs, format: str, about: About | None = None) -> Download:
    """One file, a zip if the format has several. Refusals come from this call, before any byte."""
    if format not in FORMATS:
        raise Refused(f"There is no format {format!r}. Choose one of: {', '.join(FORMATS)}.")
    name, chunks = _one_file(pairs, format, about)
    return Download(name, FORMATS[format].content_type, chain([next(chunks, b"")], chunks))


def _one_file(pairs: Pairs, format: str, about: About | None) -> tuple[str, Iterator[bytes]]:
    recipe = pairs.recipe
    stem = pairs.corpus.name if isinstance(pairs, Frozen) else "-".join(recipe.languages)
    name = f"{stem}.{recipe.split}"
    name += "" if recipe.pivot == "both" else f".{recipe.pivot}"
    if format in ONE_FILE:
        salt = (about or About()).salted().salt
        rows = writers.named(pairs, salt) if salt else pairs
        return name + FORMATS[format].suffix, ONE_FILE[format](recipe.languages, rows, bool(salt))
    return f"{name}.{format}.zip", zip_chunks(_files(pairs, format, about))


def check_not_terminal(format: str, output: str | None, stdout: Any) -> None:
    if format in BINARY and not output and (stdout is None or stdout.isatty()):
        raise Refused(f"{FORMATS[format].label} is not text. Name a file with {option('output')}.")


def save(
    pairs: Pairs, format: str, output: str | None, *, about: About | None = None, stdout: Any = None
) -> list[Path]:
    """Return the files that were written. Nothing is left of an export that fails."""
    path = None if output is None or is_stream(output) else Path(output)
    if format in ONE_FILE or (path and path.suffix.lower() == ".zip"):
        check_not_terminal(format, output, stdout)
        name, chunks = _one_file(pairs, format, about)
        zipped = path and path.suffix.lower() == ".zip" and format in ONE_FILE
        write(zip_chunks([(name, chunks)]) if zipped else chunks, output, stdout)
        return [path] if path else []
    files = list(_files(pairs, format, about))
    names_a_file = path is None or path.suffix.lower() == FORMATS[format].suffix
    if names_a_file and len(files) == 1:
        write(files[0][1], output, stdout)
        return [path] if path else []
    if path is None:
        raise Refused(
            f"This export is {len(files)} files. Name a folder or a .zip with {option('output')}."
        )
    if format == "release":
        return releases.save(files, path)
    if names_a_file:
        return write_files([(f"{path.stem}.{name}", chunks) for name, chunks in files], path.parent)
    return write_files(files, path)


def _files(pairs: Pairs, format: str, about: About | None) -> Files:
    about = (about or About()).salted()
    if format == "release":
        return releases.files(pairs, about)
    return {"text": formats.as_text, "tmx": formats.as_tmx}[format](Parts(pairs, about.salt))
