"""Every string that workers read, and its translation as shipped or as the user has edited it."""

import gettext
import hashlib
import io
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils import translation
from django.utils.translation import trans_real

from annotations.lib import catalogs
from annotations.lib.errors import Refused
from annotations.lib.languages import files_for, lineage
from annotations.reports.installation.own_folder import own_folder

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog, Message

CODE = Path(__file__).resolve().parents[3]
logger = logging.getLogger(__name__)
_loaded = {"stamp": ""}
_checked = {"at": 0.0}
_speaking = ContextVar("speaking", default=False)


@dataclass(frozen=True)
class Phrase:
    """One text for a translator to write: a string, or one plural form of it."""

    key: str
    english: str
    text: str  # empty while it is still in English
    note: str
    places: tuple[str, ...]  # the files that use it


def phrases(tag: str) -> list[Phrase]:
    catalog = translated(tag)
    texts = texts_of(catalog)
    rule = gettext.c2py(catalog.plural_expr)
    found = []
    for message in english():
        if not message.id:
            continue
        sources = catalogs.forms(message.id)
        for form in range(catalog.num_plurals if message.pluralizable else 1):
            notes = list(message.auto_comments)
            if message.context:
                notes.append(f"Used as: {message.context}.")
            numbers = [n for n in (*range(1, 200), 0, 10**6) if rule(n) == form][:3]
            if message.pluralizable:
                notes.append(f"For a number such as {', '.join(map(str, numbers))}.")
            found.append(
                Phrase(
                    key=phrase_key(message, form),
                    english=sources[0 if numbers == [1] else -1],
                    text=texts.get(phrase_key(message, form), ""),
                    note=" ".join(notes),
                    places=tuple(dict.fromkeys(path for path, _ in message.locations)),
                )
            )
    return found


def catalog_of(tag: str, texts: dict[str, str], *, blanks: bool = False) -> "Catalog":
    """Return texts, given by phrase key, as a catalog. `blanks` keeps untranslated strings."""
    catalog = catalogs.empty(tag)
    for source in english():
        count = catalog.num_plurals if source.pluralizable else 1
        given = [texts.get(phrase_key(source, form), "") for form in range(count)]
        if source.id and (blanks or any(given)):
            filled = [text or next(filter(None, reversed(given)), "") for text in given]
            catalog.add(
                source.id,
                tuple(filled) if source.pluralizable else filled[0],
                auto_comments=source.auto_comments,
                context=source.context,
            )
    return catalog


def texts_of(catalog: "Catalog") -> dict[str, str]:
    """Return a catalog's translations by phrase key."""
    return {
        phrase_key(message, form): text
        for message in catalog
        if message.id and not message.fuzzy
        for form, text in enumerate(catalogs.forms(message.string))
    }


def phrase_key(message: "Message", form: int) -> str:
    name = f"{message.context}|{catalogs.forms(message.id)[0]}|{form}"
    # The letter keeps a spreadsheet from reading it as a number.
    return "k" + hashlib.sha256(name.encode()).hexdigest()[:10]


@contextmanager
def speaking(tag: str, stale_seconds: float = 0) -> Iterator[None]:
    """Activate a language, with any edit that was made since this process started.

    Looking for edits reads folders, so a frequent request allows some `stale_seconds`.
    """
    if not _speaking.get() and time.monotonic() >= _checked["at"] + stale_seconds:
        _checked["at"] = time.monotonic()
        refresh()
    outer = _speaking.set(True)
    try:
        with translation.override(catalogs.django_name(tag)):
            yield
    finally:
        _speaking.reset(outer)


def version() -> str:
    """Of the translations in use."""
    return _loaded["stamp"]


def refresh() -> None:
    try:
        stamp = catalogs.compile_catalogs(folders(), settings.LOCALE_PATHS[0])
    except Refused as error:
        # A slip in a translation must not take the pages from people at work.
        logger.error("%s", error)
    else:
        if stamp != _loaded["stamp"]:
            # Django and gettext keep catalogs for good; Django's autoreloader drops them like this.
            gettext._translations = {}  # type: ignore[attr-defined]
            trans_real._translations = {}  # type: ignore[attr-defined]
            _loaded["stamp"] = stamp


def folders() -> list[Path]:
    """Where translations are: those shipped, then the user's."""
    return [settings.FIXTURES / "locale", own_folder() / "locale"]


def translated(tag: str, without: Path | None = None) -> "Catalog":
    """Return what is translated for the tag. pt-BR falls back on pt."""
    named = (folder for name in lineage(tag) for folder in files_for(name, folders()))
    paths = [path for folder in named for path in sorted(folder.glob("*.po"))]
    return catalogs.merge([path for path in paths if path != without], tag)


@cache
def english() -> "Catalog":
    """Return the strings marked in the worker templates and the code, with where each stands."""
    from babel.messages.catalog import Catalog
    from babel.messages.extract import extract
    from django.utils.translation.template import templatize

    templates = settings.BASE_DIR / "templates"
    sources = {
        path.relative_to(templates): templatize(path.read_text("utf-8"))
        for folder in ("work", "kinds")
        for path in sorted((templates / folder).rglob("*.html"))
    }
    for path in sorted([*CODE.glob("annotations/**/*.py"), *CODE.glob("mturk/**/*.py")]):
        if "django.utils.translation import" in (code := path.read_text("utf-8")):
            sources[path.relative_to(CODE)] = code

    keywords = {"_": None, "gettext": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
    keywords |= {f"{name}_lazy": spec for name, spec in keywords.items()} | {"gettext_noop": None}
    found = Catalog()
    for path, code in sources.items():
        if path.suffix == ".html":
            # templatize keeps the template's indentation, which is not valid Python.
            code = "\n".join(line.strip() for line in code.splitlines())
        for line, text, notes, context in extract(
            "python", io.BytesIO(code.encode()), keywords, ["Translators:"], strip_comment_tags=True
        ):
            found.add(
                text, locations=[(path.as_posix(), line)], auto_comments=notes, context=context
            )
    return found
