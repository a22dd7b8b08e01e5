"""A rater who passed the control by luck still disagrees with whoever rated the same pairs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from statistics import fmean, median
from typing import NamedTuple

from annotations.lib.signals import Flag

FEWEST_ITEMS = 5
FEWEST_TASKS = 8
# In points of the scale. Ratings at random lie about 1.6 from honest ones.
SMALLEST_GAP = 1.1
TIMES_USUAL = 2


class Rating(NamedTuple):
    item: int
    assignment: int
    worker: int
    score: int


def outliers(ratings: Iterable[Rating]) -> Iterator[tuple[int, Flag]]:
    """Yield the assignments that are far from their co-raters, unless those look the guiltier."""
    by_item = defaultdict(list)
    for rating in ratings:
        by_item[rating.item].append(rating)
    of_task, of_worker = defaultdict(list), defaultdict(list)
    others: dict[tuple[int, int], set[int]] = defaultdict(set)
    for same in by_item.values():
        for own, other in permutations(same, 2):
            of_task[own.assignment, own.worker].append(abs(own.score - other.score))
            of_worker[own.worker].append(abs(own.score - other.score))
            others[own.assignment, own.worker].add(other.worker)
    gaps = {task: fmean(each) for task, each in of_task.items() if len(each) >= FEWEST_ITEMS}
    if len(gaps) < FEWEST_TASKS:
        return
    usual = median(gaps.values())
    record = {worker: fmean(each) for worker, each in of_worker.items()}
    for (assignment, worker), gap in gaps.items():
        worst = record[worker] >= max(record[other] for other in others[assignment, worker])
        if worst and gap >= max(SMALLEST_GAP, TIMES_USUAL * usual):
            detail = f"Its ratings are {gap:.1f} points from other raters'; {usual:.1f} is usual."
            yield assignment, Flag("disagrees", detail)
