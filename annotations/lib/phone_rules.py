"""The sentence rules as data, for a phone with no signal. They refuse nothing that `check` passes.

The patterns mean the same to JavaScript and to the regex module.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from annotations.lib import rules as server
from annotations.lib.languages import script_class
from annotations.lib.rules import Rules

LETTER = r"(?![\p{sc=Zyyy}\p{sc=Zinh}])[\p{L}\p{M}]"


class Limit(NamedTuple):
    """The matches of a pattern must number from `least` to `most`."""

    problem: str  # its code and unit
    pattern: str
    least: float = 0
    most: int = 10**9
    share_of: str = ""  # another pattern, if `least` is a share of its matches


@lru_cache(maxsize=1024)
def limits(rules: Rules) -> list[Limit]:
    found = [
        Limit("long characters", "any", most=rules.max_characters),
        Limit("empty", "characters", 1),
        Limit("script", "script", rules.min_script_share, share_of="letters"),
        Limit(f"short {rules.unit}", rules.unit, rules.min_length),
        Limit(f"long {rules.unit}", rules.unit, most=rules.max_length),
    ]
    if rules.one_sentence and rules.unit == "words":
        found.append(Limit("sentences", "two sentences", most=0))
    if not rules.allow_digits:
        found.append(Limit("digits", "digits", most=0))
    return found


@lru_cache
def patterns(rules: Rules) -> dict[str, str]:
    borrowed = rf"(?!(?<=\p{{sc=Latn}}{{{server.BORROWED_LETTERS[rules.unit]}}})\p{{sc=Latn}})"
    return {
        "any": r"[^\p{C}\s]|(?<=[^\p{C}\s]) (?=[^\p{C}\s])",
        "characters": server.CHARACTER.pattern,
        "words": r"(?<![^\s\u1361])[^\s\u1361]*?[\p{L}\p{N}]",
        "script": f"(?={script_class(rules.script)}){LETTER}",
        "letters": LETTER if server.script_share("a", rules.script) else borrowed + LETTER,
        "digits": r"\p{Nd}",
        "two sentences": _two_sentences(rules),
        "spelling": server.NOT_SPELLING.pattern.replace("^", ""),
    }


def _two_sentences(rules: Rules) -> str:
    """Only the plainest cases: two words, a clear end and two more, with nothing quoted."""
    word = r"\p{L}[\p{L}\p{M}]*"
    listed = {each.casefold().rstrip(".") for each in (*server.ABBREVIATIONS, *rules.abbreviations)}
    plain = sorted(each for each in listed if re.fullmatch(r"[^\s!-/:-@\[-`{-~]+", each))
    short = "|".join([server.SHORTENED.pattern.replace("$", r"\."), *plain, r"\S*\p{Lu}\S*"])
    stop = rf"(?<!(?:^| )(?:{short}|\p{{Ll}}{{2}}))\. (?!\p{{Ll}})"
    quotes = r"""["'“”„«»‹›(（「『《‘‚’]"""
    return rf"^(?!.*{quotes})(?:.* )?{word} {word}(?: ?। ?| ?۔ |{stop}){word} {word}"
