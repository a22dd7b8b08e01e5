"""Save a user's translations of the worker pages. A running server shows them at once."""

from collections.abc import Mapping
from pathlib import Path

from annotations.actions.installation import own_files
from annotations.lib import catalogs, file_language
from annotations.lib.advice import operation, option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.reading import Column, Options, read_table
from annotations.lib.rules import script_share
from annotations.lib.text import clean
from annotations.models import Event
from annotations.reports.installation import page_texts
from annotations.reports.quality.presets import preset

EDITS = "your-edits.po"  # sorts, and so wins, after other files that the user puts beside it
LONGEST_TEXT = 2000
LARGEST_FILE = 5_000_000
FEW = 5  # texts, which may all be names or English on purpose


def faults(language: str, texts: Mapping[str, str]) -> dict[str, str]:
    """Return what is wrong with each text that cannot be saved, by phrase key."""
    found = {
        page_texts.phrase_key(message, 0): f"Please {fault}."
        for message in page_texts.catalog_of(resolve(language).tag, dict(texts))
        if message.id and (fault := catalogs.fault(message))
    }
    long = f"Please use at most {LONGEST_TEXT} characters."
    return found | {key: long for key, text in texts.items() if len(text) > LONGEST_TEXT}


def save(language: str, texts: Mapping[str, str], *, actor: str) -> int:
    """Store texts by phrase key and return how many changed. Empty brings back the shipped text."""
    from babel.messages.catalog import Message

    tag = resolve(language).tag
    english = {phrase.key: phrase.english for phrase in page_texts.phrases(tag)}
    texts = {key: _clean(text, tag) for key, text in texts.items() if key in english}
    if wrong := faults(tag, texts):
        lines = [f"“{english[key][:60]}”: {fault}" for key, fault in wrong.items()]
        raise Refused("\n".join(["Nothing was saved.", *lines]))

    path = page_texts.folders()[-1] / tag / EDITS
    path.parent.mkdir(parents=True, exist_ok=True)
    with own_files.editing(path):
        shipped = page_texts.texts_of(page_texts.translated(tag, without=path))
        before = page_texts.texts_of(page_texts.translated(tag))
        after = before | {key: text or shipped.get(key, "") for key, text in texts.items()}
        changed = sum(text != before.get(key, "") for key, text in after.items())
        if changed:
            # Only what differs is kept, so that later releases' corrections still arrive.
            edits = page_texts.catalog_of(tag, after)
            for message in [message for message in edits if message.id]:
                keys = [page_texts.phrase_key(message, n) for n in range(edits.num_plurals)]
                if all(after.get(key, "") == shipped.get(key, "") for key in keys):
                    edits.delete(message.id, message.context)
            # What it replaces stays in the file as obsolete entries, for `undo`.
            edits.obsolete = {
                key: Message(key, before.get(key, ""))
                for key, text in after.items()
                if text != before.get(key, "")
            }
            catalogs.replace_file(path, catalogs.po_bytes(edits))
            Event.objects.create(actor=actor, action="pages.translated", reason=f"{tag}: {changed}")
    return changed


def before_last_change(language: str) -> dict[str, str]:
    path = page_texts.folders()[-1] / resolve(language).tag / EDITS
    if not path.exists():
        return {}
    earlier = catalogs.read_catalog(path.read_bytes(), path.name).obsolete.values()
    return {str(message.id): str(message.string) for message in earlier}


def undo(language: str, *, actor: str) -> int:
    """Put back the texts that the last save or upload replaced. Undoing again makes it again."""
    if not (earlier := before_last_change(language)):
        raise Refused(f"There is no change to the {resolve(language).name} pages to undo.")
    return save(language, earlier, actor=actor)


def import_file(language: str, path: Path, *, actor: str, options: Options | None = None) -> int:
    """Save the filled-in texts of a spreadsheet or PO file; return how many changed."""
    return save(language, read_file(language, path, options), actor=actor)


def read_file(language: str, path: Path, options: Options | None = None) -> dict[str, str]:
    """Its filled-in texts, by phrase key."""
    tag = resolve(language).tag
    if not path.is_file() or path.stat().st_size > LARGEST_FILE:
        raise Refused(
            f"{path.name} is not a file of at most {LARGEST_FILE:,} bytes. Check its name."
        )
    if path.suffix.lower() == ".po":
        texts = _read_po(path, tag)
    else:
        columns = [Column("key"), Column("translation", blank=True, needs_heading=True)]
        columns.append(Column("language", required=False, needs_heading=True))
        rows = read_table(path, columns, options or Options())
        texts = {row["key"]: row["translation"] for row in rows}
        _check_language(path.name, tag, {row["language"] for row in rows} - {None}, texts)
    if not texts.keys() & {phrase.key for phrase in page_texts.phrases(tag)}:
        raise Refused(
            f"{path.name} has none of the worker pages' texts. Start from the file that "
            f"{operation('translate_pages')} writes."
        )
    return {key: text for key, text in texts.items() if text}


def _check_language(name: str, tag: str, named: set[str], texts: Mapping[str, str]) -> None:
    """The text itself is checked too: a translator may fill in another language's sheet."""
    language = resolve(tag)
    for other in map(resolve, named):
        if other.tag.partition("-")[0] != tag.partition("-")[0]:
            raise Refused(
                f"{name} is the sheet for {other.name}, not {language.name}. Nothing was saved. "
                f"If its texts are {language.name}, write {tag} in its language column."
            )
    english = {phrase.key: phrase.english for phrase in page_texts.phrases(tag)}
    own = [
        catalogs.PLACEHOLDER.sub("", text)
        for key, text in texts.items()
        if text and text != english.get(key)
    ]
    scripts = f"{preset(tag).rules.script} {language.script}"
    if len(own) >= FEW and script_share(" ".join(own), scripts) < 0.5:
        raise Refused(f"{name} is not written in {language.name}'s script. Nothing was saved.")
    if not named and (found := file_language.other(own, tag)):
        raise Refused(
            f"{name} does not read as {language.name}, as in “{found[1][:60]}”. Nothing was saved. "
            f"If it is {language.name}, add a column headed language, with {tag} in it."
        )


def _clean(text: str, tag: str) -> str:
    """Unlike a sentence, a page's text keeps its no-break spaces, as in French "Merci !"."""
    return "\u00a0".join(clean(part, tag) for part in text.strip().split("\u00a0"))


def _read_po(path: Path, tag: str) -> dict[str, str]:
    catalog = catalogs.read_catalog(path.read_bytes(), path.name)
    written_for = (catalog.locale_identifier or tag).replace("-", "_").partition("_")[0]
    if written_for != tag.partition("-")[0]:
        raise Refused(
            f"{path.name} is for the language {written_for}, not {tag}. Check {option('lang')}."
        )
    return page_texts.texts_of(catalog)
