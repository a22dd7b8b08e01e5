import logging
import re

WORKER_LINK = re.compile(r"/w/[^/\s]+")


class HideTokens(logging.Filter):
    """A worker's link is their identity, so logged paths leave it out."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = WORKER_LINK.sub("/w/…", record.getMessage()), ()
        return True
