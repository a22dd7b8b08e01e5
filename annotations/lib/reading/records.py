"""Formats whose values carry names: JSON, JSON Lines, COCO captions, Parquet and TMX."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from annotations.lib.errors import Refused
from annotations.lib.reading import limits, source
from annotations.lib.reading.grid import Cells, Grid, cell_text
from annotations.lib.reading.keys import is_media

Records = Iterable[tuple[int, Any]]

DEEPEST = 20
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_json(name: str, text: str) -> Grid:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") != "Extra data":
            raise _not_json(name, getattr(error, "lineno", 1), error) from None
        return _grid(name, "JSON Lines", "line", _json_lines(name, text))
    if isinstance(document, dict) and {"images", "annotations"} <= document.keys():
        return _grid(name, "COCO captions", "record", enumerate(_coco(name, document), 1))
    return _grid(name, "JSON", "record", enumerate(_records_in(document), 1))


def _not_json(name: str, line: int, error: Exception) -> Refused:
    cause = getattr(error, "msg", "nested too deeply, or a number too long")
    return Refused(f"{name}, line {line}: not valid JSON ({cause}). Correct that line.")


def _json_lines(name: str, text: str) -> Records:
    for number, line in enumerate(source.split_lines(name, text), 1):
        if line := line.strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError) as error:
                raise _not_json(name, number, error) from None


def _records_in(document: Any) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    lists = [v for v in document.values() if v and isinstance(v, list) and isinstance(v[0], dict)]
    if len(lists) == 1 and not any(map(_is_file, document.values())):
        return lists[0]
    if all(map(_is_file, document)):
        return [{"pivot": key, "caption": captions} for key, captions in document.items()]
    return [document]


def _is_file(value: Any) -> bool:
    return isinstance(value, str) and is_media(value)


def _coco(name: str, document: dict[str, Any]) -> list[dict[str, Any]]:
    try:
        files = {image["id"]: image.get("file_name", image["id"]) for image in document["images"]}
        notes = document["annotations"]
        described = {note["image_id"] for note in notes}
        return [
            *({"image": files[note["image_id"]], "caption": note["caption"]} for note in notes),
            *({"image": file} for number, file in files.items() if number not in described),
        ]
    except (KeyError, TypeError, AttributeError) as error:
        raise Refused(
            f"{name} is not a COCO caption file (at {error}). Each annotation needs a caption, "
            "and an image_id that is listed under images."
        ) from None


def read_parquet(name: str, data: bytes) -> Grid:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        source.check_size(name, sum(group.total_byte_size for group in groups))
        source.check_rows(name, file.metadata.num_rows)
        rows = (row for batch in file.iter_batches(100) for row in batch.to_pylist())
        return _grid(name, "Parquet", "row", enumerate(rows, 1))
    except (pyarrow.ArrowException, OSError) as error:
        raise Refused(f"{name} is a damaged Parquet file ({error}). Fetch it again.") from None


def read_tmx(name: str, text: str) -> Grid:
    from defusedxml import ElementTree

    def units() -> Iterator[dict[str, str]]:
        for _, unit in ElementTree.iterparse(io.StringIO(text)):
            if unit.tag == "tu":
                values = {p.get("type", "").removeprefix("x-"): p.text for p in unit.iter("prop")}
                for side in unit.iter("tuv"):
                    words = (part for segment in side.iter("seg") for part in segment.itertext())
                    values[side.get(XML_LANG) or side.get("lang", "")] = "".join(words)
                yield values
                unit.clear()

    try:
        return _grid(name, "TMX", "unit", enumerate(units(), 1))
    except (ElementTree.ParseError, ValueError) as error:
        raise Refused(f"{name} is not valid TMX ({error}). Export it again.") from None


def _grid(name: str, label: str, unit: str, records: Records) -> Grid:
    """Nested names are joined with dots, and a list repeats its column."""
    places: dict[tuple[str, int], int] = {}
    rows: list[tuple[int, dict[int, str]]] = []
    size = 0
    for number, record in records:
        seen: dict[str, int] = {}
        cells = {}
        for key, text in _flatten(record, "", f"{name}, {unit} {number}"):
            seen[key] = seen.get(key, 0) + 1
            cells[places.setdefault((key, seen[key]), len(places))] = text
            size += len(text)
            if len(places) > limits.MAX_COLUMNS:
                raise Refused(
                    f"{name}, {unit} {number}: over {limits.MAX_COLUMNS:,} different fields. "
                    "Give one flat record a row."
                )
        rows.append((number, cells))
        source.check_size(name, size)
        source.check_rows(name, len(rows))
    header = [key for key, _ in places]

    def spread() -> Iterator[Cells]:
        yield 0, header
        for number, cells in rows:
            yield number, [cells.get(place, "") for place in range(len(header))]

    # Records that are plain lists have no names, and read like rows of a table.
    return Grid(label, spread(), unit, named=any(header))


def _flatten(value: Any, key: str, where: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    if depth > DEEPEST:
        raise Refused(f"{where}: nested over {DEEPEST} levels deep. Give one flat record a row.")
    if isinstance(value, dict):
        for inner, part in value.items():
            yield from _flatten(part, f"{key}.{inner}" if key else inner, where, depth + 1)
    elif isinstance(value, list):
        for part in value:
            yield from _flatten(part, key, where, depth + 1)
    else:
        yield key, cell_text(value)
