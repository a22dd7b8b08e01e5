"""Word lists: a column for each language, perhaps with the columns that our own export adds."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from annotations.lib import meanings
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.reading.columns import Column, in_language
from annotations.lib.reading.options import DEFAULTS, Options
from annotations.lib.reading.pairs import SIDES
from annotations.lib.reading.table import Layout, Problem, Row, scan
from annotations.lib.reading.written_in import script_share
from annotations.lib.text import clean

HEADINGS = (
    ("word", "words", "headword", "lemma", "term", "phrase", *SIDES[0]),
    ("meaning", "meanings", "gloss", "definition", *SIDES[1]),
)
OF_AN_EXPORT = [
    Column(name, required=False, needs_heading=True) for name in ("origin", "exported_as")
]
NO_MEANING = re.compile(r"[-–—]*")


class WordList(NamedTuple):
    entries: dict[str, meanings.Given]  # by meanings.key
    untouched: set[str]  # the keys of an export's own entries that nobody has edited since
    layout: Layout


def read_dictionary(
    path: Path,
    languages: Sequence[str],
    options: Options = DEFAULTS,
    known: Sequence[Container[str]] = ((), ()),
) -> WordList:
    """The sides are told by headings, script, each language's `known` words, or else their order.

    An export's learnt rows are left out unless they were edited: a guess must not come back sure.
    """
    columns = [
        in_language(Column(tag, names, blank=True), tag)
        for tag, names in zip(languages, HEADINGS, strict=True)
    ]
    rows, layout = scan(path, [*columns, *OF_AN_EXPORT], options)
    head, sides = list(islice(rows, 200)), list(languages)
    if not options.columns and "exported_as" not in layout.columns:
        sides = _by_script(head, sides, layout)
        if not layout.header and _reversed(head, sides, known):
            sides.reverse()
            layout.notes.append("swapped the two sides, as their words show")
    found: dict[str, meanings.Given] = {}
    edited: set[str] = set()
    problems: list[Problem] = []
    skipped: Counter[str] = Counter()
    for row in chain(head, rows):
        words, cell = (row[side] or "" for side in sides)
        ours = (row["origin"] or "").casefold()
        untouched = _as_exported(words, cell, row["exported_as"])
        if ours == meanings.LEARNT and not row["exported_as"]:
            raise Refused(
                f"{layout.name}, {layout.unit} {row.line}: this learnt row has no exported_as "
                "cell, which shows whether you corrected it. Put that back, or change the row's "
                "origin to owner if you have checked it."
            )
        if untouched and ours != meanings.OWNER:
            skipped["learnt and not edited"] += 1
        elif not words or (NO_MEANING.fullmatch(cell) and not row["exported_as"]):
            layout.note("skipped {} with an empty side", row.line)
        else:
            try:
                said = [] if NO_MEANING.fullmatch(cell) else meanings.split(cell, languages[1])
                for word in meanings.split(" ".join(words.split()), languages[0]) or [words]:
                    key = meanings.key(meanings.checked(word))
                    given = found.setdefault(key, meanings.Given(word, []))
                    given.meanings[:] = dict.fromkeys([*given.meanings, *said])
                    edited.update([] if untouched else [key])
            except ValueError as error:
                problems.append((row.line, str(error)))
        if len(found) > meanings.MOST_ENTRIES:
            raise Refused(f"{layout.name} has over {meanings.MOST_ENTRIES:,} words. Import fewer.")
    layout.refuse(problems)
    if not found and "exported_as" not in layout.columns:
        raise Refused(f"{layout} That leaves no word with a meaning. Check the columns.")
    layout.notes += [f"skipped {count:,} {why}" for why, count in skipped.items()]
    _shorten(found.values(), layout)
    return WordList(found, found.keys() - edited, layout)


def _by_script(head: list[Row], languages: list[str], layout: Layout) -> list[str]:
    """The columns of the words and of the meanings. Wrong ones would fill a dictionary silently."""
    cells = {tag: [row[tag] for row in head if row[tag]] for tag in languages}

    def fits(side: str, tag: str) -> bool:
        numbers = sum(cell.isdecimal() for cell in cells[side])
        return numbers * 2 <= len(cells[side]) and script_share(" ".join(cells[side]), tag) > 0.3

    wrong = [tag for tag in languages if not fits(tag, tag)]
    if not wrong:
        return languages
    if all(map(fits, languages[::-1], languages)):
        layout.notes.append("swapped the two sides, as their scripts show")
        return languages[::-1]
    raise Refused(
        f"In {layout.name}, {layout.columns[wrong[0]][0]} does not look like "
        f"{resolve(wrong[0]).name}. Check {option('pair')}, or say which column it is with "
        f"{option('column', f'{wrong[0]}=NUMBER')}."
    )


def _reversed(head: list[Row], sides: list[str], known: Sequence[Container[str]]) -> bool:
    def met(order: list[str]) -> int:
        columns = zip(order, known, strict=True)
        return sum(meanings.key(row[side] or "") in seen for side, seen in columns for row in head)

    return met(sides[::-1]) > 2 * met(sides) + 1


def _as_exported(word: str, meaning: str, exported: str | None) -> bool:
    # A spreadsheet takes true and false for values, and saves them in capitals.
    cells = (cell.lower() if cell in ("TRUE", "FALSE") else cell for cell in (word, meaning))
    return clean(exported or "", "") == clean(meanings.as_exported(*cells), "")


def _shorten(entries: Iterable[meanings.Given], layout: Layout) -> None:
    long = [entry for entry in entries if len(entry.meanings) > meanings.MOST_MEANINGS]
    for entry in long:
        del entry.meanings[meanings.MOST_MEANINGS :]
    if long:
        layout.notes.append(f"kept the first {meanings.MOST_MEANINGS} meanings of {len(long):,}")
