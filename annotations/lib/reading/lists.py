"""Several descriptions that a person or a program wrote into one cell, with no quotes."""

import regex

from annotations.lib.languages import script_class
from annotations.lib.text import DANDA_SCRIPTS

END = r"(?<=\p{Sentence_Terminal}[\"'”’»]? *)"
AFTER_A_SENTENCE = regex.compile(rf"{END}[|;\n\t]")
BAR = regex.compile(r"[|\t]|;(?<!&#?\w+;)(?=\p{L})")  # in a sentence, a space follows a semicolon
BULLET = regex.compile(r"\A(?:\d{1,2}[.)]|[-*•]) +")
STARTS = regex.compile(rf"{BULLET.pattern}|\p{{Lu}}")
DANDA = regex.compile(script_class(" ".join(sorted(DANDA_SCRIPTS))))
WHOLE = regex.compile(r"\p{L}\S* +\S+ +\S|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{4}")
SENTENCE = regex.compile(r"\S +\S.*\p{Sentence_Terminal}\Z", regex.DOTALL)
BRACKETED = regex.compile(r"[\[{]([^\[\]{}]+,[^\[\]{}]+)[\]}]")


def split(cell: str) -> list[str]:
    """The cell alone, unless each of its parts can stand as a description."""
    if (inner := BRACKETED.fullmatch(cell)) and _all_whole(inner[1].split(",")):
        raise ValueError("is a list with no quotes. Put one sentence in each cell")
    lines = _parts(cell.splitlines())
    ways = [
        [] if DANDA.search(cell) else _parts(BAR.split(cell)),  # there, a bar is a full stop
        lines if all(map(STARTS.match, lines)) else [],  # else one sentence may be wrapped
        _parts(AFTER_A_SENTENCE.split(cell)),
    ]
    parts = next((parts for parts in ways if len(parts) > 1 and _all_whole(parts)), None)
    return [BULLET.sub("", part) for part in parts] if parts else [cell]


def may_hold_several(cell: str) -> bool:
    """Quick, since it is asked of every cell."""
    return "|" in cell or ";" in cell or "\n" in cell or "\t" in cell or cell[0] in "[{"


def _parts(pieces: list[str]) -> list[str]:
    return [*filter(None, map(str.strip, pieces))]


def _all_whole(parts: list[str]) -> bool:
    return all(WHOLE.search(part) or SENTENCE.search(part) for part in parts)
