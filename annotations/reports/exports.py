"""A corpus as the bytes of a file."""

from collections.abc import Iterable, Iterator

from annotations.lib.writing import csv_chunks, jsonl_chunks
from annotations.reports.corpora import Row


def as_csv(languages: tuple[str, str], rows: Iterable[Row]) -> Iterator[bytes]:
    header = ["id", "pivot", "condition", "split", *languages, "score"]
    return csv_chunks(header, (row[:7] for row in rows))


def as_jsonl(languages: tuple[str, str], rows: Iterable[Row]) -> Iterator[bytes]:
    return jsonl_chunks(
        {
            "id": row.id,
            "pivot": row.pivot,
            "condition": row.condition,
            "split": row.split,
            "translation": {languages[0]: row.first, languages[1]: row.second},
            "score": row.score,
        }
        for row in rows
    )


FORMATS = {"csv": as_csv, "jsonl": as_jsonl}
