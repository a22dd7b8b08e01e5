"""Formats whose values carry names: JSON, JSON Lines, COCO captions, Parquet and TMX."""

import json
import pickle
import sqlite3
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from types import SimpleNamespace
from typing import Any

from annotations.lib.errors import Refused
from annotations.lib.reading import limits, nested
from annotations.lib.reading.documents import Document, check_length, not_json
from annotations.lib.reading.grid import Cells, Grid
from annotations.lib.reading.keys import is_media
from annotations.lib.reading.scratch import Rows, Scratch
from annotations.lib.reading.source import Source, check_ends, check_rows, check_size

Records = Iterable[tuple[int, Any]]
Headings = Callable[[list[str]], int]  # counts the known column names

MOST_LISTS = 20
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_json(source: Source, start: str, headings: Headings) -> Grid:
    first, _, rest = start.lstrip().partition("\n")
    if rest.strip() and _is_json(first[: limits.MAX_LINE]):
        return _grid(source.name, "JSON Lines", "line", _json_lines(source))
    check_length(source)
    notes: list[str] = []
    label, records = "JSON", _under(source, [None])
    if first[0] == "{":
        label, records = _records_in(source, headings, notes)
    grid = _grid(source.name, label, "record", enumerate(records, 1))
    grid.notes = notes
    return grid


def _is_json(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _json_lines(source: Source) -> Records:
    for number, line in enumerate(source.lines(), 1):
        if line := line.strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError) as error:
                raise not_json(source.name, number, error) from None


def _under(source: Source, wanted: Container[str | None]) -> Iterable[Any]:
    return (value for key, value, listed in Document(source).parts() if listed and key in wanted)


def _records_in(source: Source, headings: Headings, notes: list[str]) -> tuple[str, Iterable[Any]]:
    """The format and the records of a document that is one object."""
    coco = {"images", "annotations"}
    lists: dict[str | None, int] = {}  # how many wanted columns the first record of each has
    names_a_file, by_file, by_id, last = False, True, True, None
    names: list[str] = []
    shapes = set()  # of the values; there is one if each is a column
    for key, value, listed in Document(source).parts():
        if key != last:
            coco.discard(last := str(key))
            if not coco:
                break
            # Also {"video7": ["…"]}, but not {"train2014": [{…}]} or {"caption1": ["…"]}.
            an_id = not listed and isinstance(value, list) and any(map(str.isdigit, last))
            by_file = by_file and (_is_file(key) or (an_id and not headings([last])))
            by_id = by_id and not listed and isinstance(value, dict)
            if by_id and not names:
                by_id = headings([name for name, _ in _fields(value, source.name)]) > 0
            if len(names) <= MOST_LISTS:
                names.append(last)
                shapes.add(None if listed or len(names) > MOST_LISTS else _shape(value))
            names_a_file = names_a_file or _is_file(value)
            if listed and len(lists) <= MOST_LISTS:
                lists[key] = headings([name for name, _ in _fields(value, source.name)])
    parts = Document(source).parts()
    if not coco:
        return "COCO captions", _coco(source.name, parts)
    if 0 < len(lists) <= (1 if by_file else MOST_LISTS) and not names_a_file:
        best = [key for key, known in lists.items() if known == max(lists.values())]
        notes += [f'did not read the list "{key}"' for key in lists if key not in best]
        return "JSON", _under(source, best)
    if by_file:
        return "JSON", (
            {"pivot": key, "caption": (value for _, value, _ in group)}
            for key, group in groupby(parts, itemgetter(0))
        )
    if len(shapes) == 1 and all(shapes) and headings(names) >= 2:  # as pandas writes a table
        columns = {key: [*v.values()] if isinstance(v, dict) else v for key, v, _ in parts}
        rows = zip(*columns.values(), strict=True)
        return "JSON", (dict(zip(columns, row, strict=True)) for row in rows)
    if by_id and names and not headings(names):
        return "JSON", (_with_id(str(key), value) for key, value, _ in parts)
    return "JSON", [({key: value} for key, value, _ in parts)]


def _with_id(key: str, record: dict[str, Any]) -> dict[str, Any]:
    """A record's own id outranks a row number, but not the name that it is filed under."""
    return {"key" if "id" in record and not key.isdecimal() else "id": key, **record}


def _shape(value: Any) -> int | None:
    if isinstance(value, dict):
        return hash(tuple(value))
    return len(value) if isinstance(value, list) else None


def _is_file(value: Any) -> bool:
    return isinstance(value, str) and is_media(value)


