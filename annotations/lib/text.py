"""How typed text is stored, and how it is cut into tokens."""

import unicodedata

import regex

from annotations.lib.languages import resolve

# Not re's \w, which cuts Hindi and Tamil words at every vowel sign.
TOKEN = regex.compile(r"[\p{L}\p{M}\p{N}]+")
# Controls, lone surrogates, byte-order marks, soft hyphens, and the bidirectional overrides that
# make text display in another order than it is stored. Joiners stay: they change the spelling.
INVISIBLE = regex.compile(r"[\p{Cc}\p{Cs}\ufeff\ufffe\uffff\u00ad\u202a-\u202e\u2066-\u2069]")
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
DANDA_SCRIPTS = {"Beng", "Deva", "Guru", "Kthi", "Orya", "Sylo", "Takr", "Tirh"}


def clean(text: str, language: str) -> str:
    """Return the text as it is stored: NFC, on one line, with nothing invisible but joiners."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join(INVISIBLE.sub("", text).split())
    # Few keyboards have a danda, so people type a bar.
    if text.endswith("|") and language and resolve(language).script in DANDA_SCRIPTS:
        text = text[:-1] + "।"
    return unicodedata.normalize("NFC", text)


def tokens(text: str) -> list[str]:
    """Return the runs of letters, marks and digits, case-folded and without joiners."""
    text = text.replace("\u200d", "").replace("\u200c", "")
    return TOKEN.findall(unicodedata.normalize("NFC", text).casefold())


def direction(text: str) -> str:
    """rtl or ltr. A browser's "auto" goes by the first letter, which may be a brand name's."""
    words = WORD.findall(text)
    return "rtl" if 4 * sum(map(bool, map(RIGHT_TO_LEFT.match, words))) > len(words) else "ltr"


def lead(text: str, words: str = "") -> str:
    """Make the first letter show its direction, which is that of `words` if they are given."""
    if RIGHT_TO_LEFT.match(text) or direction(words or text) == "ltr":
        return text
    return "\N{RIGHT-TO-LEFT MARK}" + text
