"""The columns that an import wants, and parsers for their cells."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from annotations.lib.errors import Refused
from annotations.lib.languages import is_named, resolve

# What may stand beside a language's name in a heading: caption_hi, Hindi word, Answer.hindi.
NOUNS = re.compile(
    r"(?:translation|sentence|caption|description|text|word|meaning|gloss|answer)s?", re.IGNORECASE
)


@dataclass(frozen=True)
class Column:
    name: str
    synonyms: tuple[str, ...] = ()  # best first
    required: bool = True  # the file must have it, and no cell may be empty unless `blank`
    blank: bool = False
    needs_heading: bool = False  # never assumed in a file with no header
    many: bool = False  # caption 1, caption 2, …: the value is a tuple, in the file's order
    packed: bool = False  # with `many`: one cell may hold a list
    parse: Callable[[str], Any] | None = None  # raises ValueError("is not …")
    looks: Callable[[str], bool] | None = None  # finds the column by its cells if no heading does
    advice: Callable[[], str] = str  # said when a file with no header lacks the column
    last_resort: tuple[str, ...] = ()  # headings that count only if that fails too
    language: str = ""  # a heading that names it is best, and cells in another are passed over
    join: Callable[[list[str]], str] | None = None  # makes one cell of several chosen columns

    @cached_property
    def names(self) -> list[str]:
        """Its own name comes first, unless it is given a later place."""
        others = (*self.synonyms, *self.last_resort)
        return [plain(name) for name in (others if self.name in others else (self.name, *others))]

    def rank(self, heading: str) -> int | None:
        """How good a name this heading is for the column; the lowest is best."""
        forms = [plain(heading)]
        label = _label(heading) if self.language and forms[0] not in self.last_resort else ""
        if label and is_named(label, self.language):
            exact = is_named(label, self.language, exactly=True)
            return (-4 if exact else -2) + bool(NOUNS.search(heading))
        if self.many:
            forms += [plain(self.outer(heading))]
            forms += [forms[-1].rstrip("0123456789"), forms[-1].removesuffix("s")]
        return next((self.names.index(form) for form in forms if form in self.names), None)

    def outer(self, heading: str) -> str:
        """caption.text is the caption, in records that wrap some captions and not others."""
        outer, _, inner = heading.rpartition(".")
        return outer if outer and self.many and plain(inner) in self.names else heading


def plain(heading: str) -> str:
    """A heading without case, spaces, punctuation or a closing remark: "Score (1-5)" is "score"."""
    return _plain(heading[:200])


@lru_cache(maxsize=1024)  # each wanted column asks about the same cells
def _plain(heading: str) -> str:
    heading = unicodedata.normalize("NFKC", heading).casefold()
    heading = re.sub(r"(?<=\w)\s*\([\d\W]*\)\s*$", "", heading)
    return "".join(c for c in heading if unicodedata.category(c)[0] in "LMN")


def in_language(column: Column, tag: str) -> Column:
    """The column, preferably under a heading that names the language."""
    numbering = tuple(name for name in ("id", "no") if is_named(name, tag))  # Indonesian, Norwegian
    own = tuple(name for name in (column.name, *column.synonyms) if name not in numbering)
    return replace(column, language=tag, synonyms=own, last_resort=numbering)


def names_a_language(heading: str) -> bool:
    """A well-known one, since most short words are the code or the name of some language."""
    from babel import localedata

    try:
        tag = resolve(label := _label(heading)).tag
    except Refused:
        return False
    return tag == "en" or (len(label) > 3 and localedata.exists(tag.partition("-")[0]))


def _label(heading: str) -> str:
    heading = unicodedata.normalize("NFKC", heading[:200])
    return NOUNS.sub(" ", heading).strip(" _.-:#()[]0123456789")


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """A parser that also takes 4.0, 4,0 and digits of any script."""

    def parse(cell: str) -> int:
        try:
            number = float(re.sub(r",(0{1,2})$", r".\1", cell))
        except ValueError:
            number = float("nan")
        if not (low <= number <= high and number.is_integer()):
            raise ValueError(f"is not a whole number from {low} to {high}")
        return int(number)

    return parse


def one_of(choices: Iterable[str] | Mapping[str, Any]) -> Callable[[str], Any]:
    """A parser for a fixed set of words, in any case. A mapping gives each word's value."""
    values = dict(choices) if isinstance(choices, Mapping) else {word: word for word in choices}
    folded = {word.casefold(): value for word, value in values.items()}

    def parse(cell: str) -> Any:
        word = " ".join(cell.casefold().split()).removesuffix(".0")
        if word not in folded:
            raise ValueError(f"is not one of {', '.join(values)}")
        return folded[word]

    return parse
