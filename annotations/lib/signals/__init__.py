"""Signs of cheating or carelessness. A signal holds work for a person to see; it never rejects."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple


class Signal(NamedTuple):
    title: str
    explanation: str  # what it means, and how honest work can set it off


SIGNALS = {
    "repeated": Signal(
        "Repeats own sentences",
        "The worker keeps giving the same or nearly the same sentence for different pivots. "
        "Pivots that look alike can earn the same honest sentence.",
    ),
    "copied": Signal(
        "Copies earlier work",
        "Most sentences match, or differ by one word from, ones already submitted in this "
        "collection. One person may be working under several names.",
    ),
    "example": Signal(
        "Copies the instructions",
        "A sentence is an example from the instructions, which is about another scene.",
    ),
    "gibberish": Signal(
        "Gibberish or filler",
        "The text looks like keys hit at random, or like lorem ipsum.",
    ),
    "language": Signal(
        "Wrong language",
        "The script is right, but a language identifier clearly prefers another language. "
        "A dialect or a list of names can mislead it.",
    ),
    "unfamiliar": Signal(
        "Unlike others' writing",
        "Few of the text's letter sequences occur in what others wrote in this language. It may be "
        "another language or gibberish, or an honest dialect or spelling.",
    ),
    "speed": Signal(
        "Impossible speed",
        "Tasks come back faster than anyone can type or read them, which suggests a script or "
        "text prepared beforehand.",
    ),
    "pasted": Signal(
        "Pasted text",
        "Whole sentences are pasted. They may come from machine translation, or from a typing tool "
        "in another window. A sentence that arrives all at once may also have been dictated.",
    ),
    "straight": Signal(
        "Straight-line ratings",
        "Every item on the page, or on several in a row, got the same answer. That is honest only "
        "if they are all alike.",
    ),
    "contradiction": Signal(
        "Contradicts own grades",
        "On a third of the page or more, the rater preferred the caption they graded lower, or "
        "called two very differently graded captions the same. They may have misread the scale.",
    ),
    "controls": Signal(
        "Run of failed controls",
        "This task passed its controls, but most of the worker's recent ones did not, so the pass "
        "may be luck.",
    ),
    "disagrees": Signal(
        "Far from other raters",
        "The ratings differ from those that others gave the same pairs, by twice as much as usual, "
        "or the worker's ratings as a whole hardly follow other raters'. "
        "When two raters have met only each other, both are held, and one may be right.",
    ),
    "shared_payee": Signal(
        "Same items, same payee",
        "Two workers who are paid at one account answered the same items. They may be one person "
        "with two links, or two people in one household.",
    ),
    "careless": Signal(
        "Careless rewrites",
        "The sentences ignore their glosses or only copy them, or the worker keeps giving up on "
        "clear ones. An honest writer's own choice of words can set it off.",
    ),
    "skips": Signal(
        "Skips many pivots",
        "The worker could not describe more than one in five of their recent pivots. Clips may "
        "not play on their phone.",
    ),
    "off_scene": Signal(
        "About other scenes",
        "The sentences have little in common with what others wrote about the same pivots. An "
        "honest writer may have noticed other things, or used rare words.",
    ),
    "transcripts": Signal(
        "Transcripts differ",
        "Two people wrote very different things for one recording. Both are held, and one may be "
        "right. Listen, then correct or drop the other.",
    ),
    "unheard": Signal(
        "Cannot be heard",
        "The recording may be noise or another language, or it may not have played on the "
        "transcriber's phone. Listen, and drop it if it is no use.",
    ),
    "blocked": Signal("Blocked worker", "The worker was blocked before this work arrived."),
    "timed out": Signal(
        "Timed out on the marketplace",
        "The worker did not hand it in there in time. Approving it pays the reward.",
    ),
    "returned": Signal(
        "Returned on the marketplace",
        "That may be a slip, or the worker may have withdrawn consent. Approve it to use it and "
        "pay, or exclude it to only pay.",
    ),
}
AT_ONCE = "at once"  # an answer's `pasted`, when that is only likely
SWITCHABLE = [name for name in SIGNALS if name not in ("blocked", "timed out", "returned")]
# These describe a way of working. Once a reviewer has accepted it, it is not raised again.
PARDONABLE = {"unfamiliar", "speed", "pasted", "controls", "disagrees"}


class Flag(NamedTuple):
    signal: str
    detail: str


@dataclass(frozen=True)
class Work:
    """One submitted task, as the signals see it."""

    seconds: float
    texts: tuple[str, ...] = ()
    items: int = 0
    skipped: int = 0  # how many of those
    pasted: int = 0  # how many of the texts
    at_once: int = 0  # how many came in one input event, from a keyboard's clipboard or a voice
    # Judgements as they stood on the screen, so that "always the left one" is one choice.
    choices: tuple[Hashable, ...] = ()
    control_choices: tuple[Hashable, ...] = ()
    sided: bool = False  # each item's answer favours one of two sides, which were drawn by lot
    failed: bool = False


def quote(text: str) -> str:
    return f"“{text}”" if len(text) <= 80 else f"“{text[:79]}…”"
