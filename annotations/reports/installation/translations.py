"""What is still in English on a language's worker pages, and the file in which to translate it."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from textwrap import shorten

from annotations.lib import catalogs
from annotations.lib.advice import run
from annotations.lib.languages import Language, resolve
from annotations.lib.writing import csv_chunks
from annotations.models import Campaign
from annotations.registry import KINDS, RECRUITERS
from annotations.reports.installation import page_texts

EVERY = "Every campaign"
WRITING = "Writing sentences"
JUDGING = "Rating, comparing and grading"
SPEAKING = "Speaking"
MARKETPLACES = "MTurk and Prolific"


def in_use() -> list[Language]:
    """Return the languages that have translations or campaigns."""
    tags = {path.parent.name for folder in page_texts.folders() for path in folder.glob("*/*.po")}
    tags |= {"en", *Campaign.objects.values_list("language", flat=True).distinct()}
    return sorted(set(map(resolve, tags)), key=lambda language: language.name)


def sections() -> list[str]:
    """The headings of the translation editor, in order."""
    return list(dict.fromkeys([EVERY, WRITING, *_kind_files().values(), JUDGING, MARKETPLACES]))


def section_of(phrase: page_texts.Phrase) -> str:
    return min(map(_section, phrase.places), key=sections().index)


def untranslated(
    language: str, kind: str = "", recruiter: str = "", spoken: bool = False
) -> list[page_texts.Phrase]:
    """Return what workers would read in English, if given only with that kind and recruiter."""
    tag = resolve(language).tag
    if tag.partition("-")[0] == "en":
        return []
    shown = set(sections())
    if kind:
        shared = WRITING if KINDS[kind].writes else JUDGING
        shown = {EVERY, MARKETPLACES, shared, _kind_files()[kind]} | (
            {SPEAKING} if spoken else set()
        )
    if recruiter and not RECRUITERS[recruiter].marketplace:
        shown.remove(MARKETPLACES)
    phrases = page_texts.phrases(tag)
    return [p for p in phrases if not p.text and shown.intersection(map(_section, p.places))]


def english_warning(
    language: str, kind: str = "", recruiter: str = "", spoken: bool = False
) -> str:
    """Return what to tell the owner before a launch; empty when everything is translated."""
    left = untranslated(language, kind, recruiter, spoken)
    if not left:
        return ""
    found = resolve(language)
    some = ", ".join(f"“{shorten(phrase.english, 40, placeholder='…')}”" for phrase in left[:3])
    return (
        f"Still in English on the {found.name} worker pages: {len(left)} of the texts, such as "
        f"{some}. {run('translate_pages', lang=found.tag)} to translate them."
    )


def as_csv(language: str) -> Iterator[bytes]:
    phrases = page_texts.phrases(tag := resolve(language).tag)
    phrases.sort(key=lambda phrase: sections().index(section_of(phrase)))
    rows = ([p.key, p.english, p.text, p.note, section_of(p), tag] for p in phrases)
    header = ["key", "english", "translation", "note", "section", "language"]
    return csv_chunks(header, rows, spreadsheet=True)


def as_po(language: str) -> Iterator[bytes]:
    tag = resolve(language).tag
    texts = {phrase.key: phrase.text for phrase in page_texts.phrases(tag)}
    yield catalogs.po_bytes(page_texts.catalog_of(tag, texts, blanks=True))


FORMATS = {".csv": as_csv, ".po": as_po}


def _kind_files() -> dict[str, str]:
    """Sections, by the name of a file under kinds/. The other files serve the judging kinds."""
    return {"sentences": WRITING, "speaking": SPEAKING, "speaking_tools": SPEAKING} | {
        file: kind.section or kind.label
        for kind in KINDS.values()
        for file in (kind.name, *kind.other_modules)
    }


def _section(place: str) -> str:
    path = PurePosixPath(place)
    if "kinds" in path.parts:
        return _kind_files().get(path.stem.removesuffix("_instructions"), JUDGING)
    if path.stem == "voice_consent":
        return SPEAKING
    if path.stem == "typing":
        return WRITING
    return MARKETPLACES if {"market", "recruiters", *RECRUITERS} & set(path.parts) else EVERY
