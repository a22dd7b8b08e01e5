"""Django's SQLite backend, with a queue for writers.

SQLite's own waiters sleep for up to 100 ms between tries, so under load the database stands idle
while some wait for seconds. Here the kernel wakes the next one as soon as a transaction ends.
"""

import fcntl
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from django.db.backends.sqlite3 import base


class Cursor(base.SQLiteCursorWrapper):
    """Changes a statement's `%s` to `?` once, and not each time that it runs."""

    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        if param_names is None and len(query) < 10_000:
            return _converted(query)
        return super().convert_query(query, param_names=param_names)  # type: ignore[misc]


@lru_cache(maxsize=256)
def _converted(query: str) -> str:
    return base.SQLiteCursorWrapper.convert_query(None, query)  # type: ignore[attr-defined]


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: IO[bytes] | None = None

    def create_cursor(self, name: str | None = None) -> Cursor:
        return self.connection.cursor(factory=Cursor)

    def _start_transaction_under_autocommit(self) -> None:
        try:
            if self.transaction_mode != "DEFERRED":  # type: ignore[attr-defined]  # a snapshot
                queue = Path(f"{self.settings_dict['NAME']}-queue")
                self._turn = queue.open("ab", buffering=0)
                fcntl.flock(self._turn, fcntl.LOCK_EX)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        # Django returns to autocommit when the outermost atomic block ends, however it ends.
        self._end_turn()
        super()._set_autocommit(autocommit)  # type: ignore[misc]

    def _close(self) -> None:
        self._end_turn()
        super()._close()  # type: ignore[misc]

    def _end_turn(self) -> None:
        if self._turn:
            fcntl.flock(self._turn, fcntl.LOCK_UN)  # closing is not enough if a child shares it
            self._turn.close()
            self._turn = None
