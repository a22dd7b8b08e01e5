"""What is still in English on a language's worker pages, and the file in which to translate it."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from django.conf import settings

from annotations.lib import catalogs
from annotations.lib.languages import resolve
from annotations.lib.writing import csv_chunks
from annotations.reports import wording


def untranslated(language: str, kind: str | None = None) -> list[wording.Phrase]:
    """Return what workers would read in English; with `kind`, only on that kind's pages."""
    tag = resolve(language).tag
    if tag.partition("-")[0] == "en":
        return []
    pages = (settings.BASE_DIR / "templates/kinds").glob("*_instructions.html")
    others = {_kind_of(page.name) for page in pages} - {kind} if kind else set()
    return [
        phrase
        for phrase in wording.phrases(tag)
        if not phrase.text and any(_kind_of(place) not in others for place in phrase.places)
    ]


def english_warning(language: str, kind: str | None = None) -> str:
    """Return what to tell the owner before a launch; empty when everything is translated."""
    left = untranslated(language, kind)
    if not left:
        return ""
    found = resolve(language)
    some = ", ".join(f"“{phrase.english[:40]}”" for phrase in left[:3])
    return (
        f"Still in English on the {found.name} worker pages: {len(left)} of the texts, such as "
        f"{some}. Translate them under Languages in the browser, or in the file from "
        f"`translate_pages --lang {found.tag} --output {found.tag}.csv`."
    )


def as_csv(language: str) -> Iterator[bytes]:
    rows = ([p.key, p.english, p.text, p.note] for p in wording.phrases(resolve(language).tag))
    return csv_chunks(["key", "english", "translation", "note"], rows, spreadsheet=True)


def as_po(language: str) -> Iterator[bytes]:
    tag = resolve(language).tag
    texts = {phrase.key: phrase.text for phrase in wording.phrases(tag)}
    yield catalogs.po_bytes(wording.catalog_of(tag, texts, blanks=True))


def _kind_of(place: str) -> str:
    """kinds/rate.py and kinds/rate_instructions.html belong to rate."""
    return PurePosixPath(place).stem.partition("_")[0]
