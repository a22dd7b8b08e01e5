"""Text that was once read in the wrong encoding, such as "cafÃ©" for "café"."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.reading import Caption, Table, TextPair
from annotations.lib.reading.scratch import Rows
from annotations.lib.signals import quote

# Published data sets have a stray row or two. With more, the whole file was saved wrongly.
MOST_SHARE, MOST = 0.05, 1_000
# What one-byte encodings hold beyond ASCII. Text with none of it needs no slower look.
SUSPECT = re.compile("[\x80-\u04ff\u2010-\u25ff]")
NOTE = "left out {} as garbled by a wrong encoding"


def leave_out_captions(table: Table[Caption], *, keep: bool = False) -> None:
    """Their pivots stay. With `keep`, only a garbled file is refused."""
    if (found := _find(table, lambda caption: [caption.text])) and not keep:
        for caption in table:
            if caption.text in found:
                table.layout.note(NOTE, caption.line)
        table.rows = Rows(c._replace(text="") if c.text in found else c for c in table)


def leave_out_pairs(table: Table[TextPair]) -> None:
    if found := _find(table, _sides):
        for pair in table:
            if found.intersection(_sides(pair)):
                table.layout.note(NOTE, pair.line)
        table.rows = Rows(pair for pair in table if found.isdisjoint(_sides(pair)))


def _sides(pair: TextPair) -> tuple[str, str]:
    return pair.source, pair.target


def _find(table: Table[Any], texts: Callable[[Any], Iterable[str]]) -> set[str]:
    """The garbled texts, unless there are so many that the file is refused."""
    found: list[tuple[int, str]] = []
    for row in table:
        found += [(row.line, text) for text in texts(row) if _is_garbled(text)]
        if len(found) > min(MOST, MOST_SHARE * len(table)):
            (line, text), layout = found[0], table.layout
            raise Refused(
                f"Nothing was taken from {layout.name}: its text was garbled by being read in the "
                f"wrong encoding, as in {layout.unit} {line}, {quote(text)}. Import the original "
                f"file, or open that as UTF-8 and save it again. If you set {option('encoding')}, "
                "check it."
            )
    return {text for _, text in found}


def _is_garbled(text: str) -> bool:
    if text.isascii() or not SUSPECT.search(text):
        return False
    import ftfy

    return ftfy.fix_encoding(text) != text
