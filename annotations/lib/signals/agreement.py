"""A rater who passed the control by luck still disagrees with whoever rated the same pairs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from statistics import StatisticsError, correlation, fmean, median
from typing import NamedTuple

from annotations.lib.signals import Flag

FEWEST_ITEMS = 5
FEWEST_TASKS = 8
# In points of the scale. Ratings at random lie about 1.6 from honest ones.
SMALLEST_GAP = 1.1
TIMES_USUAL = 2
# Less will do for all of a rater's work together, if it is also unrelated to the others'.
FEWEST_RATINGS = 10
SMALLEST_GAP_IN_ALL = 1
TIMES_USUAL_IN_ALL = 1.5
UNRELATED, RELATED = 0.5, 0.7  # correlations. A harsh rater is far from the others, but related.


class Rating(NamedTuple):
    item: int
    assignment: int
    worker: int
    score: int
    failed: bool = False  # Its page failed a control: it tells on its rater, and on nobody else.


def outliers(ratings: Iterable[Rating]) -> Iterator[tuple[int, Flag]]:
    """Yield the assignments that are far from their co-raters, or whose rater is in all."""
    ratings = list(ratings)
    by_item = defaultdict(list)
    for rating in ratings:
        by_item[rating.item].append(rating)
    pairs = [pair for same in by_item.values() for pair in permutations(same, 2)]
    pairs = [(own, other) for own, other in pairs if not other.failed]
    of_task, of_worker = defaultdict(list), defaultdict(list)
    others: dict[tuple[int, int], set[int]] = defaultdict(set)
    for own, other in pairs:
        if not own.failed:
            of_task[own.assignment, own.worker].append(abs(own.score - other.score))
            of_worker[own.worker].append(abs(own.score - other.score))
            others[own.assignment, own.worker].add(other.worker)
    gaps = {task: fmean(each) for task, each in of_task.items() if len(each) >= FEWEST_ITEMS}
    if len(gaps) < FEWEST_TASKS:
        return
    usual = median(gaps.values())
    record = {worker: fmean(each) for worker, each in of_worker.items()}
    guessing = dict(_guessing(pairs, usual))
    passed = {rating.assignment: rating.worker for rating in ratings if not rating.failed}
    for assignment, worker in passed.items():
        gap = gaps.get((assignment, worker), 0)
        far = gap >= max(SMALLEST_GAP, TIMES_USUAL * usual)
        # Of two who differ, only the one who looks the guiltier.
        if far and record[worker] >= max(record[other] for other in others[assignment, worker]):
            detail = f"Its ratings are {gap:.1f} points from other raters'; {usual:.1f} is usual."
            yield assignment, Flag("disagrees", detail)
        elif worker in guessing:
            yield assignment, guessing[worker]


def _guessing(pairs: list[tuple[Rating, Rating]], usual: float) -> Iterator[tuple[int, Flag]]:
    """One page of guesses may be lucky, or have nobody sound beside it. All of them seldom are."""
    met = defaultdict(list)
    for own, other in pairs:
        met[own.worker].append((own, other))
    gaps = {w: fmean(abs(a.score - b.score) for a, b in theirs) for w, theirs in met.items()}
    suspects = {
        worker
        for worker, theirs in met.items()
        if len(theirs) >= FEWEST_RATINGS
        and gaps[worker] >= max(SMALLEST_GAP_IN_ALL, TIMES_USUAL_IN_ALL * usual)
        and _correlation(theirs) < UNRELATED
    }
    for worker in suspects:
        # An honest rater can be a suspect just for having met some.
        if _correlation([pair for pair in met[worker] if pair[1].worker not in suspects]) < RELATED:
            detail = (
                f"Over all their tasks, the worker's ratings hardly follow other raters' and are "
                f"{gaps[worker]:.1f} points from them; {usual:.1f} is usual."
            )
            yield worker, Flag("disagrees", detail)


def _correlation(pairs: list[tuple[Rating, Rating]]) -> float:
    """0 if there are too few, or one side never varies."""
    try:
        return correlation([own.score for own, _ in pairs], [other.score for _, other in pairs])
    except StatisticsError:
        return 0
