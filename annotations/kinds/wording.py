"""Every string that workers read, and its translation as shipped or as the user has edited it."""

import gettext
import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils import translation
from django.utils.translation import trans_real

from annotations.lib import catalogs
from annotations.lib.errors import Refused

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog

CODE = Path(__file__).resolve().parents[2]
logger = logging.getLogger(__name__)
_loaded = {"stamp": ""}


@contextmanager
def speaking(tag: str) -> Iterator[None]:
    """Activate a language, with any edit that was made since this process started."""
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
    with translation.override(tag):
        yield


def folders() -> list[Path]:
    """Where translations are: those shipped, then the user's."""
    return [settings.FIXTURES / "locale", settings.CROWD_HOME / "locale"]


def translated(tag: str) -> "Catalog":
    """Return what is translated for the tag. As in gettext, pt-BR falls back on pt."""
    tags = dict.fromkeys([tag.partition("-")[0], tag])
    paths = [p for name in tags for folder in folders() for p in sorted((folder / name).glob("*.po"))]
    return catalogs.merge(paths, tag)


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
            found.add(text, locations=[(path.as_posix(), line)], auto_comments=notes, context=context)
    return found
