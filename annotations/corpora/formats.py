"""Pairs as the bytes of each format."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from operator import attrgetter
from typing import Any

from django.conf import settings

from annotations.corpora.pairs import Pairs, Row
from annotations.corpora.writers import named
from annotations.lib.errors import Refused
from annotations.lib.writing import csv_chunks, jsonl_chunks
from annotations.lib.writing.binary import Files, parquet_chunks, xlsx_chunks
from annotations.lib.writing.parallel import line_chunks, tmx_chunks
from annotations.lib.writing.spool import Spool

Languages = tuple[str, str]


def _header(languages: Languages, writers: bool) -> list[str]:
    # Indonesian's tag is also the name of the first column.
    sides = ("ind" if tag == "id" else tag for tag in languages)
    more = [f"{tag}_writer" for tag in languages] * writers
    return ["id", "pivot", "condition", "split", *sides, "score", "method", *more]


def _cells(rows: Iterable[Row]) -> Iterator[tuple]:
    names = ("id", "pivot", "condition", "split", "first", "second", "score", "method")
    cells = attrgetter(*names)
    return (cells(row) + row.writers for row in rows)


def _records(languages: Languages, rows: Iterable[Row]) -> Iterator[dict[str, Any]]:
    for row in rows:
        record = {
            "id": row.id,
            "pivot": row.pivot,
            "condition": row.condition,
            "split": row.split,
            "translation": {languages[0]: row.first, languages[1]: row.second},
            "score": row.score,
            "method": row.method,
        }
        if row.writers:
            record["writers"] = dict(zip(languages, row.writers, strict=True))
        yield record


def as_csv(languages: Languages, rows: Iterable[Row], writers: bool) -> Iterator[bytes]:
    return csv_chunks(_header(languages, writers), _cells(rows))


def as_excel_csv(languages: Languages, rows: Iterable[Row], writers: bool) -> Iterator[bytes]:
    return csv_chunks(_header(languages, writers), _cells(rows), spreadsheet=True)


def as_xlsx(languages: Languages, rows: Iterable[Row], writers: bool) -> Iterator[bytes]:
    widths = [9, 24, 10, 7, 70, 70, 8, 11] + [15, 15] * writers
    return xlsx_chunks(_header(languages, writers), _cells(rows), widths=widths)


def as_jsonl(
    languages: Languages, rows: Iterable[Row], writers: bool, method: bool = True
) -> Iterator[bytes]:
    records = _records(languages, rows)
    if not method:
        records = ({key: each[key] for key in each if key != "method"} for each in records)
    return jsonl_chunks(records)


def as_parquet(languages: Languages, rows: Iterable[Row], writers: bool) -> Iterator[bytes]:
    import pyarrow as pa

    schema = pa.schema(
        {
            "id": pa.int64(),
            **dict.fromkeys(["pivot", "condition", "split"], pa.string()),
            "translation": pa.struct(dict.fromkeys(languages, pa.string())),
            "score": pa.float64(),
            "method": pa.string(),
        }
        | ({"writers": pa.struct(dict.fromkeys(languages, pa.string()))} if writers else {})
    )
    return parquet_chunks(schema, _records(languages, rows))


class Parts:
    """A corpus by split and condition, from one pass over its pairs."""

    def __init__(self, pairs: Pairs, salt: str = "", *, may_be_empty: bool = False) -> None:
        self.languages = pairs.recipe.languages
        self.writers = bool(salt)
        rows = named(pairs, salt) if salt else pairs
        self.spool = Spool[tuple[str, str], Row](rows, attrgetter("split", "condition"))
        if not (self.spool.counts or may_be_empty):
            raise Refused(f"There is nothing to write. {pairs.summary()}")
        # Pairs by (split, condition), train first.
        self.counts = dict(
            sorted(self.spool.counts.items(), key=lambda item: (item[0][0] != "train", item[0]))
        )

    def __iter__(self) -> Iterator[Row]:
        return (row for part in self.counts for row in self.spool.rows(part))

    def name(self, part: tuple[str, str], ending: str) -> str:
        """As fairseq names its files: train.gif.hi-en.hi."""
        words = (
            re.sub(r"[^\w-]", "_", word) for word in part if word
        )  # a baseline's are free text
        return ".".join([*words, "-".join(self.languages), ending])


def as_text(parts: Parts) -> Files:
    return [
        (parts.name(part, tag), line_chunks(map(attrgetter(side), parts.spool.rows(part))))
        for part in parts.counts
        for tag, side in zip(parts.languages, ("first", "second"), strict=True)
    ]


def as_tmx(parts: Parts) -> Files:
    def facts(row: Row) -> dict[str, Any]:
        names = ("pivot", "condition", "split", "score", "method")
        writers = zip(parts.languages, row.writers, strict=False)
        return {name: getattr(row, name) for name in names} | {f"{t}-writer": w for t, w in writers}

    def chunks(rows: Iterable[Row]) -> Iterator[bytes]:
        units = ((row.id, row.first, row.second, facts(row)) for row in rows)
        return tmx_chunks(parts.languages, units, version("pivotcrowd"))

    return [(parts.name(part, "tmx"), chunks(parts.spool.rows(part))) for part in parts.counts]


def version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        if package != "pivotcrowd":
            return "not installed"
    return tomllib.loads((settings.BASE_DIR / "pyproject.toml").read_text())["project"]["version"]
