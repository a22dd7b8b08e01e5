"""Single rows of an import that are plainly not sentences of its language."""

import re
from collections.abc import Callable, Iterable

import regex

from annotations.lib.languages import resolve, script_class
from annotations.lib.reading import keys
from annotations.lib.signals import language, wrong_language

SAMPLE = 1_000  # rows, spread over the file
ENGLISH_MARGIN = 5  # of language.Rival; honest captions stay under 2
ENGLISH = re.compile(r"\b(?:the|is|are|and|with|of|in)\b|\A[Aa]n? ")


def finder(sample: Iterable[str], tag: str, scripts: str) -> Callable[[str], str]:
    """Gives a row's note if it is a stray. `scripts` are those that the language's rules allow.

    Identifying a row takes ten times as long as reading it. So it is done for rows that may be
    English, and for all only if the sample has a row in another language.
    """
    own = script_class(f"{scripts} {resolve(tag).script}")
    has_letter = regex.compile(rf"(?=\p{{L}}){own}").search
    mixed = any(has_letter(text) and _in_another_language(text, tag) for text in sample)
    english = tag.partition("-")[0] == "en"
    wrong = f"left out {{}} as plainly not {resolve(tag).name}"
    wrong_script = f"left out {{}} as not in the script of {resolve(tag).name}"

    def note(text: str) -> str:
        if " " not in text and text.isascii() and keys.is_media(text):
            return wrong
        if not has_letter(text):
            return wrong_script if any(map(str.isalpha, text)) else wrong
        suspect = mixed or (not english and ENGLISH.search(text))
        return wrong if suspect and _in_another_language(text, tag) else ""

    return note


def _in_another_language(text: str, tag: str) -> bool:
    rival = language.rival(text, tag)
    if not rival or rival.code in (language.LATIN, language.NO_LANGUAGE):
        return False
    least = ENGLISH_MARGIN if rival.code == "en" else wrong_language.SENTENCE_MARGIN
    return rival.margin >= least
