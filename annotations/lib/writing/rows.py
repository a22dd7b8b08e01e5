"""CSV and JSON Lines, streamed as UTF-8."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from numbers import Number
from typing import Any, TypeVar

from annotations.lib import formulas

T = TypeVar("T")


def batches(rows: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    rest = iter(rows)
    while batch := list(islice(rest, size)):
        yield batch


def csv_chunks(
    header: Sequence[str],
    rows: Iterable[Sequence[Any] | Mapping[str, Any]],
    *,
    spreadsheet: bool = False,
) -> Iterator[bytes]:
    """None is an empty cell. `spreadsheet` adds the byte-order mark that Excel needs for UTF-8."""
    mark = "\ufeff" if spreadsheet else ""
    for batch in batches(chain([header], rows)):
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        for row in batch:
            cells = [row.get(name) for name in header] if isinstance(row, Mapping) else row
            writer.writerow(map(_cell, cells))
        yield (mark + text.getvalue()).encode()
        mark = ""


def _cell(value: Any) -> Any:
    if not isinstance(value, str) and (value is None or isinstance(value, Number)):
        return value
    # csv leaves a lone carriage return unquoted, which would start a new row.
    return formulas.guard(str(value).replace("\r\n", "\n").replace("\r", "\n"))


def jsonl_chunks(records: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """Decimals and dates become strings."""
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    for batch in batches(records):
        text = "".join(encode(record) + "\n" for record in batch)
        for mark in "\x85\u2028\u2029":  # some readers end a line at these
            text = text.replace(mark, f"\\u{ord(mark):04x}")
        yield text.encode()
