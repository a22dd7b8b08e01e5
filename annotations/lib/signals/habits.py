"""How a worker works. One odd task proves little, so most of these need a run of them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from annotations.lib.signals import Flag, Work

RECENT = 10  # tasks remembered, the one being judged among them
RUN = 5
WEAK_RUN, WEAK_RUN_TRANSLATING = 8, 3  # for a sign that dictation also gives
# 180 words a minute, with no time at all to look at the pivots.
MOST_CHARACTERS_A_SECOND = 15
FEWEST_SECONDS_AN_ITEM = 1
SHORTEST_LINE = 8
# Two usual pages of comparisons. By chance, one side wins so often once in 2,048 times.
SHORTEST_LINE_ACROSS_PAGES = 12
FEWEST_FAILURES = 2
FREE_SKIPS, FREE_SKIP_SHARE = 2, 1 / 5


def flags(work: Work, earlier: Sequence[Work], *, translated: bool = False) -> Iterator[Flag]:
    recent = [work, *earlier]

    def habit(sign: Callable[[Work], bool], least: int = RUN) -> str:
        count = sum(map(sign, recent)) if sign(work) else 0
        return f"{count} of the worker's last {len(recent)} tasks" if count >= least else ""

    # A quick rater who passes every control is reading, however it is done.
    if (run := habit(_too_fast)) and (work.texts or any(task.failed for task in earlier)):
        size = f"{sum(map(len, work.texts))} characters" if work.texts else "The page"
        yield Flag("speed", f"{size} took {work.seconds:.1f} seconds; {run} were as impossible.")
    weak_run = WEAK_RUN_TRANSLATING if translated else WEAK_RUN
    if translated and work.pasted:  # One machine translation spoils a test set.
        yield Flag("pasted", f"{work.pasted} of {len(work.texts)} translations were pasted.")
    elif run := habit(lambda task: 2 * task.pasted > len(task.texts)):
        yield Flag("pasted", f"Most sentences were pasted in {run}.")
    elif run := habit(lambda task: 2 * (task.pasted + task.at_once) > len(task.texts), weak_run):
        yield Flag("pasted", f"Most sentences arrived all at once in {run}.")
    if _level(work) and set(work.control_choices) <= set(work.choices):
        count = len(work.choices) + len(work.control_choices)
        yield Flag("straight", f"All {count} items got the same answer.")
    elif run := habit(_level):
        yield Flag("straight", f"All items but the controls got the same answer in {run}.")
    else:
        yield from _line_across(recent)
    skipped, items = sum(task.skipped for task in recent), sum(task.items for task in recent)
    if work.skipped and skipped > max(FREE_SKIPS, FREE_SKIP_SHARE * items):
        yield Flag("skips", f"The worker skipped {skipped} of their last {items} pivots.")
    yield from failed_controls([task.failed for task in recent])


def failed_controls(failed: Sequence[bool]) -> Iterator[Flag]:
    """Judge a worker by whether each of their recent tasks failed."""
    if mostly_failed(sum(failed), len(failed)):
        yield Flag("controls", f"{sum(failed)} of the worker's last {len(failed)} tasks failed.")


def mostly_failed(failed: int, tasks: int) -> bool:
    return failed >= max(FEWEST_FAILURES, tasks / 2)


def _in_line(work: Work) -> bool:
    """Whether a page may be part of a line.

    Close systems honestly tie item after item, but not with a control. No side is honestly always
    the better one, whatever became of the control.
    """
    answers = work.choices if work.sided else work.choices + work.control_choices
    return bool(work.choices) and len(set(answers)) == 1


def line(recent: Sequence[Work]) -> list[Work]:
    """Of pages given newest first, those that have had one answer without a break."""
    answer = recent[0].choices[:1]
    return list(takewhile(lambda page: _in_line(page) and page.choices[:1] == answer, recent))


def _line_across(recent: Sequence[Work]) -> Iterator[Flag]:
    pages = line(recent)
    items = sum(len(page.choices) for page in pages)
    count = items + sum(page.control_choices.count(page.choices[0]) for page in pages)
    if len(pages) > 1 and items >= SHORTEST_LINE and count >= SHORTEST_LINE_ACROSS_PAGES:
        yield Flag("straight", f"{count} items on {len(pages)} pages in a row got the same answer.")


def _too_fast(work: Work) -> bool:
    typing = sum(map(len, work.texts)) / MOST_CHARACTERS_A_SECOND
    reading = (len(work.choices) + len(work.control_choices)) * FEWEST_SECONDS_AN_ITEM
    return work.seconds < typing + reading


def _level(work: Work) -> bool:
    return len(work.choices) >= SHORTEST_LINE and len(set(work.choices)) == 1
