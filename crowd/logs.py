"""Log lines as text or JSON, without anything that would let their reader act as someone else."""

import json
import logging
import os
import re
from datetime import UTC, datetime

HIDDEN = [
    (r"/([wmc])/[^/\s]+", r"/\1/…"),  # links of workers, postings and campaigns
    (r"\?[^\s?]*=\S*", "?…"),  # one-time keys, marketplaces' ids and signatures
    (r"://[^/\s]*@", "://…@"),
    (r"\b(Bearer|Token|Basic) [\w.~+/=-]{16,}", r"\1 …"),
    (r"\bcrowd_[\w-]{40,}|\b[0-9a-f]{16}\.[\w-]{16,}|\b[0-9a-f]{32}\b", "…"),  # tokens, receipts
    (r"(?m)^(DETAIL:|LINE \d+:).*", r"\1 …"),  # PostgreSQL quotes the row it refused
]
CREDENTIALS = ("CROWD_SECRET_KEY", "PROLIFIC_TOKEN", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN",
               "CROWD_S3_SECRET_KEY")  # fmt: skip


def hide(text: str) -> str:
    for secret in filter(None, map(os.environ.get, CREDENTIALS)):
        text = text.replace(secret, "…")
    for pattern, replacement in HIDDEN:
        text = re.sub(pattern, replacement, text)
    return text


class Text(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return hide(super().format(record))


class Json(logging.Formatter):
    """One object a line. `extra={"facts": {...}}` adds fields, which must hold no secret."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "pid": record.process,
            "message": hide(record.getMessage()),
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["traceback"] = hide(self.formatException(record.exc_info))
        return json.dumps(line, ensure_ascii=False)
