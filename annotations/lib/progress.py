"""Progress of long work, shown by whoever started it: a terminal or a page."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

# Called with (label, done, total). A background job sets it to feed its page's bar.
listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)


def track(steps: Iterable[T], label: str, total: int) -> Iterator[T]:
    if tell := listener.get():
        tell(label, 0, total)
        for done, step in enumerate(steps, 1):
            yield step
            tell(label, done, total)
    elif total:
        from tqdm import tqdm

        yield from tqdm(steps, desc=label, total=total)
    else:
        yield from steps
