"""Whether a column's text is in the language that is wanted."""

import regex

from annotations.lib.languages import resolve, script_class

ENOUGH = 5_000  # characters


def script_share(text: str, tag: str) -> float:
    """The share of the text's letters that are in the language's script; 1 if it has none."""
    letters = "".join(filter(str.isalpha, text))
    own = regex.findall(script_class(resolve(tag).script), letters)
    return len(own) / len(letters) if letters else 1


def may_be(text: str, tag: str) -> bool:
    """False for numbers, for another script, and for what plainly reads as another language."""
    from annotations.lib.signals import language, wrong_language

    if not (text := text.strip()[:ENOUGH]):
        return True
    if not any(map(str.isalpha, text)) or script_share(text, tag) < 0.5:
        return False
    rival = language.rival(text, tag)
    return not rival or rival.margin < wrong_language.TASK_MARGIN
