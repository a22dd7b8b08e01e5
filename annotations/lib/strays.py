"""Single rows of an import that are plainly not sentences of its language."""

import re
from collections.abc import Callable, Iterable

import regex

from annotations.lib.languages import resolve, script_class
from annotations.lib.reading import keys
from annotations.lib.signals import language, wrong_language

SAMPLE = 1_000  # rows, spread over the file
NOTE = "left out {} as plainly not "
ENGLISH_MARGIN = 5  # of language.Rival; honest captions stay under 2
# Hindi and Tamil in Latin letters lead by under 2.5 as English, and under 4.5 as anything else.
ENGLISH_LEAD, LEAD = 3, 5
ENGLISH = re.compile(r"\b(?:the|is|are|and|with|of|in)\b|\A[Aa]n? ")
SURELY_ENGLISH = re.compile(r"\b(?:an?|are|and|with|of)\b", re.IGNORECASE)
LATIN_WORDS = regex.compile(r"\p{Latin} +\p{Latin}")
NOT_LATIN = regex.compile(r"(?=\p{L})\P{Latin}")


def finder(sample: Iterable[str], tag: str, scripts: str) -> Callable[[str], bool]:
    """A test for each row. `scripts` are those that the language's rules allow.

    Identifying a row takes ten times as long as reading it. So it is done for rows that may be
    English, and for all only if the sample has a row in another language.
    """
    own = script_class(f"{scripts} {resolve(tag).script}")
    has_letter = regex.compile(rf"(?=\p{{L}}){own}").search
    mixed = any(has_letter(text) and _in_another_language(text, tag) for text in sample)
    english = tag.partition("-")[0] == "en"

    def is_stray(text: str) -> bool:
        if not has_letter(text):
            return not _may_be_romanised(text, tag)
        if " " not in text and text.isascii() and keys.is_media(text):
            return True
        suspect = mixed or (not english and ENGLISH.search(text))
        return bool(suspect) and _in_another_language(text, tag)

    return is_stray


def _in_another_language(text: str, tag: str) -> bool:
    rival = language.rival(text, tag)
    if not rival or rival.code in (language.LATIN, language.NO_LANGUAGE):
        return False
    least = ENGLISH_MARGIN if rival.code == "en" else wrong_language.SENTENCE_MARGIN
    return rival.margin >= least


def _may_be_romanised(text: str, tag: str) -> bool:
    """Hindi that was typed in Latin letters is still Hindi, and reads as no language clearly."""
    if NOT_LATIN.search(text) or not LATIN_WORDS.search(text):
        return False
    best = language.likeliest(text)
    if best.code == "en":
        return best.margin < ENGLISH_LEAD and not SURELY_ENGLISH.search(text)
    return best.margin < LEAD or best.code in language.labels(tag)
