from collections.abc import Iterator
from contextlib import contextmanager

from annotations.lib.errors import Refused

BUSY = "busy"  # the code of a failure that shows the marketplace to be running


class RecruiterError(Refused):
    """A marketplace answered no. The call changed nothing there."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class Unavailable(RecruiterError):
    """The marketplace takes no calls just now: it is throttling, or refuses the credentials."""


class Unanswered(Unavailable):
    """No usable reply came. A write may or may not have happened, so look before repeating it."""


@contextmanager
def unless_refused() -> Iterator[None]:
    """Go on after the block if the marketplace says no. If it is unavailable, that is raised."""
    try:
        yield
    except Unavailable:
        raise
    except RecruiterError:
        pass
