"""Totals of people in which no small group can be read, or found by subtraction."""

from collections.abc import Mapping

SMALLEST = 5


def hide(groups: Mapping[str, int], total: int) -> tuple[list[tuple[str, int]], int]:
    """Return the groups that may be shown, largest first, and how many people are left over.

    Those in no group are left over too. A small remainder takes in the smallest shown group.
    """
    shown = [(name, size) for name, size in groups.items() if size >= SMALLEST]
    shown.sort(key=lambda group: (-group[1], group[0]))
    if shown and 0 < total - sum(size for _, size in shown) < SMALLEST:
        shown.pop()
    return shown, total - sum(size for _, size in shown)
