"""Tell formats apart by their content: names of uploads and pipes say little."""

import re
from collections.abc import Callable
from pathlib import Path

from annotations.lib.errors import Refused
from annotations.lib.reading import delimited, records, sheets, source
from annotations.lib.reading.grid import Grid
from annotations.lib.reading.options import Options

JSON = re.compile(r'\s*+(?://.*+\s*+)?(?:\{\s*["\'}]|\[\s*[\[{"\]])')
TMX = re.compile(r"\s*<(?:\?xml|!DOCTYPE tmx|tmx)")
FENCE = re.compile(r"\A\s*```\w*(?=\n)")
NOT_TABLES: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as xlsx or CSV",
    b"%PDF-": "a PDF. Give the table as CSV, TSV, JSON or xlsx",
    (b"GIF87a", b"GIF89a", b"\x89PNG", b"\xff\xd8\xff"): "a picture, not a table. Give its folder",
}


def open_grid(
    path: Path, options: Options, headings: Callable[[list[str]], int]
) -> tuple[Grid, str]:
    """The file's cells, and its encoding if it is text."""
    name, data = path.name, source.load(path)
    if data.startswith(b"PK\x03\x04"):
        return sheets.read(name, data, options.sheet, headings), ""
    if data.startswith(b"PAR1\x15"):
        return records.read_parquet(name, data), ""
    for start, what in NOT_TABLES.items():
        if data.startswith(start):
            raise Refused(f"{name} is {what}.")
    text, encoding = source.decode(name, data, options.encoding)
    if FENCE.match(text):  # copied from a chat or a README
        text = FENCE.sub("", text).rstrip().removesuffix("```")
    if JSON.match(text) and not options.delimiter:
        return records.read_json(name, text), encoding
    if TMX.match(text):
        return records.read_tmx(name, text), encoding
    if re.match(r"\s*<(?:!doctype )?html", text, re.IGNORECASE):
        raise Refused(f"{name} is a web page, not a table. Download the raw file.")
    lines = source.split_lines(name, text)
    return delimited.read(name, lines, options.delimiter, headings), encoding
