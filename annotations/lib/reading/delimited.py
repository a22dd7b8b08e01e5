"""CSV, TSV and their cousins."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from annotations.lib import formulas
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.reading import keys, limits, source
from annotations.lib.reading.grid import Cells, Grid, filled, narrow, sample, usual
from annotations.lib.reading.nested import BARS

FORMATS = {"\t": "TSV", ",": "CSV", ";": "CSV with semicolons"}
QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# A file name, or an id such as clip_0042, and the mark after it.
KEY = re.compile(
    rf"([^\s,;|]+{keys.SUFFIX}(?:{keys.NUMBER})?|(?=[a-z_-]*[0-9])[a-z0-9_#-]{{5,}})"
    r"(?: *(\|)| +(?![ ,;]))[^\t]+",
    re.IGNORECASE,
)
NUMBERED = re.compile(r"\S+ +\d[\d.:]*[ #|]")
LAST_BARS = re.compile(r"\|\|\|(?!\|)")  # a fourth bar before them is a danda
OTHER_MARK = re.compile(rf'\t|[,;]"?[^\W\d]|{keys.SUFFIX}[,;]', re.IGNORECASE)
LONGEST_CELL = 20  # lines that one quoted cell of a TSV may span

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE))


def read(
    name: str, lines: Iterator[str], delimiter: str | None, headings: Callable[[list[str]], int]
) -> Grid:
    """`headings` counts the known column names in a row."""
    head = sample(lines, str)
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\s]*', head[0], re.IGNORECASE):
        head[0] = ""
        delimiter = delimiter or declared[1]
    written = list(filter(str.strip, head))
    delimiter = delimiter or _choose(name, written, headings)
    if (len(delimiter) != 1 and delimiter != BARS) or delimiter in '"\r\n':
        raise Refused(
            f"{delimiter!r} cannot separate cells. Give {option('delimiter')} one character.",
            field="delimiter",
        )
    lines = chain(head, lines)
    if delimiter == " " and _after_keys(written) == " ":
        if len(written) > 1 and all(map(NUMBERED.match, written)):
            raise Refused(
                f"{name} has numbers between each key and its sentence, as in {written[0][:60]!r}. "
                "Put tabs between its columns."
            )
        rows = _key_and_rest(lines)
    elif delimiter == BARS:
        parted = enumerate(map(LAST_BARS.split, lines), 1)
        rows = ((number, narrow(f"{name}, line {number}", cells)) for number, cells in parted)
    elif delimiter in "\t|":
        width = usual(line.count(delimiter) + 1 for line in written)
        rows = _loose_rows(name, lines, delimiter, width)
    else:
        rows = _csv_rows(name, lines, delimiter)
    label = FORMATS.get(delimiter, f"text separated by {delimiter!r}")
    return Grid(label, rows, delimiter=delimiter)


def _choose(name: str, lines: list[str], headings: Callable[[list[str]], int]) -> str:
    # csv.Sniffer takes the commas of sentences, or even a letter, for the delimiter.
    split = {mark: [_cells(line, mark) for line in lines] for mark in "\t,;|"}
    known = {mark: max(map(headings, rows), default=0) for mark, rows in split.items()}
    best = max(known, key=known.__getitem__)
    if (known[best] < 2 or best == "|") and sum(map(_is_parted_by_bars, lines)) * 2 > len(lines):
        return BARS
    if known[best] >= 2:
        return best
    if mark := _after_keys(lines):
        return mark
    cut = {mark: sum(map(partial(_is_cut, mark), lines, split[mark])) for mark in FORMATS}
    if cut["\t"] * 2 >= len(lines) or cut["\t"] >= max(cut.values()) > 0:
        return "\t"
    # Sentences hold commas and semicolons, keys seldom do: on a tie, the first mark separates.
    best = max(",;", key=lambda mark: (cut[mark], -sum(len(row[0]) for row in split[mark])))
    return best if cut[best] * 2 > len(lines) or ".csv" in name.lower() else "\t"


def _is_parted_by_bars(line: str) -> bool:
    """Beside another delimiter, bars stand between the descriptions in one cell."""
    return BARS in line and not OTHER_MARK.search(line)


def _after_keys(lines: list[str]) -> str:
    """The bar or space that follows a key at the start of nearly every line, if one does."""
    found = (KEY.fullmatch(line) for line in lines if not keys.is_media(line.rstrip()))
    marks = [key[2] or " " for key in found if key]
    rows = len(lines) - (len(lines) > 2)  # one may be a header
    return marks[0] if len(marks) * 4 > rows * 3 else ""


def _is_cut(mark: str, line: str, cells: list[str]) -> bool:
    """Not by the comma of a sentence, which follows several words and has a space after it."""
    first = cells[0]
    prose = " " in first and line.startswith(f"{first}{mark} ") and not keys.is_media(first)
    return filled(cells) > 1 and (mark == "\t" or not prose)


def _key_and_rest(lines: Iterator[str]) -> Iterator[Cells]:
    for number, line in enumerate(lines, 1):
        cells = line.split(maxsplit=1) if KEY.fullmatch(line) else [line]
        yield number, [_unquoted(cell.strip()) for cell in cells]


def _cells(line: str, mark: str) -> list[str]:
    return next(csv.reader([line], delimiter=mark, skipinitialspace=True))[: limits.MAX_COLUMNS]


def _csv_rows(name: str, lines: Iterator[str], delimiter: str) -> Iterator[Cells]:
    number, size = 1, 0

    def ended() -> Iterator[str]:
        nonlocal size
        for line in lines:
            if (size := size + len(line)) > limits.MAX_RECORD:
                raise source.too_long(f"{name}, the row on line {number}", limits.MAX_RECORD)
            yield line + "\n"

    reader = csv.reader(ended(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if len(cells) > limits.MAX_COLUMNS:
                cells = narrow(f"{name}, line {number}", cells)
            yield number, list(map(formulas.unguard, cells))
            number, size = reader.line_num + 1, 0
    except csv.Error:
        raise Refused(
            f'{name}, line {number}: a " opens a cell and does not close it. Put the whole '
            'cell in quotes and write each " inside it twice.'
        ) from None


def _loose_rows(name: str, lines: Iterator[str], mark: str, width: int) -> Iterator[Cells]:
    """Most files with tabs or bars quote nothing, but spreadsheets do, so judge row by row."""
    number = 1
    ahead: list[str] = []
    while (line := ahead.pop(0) if ahead else next(lines, None)) is not None:
        cells, span = line.split(mark), 1
        if '"' in line:
            ahead += islice(lines, LONGEST_CELL - 1 - len(ahead))
            cells, span = _quoted_row([line, *ahead], mark, width)
            del ahead[: span - 1]
        if len(cells) > limits.MAX_COLUMNS:
            cells = narrow(f"{name}, line {number}", cells)
        yield number, cells
        number += span


def _quoted_row(lines: list[str], mark: str, width: int) -> tuple[list[str], int]:
    """The cells of the row that starts these lines, and how many lines it takes."""
    plain = lines[0].split(mark)
    with suppress(csv.Error):
        ended = (line + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=mark, skipinitialspace=mark == "|", strict=True)
        cells = next(reader)
        # Quotes that would swallow a second whole row are stray ones.
        whole = sum(line.count(mark) + 1 >= width for line in lines[: reader.line_num])
        if whole <= 1 and len(cells) == width:
            return cells, reader.line_num
    return list(map(_unquoted, plain)), 1


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if QUOTED.fullmatch(cell) else cell
