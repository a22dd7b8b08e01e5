"""Which sentences about a pivot become a pair."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import blake2b

from annotations.corpora.scenes import Group, Text
from annotations.corpora.scoring import Scored
from annotations.lib.advice import option
from annotations.lib.pairing import choice
from annotations.lib.statistics import phrases
from annotations.models import Sentence

Match = tuple[Text, Text, float | None]  # with its score
PAIRED, REWRITTEN, TRANSLATED = "paired", "rewritten", "translated"


def method(*texts: Text) -> str:
    """How these sentences came to be a pair."""
    if any(text.certainty for text in texts):
        return REWRITTEN
    return TRANSLATED if any(text.source_id for text in texts) else PAIRED


def draw(seed: int, group: Group, text: Text) -> int:
    """A random number that depends on no row id, so it is the same on any installation."""
    message = f"{seed}\n{group.key}\n{group.frame}\n{text.text}".encode()
    return int.from_bytes(blake2b(message, digest_size=8).digest())


def descriptions(group: Group, texts: list[Text]) -> list[Text]:
    """Those in the pivot language that may be partners. A still prefers its imported ones."""
    if group.condition == "image" and not group.frame:
        return [text for text in texts if text.imported] or texts
    return texts


def best(scored: Scored, *, one_to_one: bool) -> list[Match]:
    return [
        (scored.sentences[row], scored.partners[column], float(scored.scores[row, column]))
        for row, column in choice.partners(scored.scores, one_to_one=one_to_one)
    ]


def with_descriptions(
    seed: int, group: Group, sentences: list[Text], partners: list[Text]
) -> Iterator[Match]:
    """Each sentence with one description in the pivot language (the GIF paper, 3.2)."""
    if partners:
        for text in sentences:
            yield text, partners[draw(seed, group, text) % len(partners)], None


def one_to_one(seed: int, group: Group, first: list[Text], second: list[Text]) -> Iterator[Match]:
    shuffled = (sorted(side, key=lambda text: draw(seed, group, text)) for side in (first, second))
    return ((one, other, None) for one, other in zip(*shuffled, strict=False))


def translations(first: list[Text], second: list[Text]) -> Iterator[Match]:
    """A translation with its source, or with another translation of that source."""
    first, second = ([text for text in side if not text.certainty] for side in (first, second))
    by_id = {text.id: text for text in first + second}
    second_ids = {text.id for text in second}
    siblings = defaultdict(list)
    for text in second:
        if text.source_id in by_id and text.source_id not in second_ids:
            yield by_id[text.source_id], text, None
        elif text.source_id:
            siblings[text.source_id].append(text)
    for text in first:
        if text.source_id in second_ids:
            yield text, by_id[text.source_id], None
        elif text.source_id and siblings[text.source_id]:
            yield text, siblings[text.source_id].pop(0), None


def rewrites(first: list[Text], second: list[Text]) -> Iterator[Match]:
    """Each sentence that has no translation here, with its surest rewrite."""
    for sources, others, step in (first, second, 1), (second, first, -1):
        versions = defaultdict(list)
        for text in others:
            versions[text.source_id].append(text)
        for source in sources:
            if (found := versions[source.id]) and all(text.certainty for text in found):
                surest = min(found, key=lambda text: text.certainty != Sentence.Certainty.SURE)
                one, other = (source, surest)[::step]
                yield one, other, None


def is_sure(match: Match) -> bool:
    return all(text.certainty != Sentence.Certainty.PROBABLY for text in match[:2])


def worth(match: Match) -> tuple[bool, bool, bool, float]:
    """A sort key: a translation beats a rewrite, which beats any description."""
    made = method(*match[:2])
    return made == TRANSLATED, made == REWRITTEN, is_sure(match), match[2] or 0


def elsewhere(tally: Counter[str]) -> list[str]:
    """What to say of the sentences that an export's split leaves out."""
    lines = []
    if count := tally["other split"]:
        lines.append(
            f"{phrases.are(count, 'sentence')} in other splits ({option('split', 'all')})."
        )
    if count := tally["unselected"]:
        lines.append(f"{phrases.are(count, 'sentence')} on pivots that are not selected.")
    return lines
