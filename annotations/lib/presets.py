"""A language's terms of work and sentence rules, from TOML files that users can override."""

import tomllib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

import regex

from annotations.lib.errors import Refused
from annotations.lib.languages import Language, files_for, lineage, resolve
from annotations.lib.rules import Rules

# Each key's check, and an example for the message when it fails.
TERMS: dict[str, tuple[str, str]] = {
    "country": (r"[A-Z]{2}", '"IN"'),
    "reward": (r"\d{1,7}(\.\d{1,2})?", "0.12"),
    "currency": (r"[A-Z]{3}", '"USD"'),
    "minutes": (r"[1-9]\d{0,2}", "6"),
}


@dataclass(frozen=True)
class Preset:
    language: Language
    rules: Rules
    country: str | None = None
    reward: Decimal | None = None  # for one task
    currency: str = "USD"
    minutes: int = 6
    # With no examples here, the worker pages show their own, translated with the rest.
    good: tuple[str, ...] = ()
    bad: tuple[tuple[str, str], ...] = ()  # the sentence, and what is wrong with it


def load(tag: str, folders: Iterable[Path]) -> Preset:
    """Merge `<tag>.toml` from each folder, key by key; later folders win.

    A regional tag such as en-GB starts from its language's file, if the script is the same.
    """
    language = resolve(tag)
    values: dict[str, Any] = {"rules": Rules.for_script(language.script)}
    for path in _files(lineage(language.tag), list(folders)):
        try:
            values |= _parse(path.read_text("utf-8-sig"), values["rules"])
        except (tomllib.TOMLDecodeError, UnicodeDecodeError, Refused) as error:
            raise Refused(f"Correct {path}: {error}") from error
    return Preset(language, **values)


def _files(names: list[str], folders: list[Path]) -> list[Path]:
    paths = (path for name in names for path in files_for(name, map(Path, folders), ".toml"))
    return [path for path in paths if path.is_file()]


@lru_cache(maxsize=64)  # every task page asks; keyed by the text, so an edit shows at once
def _parse(text: str, rules: Rules) -> dict[str, Any]:
    table = tomllib.loads(text)
    _refuse_unknown(table, [*TERMS, "rules", "good", "bad"])
    values = {key: str(table[key]) for key in TERMS if key in table}
    for key, value in values.items():
        pattern, example = TERMS[key]
        if not regex.fullmatch(pattern, value):
            raise Refused(f"{key} cannot be {value!r}. Write it as {key} = {example}.")
    convert: dict[str, Any] = {"reward": _money, "minutes": int}
    parsed: dict[str, Any] = {key: convert.get(key, str)(value) for key, value in values.items()}
    match table.get("rules", {}):
        case dict(changes):
            _refuse_unknown(changes, [rule.name for rule in fields(Rules)])
            parsed["rules"] = Rules(**asdict(rules) | changes)
        case _:
            raise Refused("rules must be a table. Start it with a line that reads [rules].")
    if "good" in table:
        if not _is_list_of_text(table["good"]):
            raise Refused('Write the good examples as good = ["A sentence."].')
        parsed["good"] = tuple(table["good"])
    if "bad" in table:
        bad = table["bad"]
        if not isinstance(bad, list) or not all(_is_list_of_text(b) and len(b) == 2 for b in bad):
            raise Refused('Write the bad examples as bad = [["A sentence.", "Its fault."]].')
        parsed["bad"] = tuple(map(tuple, bad))
    return parsed


def _money(text: str) -> Decimal:
    return Decimal(text).quantize(Decimal("0.01"))


def _is_list_of_text(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _refuse_unknown(table: dict[str, Any], known: list[str]) -> None:
    for key in table:
        if key not in known:
            raise Refused(f"{key} is not a setting here. Use one of: {', '.join(known)}.")
