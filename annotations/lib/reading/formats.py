"""Tell formats apart by their content: names of uploads and pipes say little."""

import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from annotations.lib.errors import Refused
from annotations.lib.reading import delimited, records, sheets
from annotations.lib.reading.grid import Grid
from annotations.lib.reading.options import Options
from annotations.lib.reading.source import Source

JSON = re.compile(r'\s*+(?://.*+\s*+)?(?:\{\s*["\'}]|\[\s*[\[{"\]])')
TMX = re.compile(r"\s*<(?:\?xml|!DOCTYPE tmx|tmx)")
NOT_TABLES: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as xlsx or CSV",
    b"%PDF-": "a PDF. Give the table as CSV, TSV, JSON or xlsx",
    (b"GIF87a", b"GIF89a", b"\x89PNG", b"\xff\xd8\xff"): "a picture, not a table. Give its folder",
}


def open_grid(
    path: Path, options: Options, headings: Callable[[list[str]], int]
) -> tuple[Grid, str]:
    """The file's cells, and its encoding if it is text."""
    source = Source(path, options.encoding)
    name, data = path.name, source.start()
    if data.startswith(b"PK\x03\x04"):
        return sheets.read(source, options.sheet, headings), ""
    if data.startswith(b"PAR1\x15"):
        return records.read_parquet(source), ""
    for start, what in NOT_TABLES.items():
        if data.startswith(start):
            raise Refused(f"{name} is {what}.")
    text = "".join(islice(source.pieces(), 16))  # enough for the longest first line
    if JSON.match(text) and not options.delimiter:
        return records.read_json(source, text, headings), source.encoding
    if TMX.match(text):
        return records.read_tmx(source), source.encoding
    if re.match(r"\s*<(?:!doctype )?html", text, re.IGNORECASE):
        raise Refused(f"{name} is a web page, not a table. Download the raw file.")
    return delimited.read(name, source.lines(), options.delimiter, headings), source.encoding