def _coco(name: str, parts: Iterable[tuple[Any, Any, bool]]) -> Iterator[dict[str, Any]]:
    def entries() -> Iterator[tuple[int, Any, bytes]]:
        for key, value, listed in parts:
            for entry in [value] if listed else value if key in ("images", "annotations") else ():
                if key == "images":
                    yield 1, entry["id"], pickle.dumps(entry.get("file_name", entry["id"]))
                elif key == "annotations":
                    yield 0, entry["image_id"], pickle.dumps(entry["caption"])

    scratch = Scratch()
    try:
        scratch.fill("coco", "image, id, value", entries(), "id, image")
        for number, file, caption in scratch.run(
            "SELECT id, (SELECT value FROM coco WHERE id = note.id AND image = 1), value "
            "FROM coco AS note WHERE NOT image ORDER BY rowid"
        ):
            if file is None:
                raise KeyError(number)
            yield {"image": pickle.loads(file), "caption": pickle.loads(caption)}
    except (
        KeyError,
        TypeError,
        AttributeError,
        ValueError,
        OverflowError,
        sqlite3.ProgrammingError,
    ) as error:
        raise Refused(
            f"{name} is not a COCO caption file (at {error}). Each annotation needs a caption, "
            "and an image_id that is listed under images."
        ) from None
    for (file,) in scratch.run(
        "SELECT value FROM coco AS listed WHERE image AND NOT EXISTS "
        "(SELECT 1 FROM coco WHERE id = listed.id AND image = 0) ORDER BY rowid"
    ):
        yield {"image": pickle.loads(file)}


def read_parquet(source: Source) -> Grid:
    import pyarrow
    import pyarrow.parquet

    name = source.name
    try:
        file = pyarrow.parquet.ParquetFile(source.file, buffer_size=2**20, pre_buffer=False)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(name, sum(group.total_byte_size for group in groups))
        check_rows(name, file.metadata.num_rows)
        rows = (
            row for batch in file.iter_batches(100, use_threads=False) for row in batch.to_pylist()
        )
        return _grid(name, "Parquet", "row", enumerate(rows, 1))
    except (pyarrow.ArrowException, OSError) as error:
        raise Refused(f"{name} is a damaged Parquet file ({error}). Fetch it again.") from None


def read_tmx(source: Source) -> Grid:
    from defusedxml import ElementTree

    name = source.name
    check_ends(name, source.pieces(), "</tu>", "unit", limits.MAX_RECORD)
    pieces = filter(None, source.pieces())

    def units() -> Iterator[dict[str, str]]:
        file, body = SimpleNamespace(read=lambda size: next(pieces, "")), None
        for event, unit in ElementTree.iterparse(file, ("start", "end")):
            if unit.tag == "body":
                body = unit
            elif unit.tag == "tu" and event == "end":
                values = {p.get("type", "").removeprefix("x-"): p.text for p in unit.iter("prop")}
                for side in unit.iter("tuv"):
                    words = (part for segment in side.iter("seg") for part in segment.itertext())
                    values[side.get(XML_LANG) or side.get("lang", "")] = "".join(words)
                yield values
                (unit if body is None else body).clear()

    try:
        return _grid(name, "TMX", "unit", enumerate(units(), 1))
    except (ElementTree.ParseError, ValueError) as error:
        raise Refused(f"{name} is not valid TMX ({error}). Export it again.") from None


def _grid(name: str, label: str, unit: str, records: Records) -> Grid:
    """Nested names are joined with dots, and a list repeats its column."""
    places: dict[tuple[str, int], int] = {}
    header: list[str] = []

    def place(record: Any, where: str) -> list[str]:
        seen: dict[str, int] = {}
        cells = [""] * len(header)
        for key, text in _fields(record, where):
            seen[key] = seen.get(key, 0) + 1
            if (at := places.setdefault((key, seen[key]), len(places))) == limits.MAX_COLUMNS:
                raise Refused(
                    f"{where}: over {limits.MAX_COLUMNS:,} different fields. "
                    "Give one flat record a row."
                )
            if at == len(header):
                header.append(key)
                cells.append("")
            cells[at] = text
        return cells

    def placed() -> Iterator[Cells]:
        size = 0
        for count, (number, record) in enumerate(records, 1):
            usual = isinstance(record, dict) and [*record] == header
            if not usual or {*map(type, cells := [*record.values()])} != {str}:
                cells = place(record, f"{name}, {unit} {number}")
            check_size(name, size := size + sum(map(len, cells)))
            check_rows(name, count)
            yield number, cells

    rows = Rows(placed())  # the header is known only after the last record

    def spread() -> Iterator[Cells]:
        yield 0, header
        for number, cells in rows:
            yield number, cells + [""] * (len(header) - len(cells))

    # Records that are plain lists have no names, and read like rows of a table.
    return Grid(label, spread(), unit, named=any(header))


def _fields(record: Any, where: str) -> Iterator[tuple[str, str]]:
    try:
        yield from nested.flatten(record)
    except ValueError as error:
        raise Refused(f"{where}: {error}. Give one flat record a row.") from None
