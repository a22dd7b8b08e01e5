"""Django's PostgreSQL backend, with a cheaper health check for a connection in constant use."""

import time

import psycopg2
from django.db.backends.postgresql import base

BUSY_SECONDS = 1


class DatabaseWrapper(base.DatabaseWrapper):
    _asked_at = 0.0

    def is_usable(self) -> bool:
        """Asks the server at most once a second. In between, its socket shows if it has hung up."""
        if self.errors_occurred or time.monotonic() > self._asked_at + BUSY_SECONDS:
            self._asked_at = time.monotonic()
            return super().is_usable()
        try:
            self.connection.poll()  # reads the server's last message
            self.connection.poll()  # finds the end after it
        except psycopg2.Error:
            return False
        return True
