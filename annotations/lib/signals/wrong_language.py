"""Whether a task's sentences are in the language that was asked for, or in any."""

from collections.abc import Iterator, Sequence

from annotations.lib.languages import name_of, resolve
from annotations.lib.signals import Flag, language, quote, spelling

# Margins of language.Rival. Honest Hindi, Tamil, English, French and German captions stay under 2
# for a task. A translation may be mostly names, and one sentence is less evidence than five.
TASK_MARGIN = 3
TRANSLATION_MARGIN = 8
SENTENCE_MARGIN = 7
# Shares of the usual familiarity. Where the identifier knows the language, only gibberish is left.
STRANGE = 0.5
STRANGE_IF_KNOWN = 0.25


def flags(
    texts: Sequence[str], tag: str, profile: spelling.Profile | None, *, translated: bool = False
) -> Iterator[Flag]:
    """Yield the one flag that best explains what is wrong with the text, if anything is."""
    if words := spelling.malformed(texts):
        yield Flag(
            "gibberish", f"{len(words)} words cannot be spelt so, such as {quote(words[0])}."
        )
        return
    trials = [(" ".join(texts), TRANSLATION_MARGIN if translated else TASK_MARGIN)]
    if len(texts) > 1 and not translated:
        trials += [(text, SENTENCE_MARGIN) for text in texts]
    for text, margin in trials:
        if (rival := language.rival(text, tag)) and rival.margin >= margin:
            yield _foreign(text, rival.code, tag)
            return
    if profile and (share := profile.familiarity(texts)) is not None:
        limit = STRANGE_IF_KNOWN if translated or language.labels(tag) else STRANGE
        if share < limit * profile.usual:
            yield Flag(
                "unfamiliar",
                f"Others use {share:.0%} of its letter sequences; {profile.usual:.0%} is usual.",
            )


def _foreign(text: str, code: str, tag: str) -> Flag:
    if code == language.NO_LANGUAGE:
        return Flag("gibberish", f"{quote(text)} reads as no language.")
    if code == language.LATIN:
        return Flag("gibberish", f"{quote(text)} reads as Latin, as lorem ipsum does.")
    return Flag("language", f"{quote(text)} reads as {name_of(code)}, not {resolve(tag).name}.")
