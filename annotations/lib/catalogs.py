"""Compile translations for Django, with no gettext programs and no compiled files in the source."""

import hashlib
import io
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from annotations.lib.errors import Refused
from annotations.lib.languages import files_for, lineage, shortest
from annotations.lib.text import lead

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog, Message

STAMP = "stamp"
PLACEHOLDER = re.compile(r"%\(\w+\)[sd]")
MARKUP = re.compile(r"<[^<>]*>|[<>]")


def compile_catalogs(source_folders: Iterable[Path], target: Path) -> str:
    """Merge every `<folder>/<tag>/*.po` into `target/<locale>/LC_MESSAGES/django.mo`.

    Later folders win, string by string. Return a stamp that changes when a source does.
    """
    folders = [*map(Path, source_folders)]
    sources = [path for folder in folders for path in sorted(folder.glob("*/*.po"))]
    states = [(str(path), (stat := path.stat()).st_mtime_ns, stat.st_size) for path in sources]
    stamp = hashlib.sha256(repr(states).encode()).hexdigest()
    if _stamp(target) == stamp:
        return stamp

    from filelock import FileLock

    target.mkdir(parents=True, exist_ok=True)
    with FileLock(target / "lock"):
        if _stamp(target) != stamp:
            _compile({shortest(path.parent.name) for path in sources}, folders, target)
            replace_file(target / STAMP, stamp.encode())
    return stamp


def django_name(tag: str) -> str:
    """Return the name to activate. gettext would fall back from hi-Latn on hi's Devanagari."""
    tag = shortest(tag)
    return tag if len(lineage(tag)) > 1 else tag.lower().replace("-", "")


def read_catalog(data: bytes, name: str) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po

    try:
        return read_po(io.StringIO(data.decode("utf-8-sig"), newline=None), abort_invalid=True)
    except (PoFileError, ValueError, LookupError) as error:
        raise Refused(
            f"{name} is not a PO file in UTF-8 ({error}). Correct or remove it."
        ) from error


def empty(tag: str) -> "Catalog":
    from babel.messages.catalog import Catalog

    return Catalog(locale=tag.partition("-")[0], fuzzy=False, project="PivotCrowd", version="")


def po_bytes(catalog: "Catalog", comment: str = "PivotCrowd's worker pages.") -> bytes:
    from babel.messages.pofile import write_po

    catalog.header_comment = f"# {comment}"
    data = io.BytesIO()
    write_po(data, catalog, width=0)
    return data.getvalue()


def merge(paths: Iterable[Path], tag: str) -> "Catalog":
    """Return the files' finished translations as one catalog; later files win."""
    merged = empty(tag)
    for path in paths:
        for message in read_catalog(path.read_bytes(), str(path)):
            # A faulty string would break its page, so it stays in English and is listed as such.
            finished = message.id and all(forms(message.string)) and not message.fuzzy
            if finished and not fault(message):
                if message.pluralizable:
                    # CLDR has forms that many files leave out, such as French for millions.
                    texts = forms(message.string)
                    message.string = (*texts, *texts[-1:] * (merged.num_plurals - len(texts)))
                merged.delete(message.id, message.context)
                merged[message.id] = message
    return merged


def fault(message: "Message") -> str | None:
    """Say why a translation cannot stand in for its English, if it cannot."""
    english = " ".join(forms(message.id))
    needed = set(PLACEHOLDER.findall(english))
    for text in filter(None, forms(message.string)):
        used = set(PLACEHOLDER.findall(text))
        if used - needed:
            return f"remove {min(used - needed)}, which the English does not have"
        if needed - used and not message.pluralizable:
            return f"keep {min(needed - used)} exactly as the English has it"
        if needed and "%" in PLACEHOLDER.sub("", text).replace("%%", ""):
            return "write a per cent sign as %%"
        # Django trusts translations as HTML.
        if set(MARKUP.findall(text)) - set(MARKUP.findall(english)):
            return "leave out < and >"
    return None


def forms(value: str | Iterable[str] | None) -> list[str]:
    """Return a message's one text, or each of its plural forms."""
    return [value or ""] if value is None or isinstance(value, str) else list(value)


def replace_file(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, never a part. The caller holds a lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_bytes(data)
    draft.replace(path)


def _stamp(target: Path) -> str:
    path = target / STAMP
    return path.read_text() if path.exists() else ""


def _compile(tags: set[str], folders: list[Path], target: Path) -> None:
    from babel.messages.mofile import write_mo

    stale = set(target.glob("*/LC_MESSAGES/django.mo"))
    for tag in tags:
        sources = (sorted(folder.glob("*.po")) for folder in files_for(tag, folders))
        catalog = merge(chain(*sources), tag)
        for message in catalog:
            if message.id and '"' not in "".join(forms(message.id)):
                # A straight quote would end the HTML attribute that holds the string.
                texts = [
                    lead(_curl_quotes(text), PLACEHOLDER.sub("", text))
                    for text in forms(message.string)
                ]
                message.string = tuple(texts) if message.pluralizable else texts[0]
        compiled = io.BytesIO()
        write_mo(compiled, catalog)
        path = target / _locale(tag) / "LC_MESSAGES" / "django.mo"
        replace_file(path, compiled.getvalue())
        stale.discard(path)
    for path in stale:
        path.unlink()


def _curl_quotes(text: str) -> str:
    return re.sub(r'"([^"]*)"', r"“\1”", text).replace('"', "”")


def _locale(tag: str) -> str:
    """Return the folder in which Django looks for the tag: pt_BR for pt-BR."""
    language, *rest = django_name(tag).lower().split("-")
    if not rest:
        return language
    return "-".join(
        [f"{language}_{rest[0].title() if len(rest[0]) > 2 else rest[0].upper()}", *rest[1:]]
    )
