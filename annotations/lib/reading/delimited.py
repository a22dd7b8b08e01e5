"""CSV, TSV and their cousins."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from annotations.lib import formulas
from annotations.lib.errors import Refused
from annotations.lib.reading import limits
from annotations.lib.reading.grid import SAMPLE, Cells, Grid, filled, usual

FORMATS = {"\t": "TSV", ",": "CSV", ";": "CSV with semicolons"}
QUOTED = re.compile(r'"(?:[^"]|"")*+"')
LONGEST_CELL = 20  # lines that one quoted cell of a TSV may span

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE))


def read(
    name: str, lines: list[str], delimiter: str | None, headings: Callable[[list[str]], int]
) -> Grid:
    """`headings` counts the known column names in a row."""
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines[0], re.IGNORECASE):
        lines[0] = ""
        delimiter = delimiter or declared[1]
    delimiter = delimiter or _choose(name, lines, headings)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise Refused(f"{delimiter!r} cannot separate cells. Give --delimiter one character.")
    rows = _tab_rows(lines) if delimiter == "\t" else _csv_rows(name, lines, delimiter)
    label = FORMATS.get(delimiter, f"text separated by {delimiter!r}")
    return Grid(label, rows, delimiter=delimiter)


def _sample(lines: list[str]) -> list[str]:
    return list(islice(filter(str.strip, lines), SAMPLE))


def _choose(name: str, lines: list[str], headings: Callable[[list[str]], int]) -> str:
    # csv.Sniffer takes the commas of sentences, or even a letter, for the delimiter.
    sample = _sample(lines)
    split = {
        mark: [next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for line in sample]
        for mark in "\t,;|"
    }
    known = {mark: max(map(headings, rows), default=0) for mark, rows in split.items()}
    if known[best := max(known, key=known.__getitem__)] >= 2:
        return best
    cut = {mark: sum(filled(row) > 1 for row in split[mark]) for mark in FORMATS}
    if cut["\t"] * 2 >= len(sample) or cut["\t"] >= max(cut.values()) > 0:
        return "\t"
    # Sentences hold commas and semicolons, keys seldom do: on a tie, the first mark separates.
    best = max(",;", key=lambda mark: (cut[mark], -sum(len(row[0]) for row in split[mark])))
    return best if cut[best] * 2 > len(sample) or ".csv" in name.lower() else "\t"


def _csv_rows(name: str, lines: list[str], delimiter: str) -> Iterator[Cells]:
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, list(map(formulas.unguard, cells))
            number = reader.line_num + 1
    except csv.Error:
        raise Refused(
            f'{name}, line {number}: a " opens a cell and does not close it. Put the whole '
            'cell in quotes and write each " inside it twice.'
        ) from None


def _tab_rows(lines: list[str]) -> Iterator[Cells]:
    """Most TSV files quote nothing and spreadsheets quote like CSV, so judge row by row."""
    width = usual(line.count("\t") + 1 for line in _sample(lines))
    at = 0
    while at < len(lines):
        cells, span = lines[at].split("\t"), 1
        if '"' in lines[at]:
            cells, span = _quoted_row(lines[at : at + LONGEST_CELL], width)
        yield at + 1, cells
        at += span


def _quoted_row(lines: list[str], width: int) -> tuple[list[str], int]:
    """The cells of the row that starts these lines, and how many lines it takes."""
    plain = lines[0].split("\t")
    with suppress(csv.Error):
        reader = csv.reader((line + "\n" for line in lines), delimiter="\t", strict=True)
        cells = next(reader)
        # Quotes that would swallow a second whole row are stray ones.
        whole = sum(line.count("\t") + 1 >= width for line in lines[: reader.line_num])
        if whole <= 1 and len(cells) == width:
            return cells, reader.line_num
    return [c[1:-1].replace('""', '"') if QUOTED.fullmatch(c) else c for c in plain], 1
