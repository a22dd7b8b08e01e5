"""Whether a file's sentences are plainly in another language than the one that was named."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from annotations.lib import strays
from annotations.lib.advice import give, option
from annotations.lib.errors import Refused
from annotations.lib.languages import name_of, resolve
from annotations.lib.reading import Layout, Table, TextPair
from annotations.lib.reading.scratch import Rows
from annotations.lib.rules import script_share
from annotations.lib.signals import language, quote
from annotations.lib.text import tokens
from annotations.lib.writing.rows import batches

SAMPLE = 200  # sentences, spread over the file
TOGETHER = 10  # of them are judged as one text
MARGIN = 3  # of language.Rival, as for a worker's task
# In different words. Numbered placeholders and lists of names say nothing about a language.
FEWEST_LETTERS = 50
FEWEST_WORDS = 5  # English, the usual mistake, shows in one sentence
LEAST_IN_SCRIPT = 0.2  # of the letters; borrowed words can be most of them


def other(texts: Sequence[str], tag: str) -> tuple[str, str] | None:
    """The language that most of the texts are in and one such text, unless that is `tag`."""
    rivals, examples, groups = Counter[str](), dict[str, str](), list(batches(texts, TOGETHER))
    for group in groups:
        words = {word for word in tokens(" ".join(group)) if not any(map(str.isdigit, word))}
        enough = sum(map(len, words)) >= FEWEST_LETTERS
        rival = (
            language.rival(" ".join(group), tag) if enough or len(words) >= FEWEST_WORDS else None
        )
        if rival and rival.margin >= MARGIN and (enough or rival.code == "en"):
            rivals[rival.code] += 1
            examples.setdefault(rival.code, max(group, key=len))
    del rivals[language.LATIN], rivals[language.NO_LANGUAGE]
    if 2 * rivals.total() <= len(groups):
        return None
    [(code, _)] = rivals.most_common(1)
    return code, examples[code]


def check(name: str, texts: Sequence[str], tag: str, field: str = "lang") -> None:
    if found := other(texts, tag):
        # Hindi in Latin letters may read as Estonian, which would be the wrong cause to name.
        if found[0] != "en" and script_share(found[1], "Latn") > 0.5:
            check_script(name, texts, tag, resolve(tag).script, field)
        asked, seen = resolve(tag).name, name_of(found[0])
        raise Refused(
            f"Nothing was taken from {name}: it reads as {seen}, not {asked}, as in "
            f"{quote(found[1])}. Check {option(field)}. {give('trust_language', True)} if it "
            f"really is {asked}.",
            field=field,
        )


def check_script(
    name: str, texts: Sequence[str], tag: str, scripts: str, field: str = "lang"
) -> None:
    """For texts that are too short to identify, and languages that the identifier lacks."""
    language, text = resolve(tag), " ".join(texts)
    if texts and script_share(text, f"{scripts} {language.script}") < LEAST_IN_SCRIPT:
        base = language.tag.partition("-")[0]
        latin = f" In Latin letters, its tag is {base}-Latn." * (script_share(text, "Latn") > 0.5)
        raise Refused(
            f"Nothing was taken from {name}: it is not in the script of {language.name}, as in "
            f"{quote(texts[0])}. Check {option(field)}.{latin} "
            f"{give('trust_language', True)} to store it as it is.",
            field=field,
        )


def check_pairs(table: Table[TextPair], languages: Sequence[str], scripts: Sequence[str]) -> None:
    """Refuse a file in other languages, and take single such pairs out of the table."""
    some = list(islice(table, 0, None, len(table) // SAMPLE + 1))
    sides = [pair.source for pair in some], [pair.target for pair in some]
    for texts, tag, own in zip(sides, languages, scripts, strict=True):
        check(table.layout.name, texts, tag, "pair")
        check_script(table.layout.name, texts, tag, own, "pair")
    first, second = map(strays.finder, sides, languages, scripts)

    def kept() -> Iterator[TextPair]:
        for pair in table:
            if note := first(pair.source) or second(pair.target):
                table.layout.note(note, pair.line)
            else:
                yield pair

    table.rows = Rows(kept())
    if not table:
        raise nothing_left(table.layout)


def nothing_left(layout: Layout) -> Refused:
    return Refused(f"{layout} That leaves nothing. {give('trust_language', True)} to keep them.")
