"""Words that are partly in one script and partly in another, which is usually a slip of typing."""

import regex

from annotations.lib.rules import UNSPACED_SCRIPTS, script_share

WORD = regex.compile(r"[\p{L}\p{M}\u200c\u200d]+")
# Their writers join a case ending to a word in Latin letters: "busல", "TV를".
JOIN_ENDINGS = {"Beng", "Hang", "Knda", "Kore", "Mlym", "Sinh", "Taml", "Telu"}
BORROWED_STEM = regex.compile(r"^\p{Latin}{2,}(?=\p{L})")
# Some alphabets take letters from a neighbour: θ in Salish, I in Chechen, æ in Ossetian.
LENT = {
    "Latn": regex.compile(r"\p{Greek}"),
    "Cyrl": regex.compile(r"(?V1)[\p{Latin}--[A-HJ-Za-gj-km-z]]"),
}


def mixed_words(text: str, scripts: str) -> list[str]:
    """`scripts` are those that the language is written in, with spaces between."""
    words = dict.fromkeys(WORD.findall(text))
    spaced = set(scripts.split()) - UNSPACED_SCRIPTS
    return [word for word in words if any(_is_mixed(word, script) for script in spaced)]


def _is_mixed(word: str, script: str) -> bool:
    if script in JOIN_ENDINGS:
        word = BORROWED_STEM.sub("", word)
    if script in LENT:
        word = LENT[script].sub("", word)
    return 0 < script_share(word, script) < 1
