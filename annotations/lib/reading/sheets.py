"""Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from annotations.lib.errors import Refused
from annotations.lib.reading import limits, source
from annotations.lib.reading.grid import Cells, Grid, cell_text


def read(name: str, data: bytes, sheet: str | None, headings: Callable[[list[str]], int]) -> Grid:
    """The sheet asked for, else the only one with rows, else the only one with known headings."""
    import openpyxl

    with _refusing(name), warnings.catch_warnings(action="ignore"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            source.check_size(name, sum(member.file_size for member in archive.infolist()))
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    pages = [
        page
        for page in book.worksheets
        if (page.title.casefold() == sheet.casefold() if sheet else page.sheet_state == "visible")
    ]
    grids = [Grid("xlsx", _rows(name, page), "row", sheet=page.title) for page in pages]
    grids = [grid for grid in grids if grid.head] or grids[:1]
    if len(grids) > 1:
        grids = [g for g in grids if any(headings(cells) >= 2 for _, cells in g.head)]
    if len(grids) != 1:
        raise Refused(
            f"{name} has the sheets {', '.join(book.sheetnames)}. Choose one with --sheet."
        )
    return grids[0]


def _rows(name: str, page: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    size = 0
    page.reset_dimensions()  # other programs often state them wrongly
    with _refusing(name):
        for number, values in enumerate(page.iter_rows(values_only=True), 1):
            source.check_rows(name, number)
            cells = [unescape(cell_text(value)) for value in values[: limits.MAX_COLUMNS]]
            size += sum(map(len, cells))  # cells share strings, so the zip's size says little
            source.check_size(name, size)
            yield number, cells


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except Refused:
        raise
    except Exception as error:  # openpyxl lets the errors of zip, XML and its own parsing through
        raise Refused(
            f"{name} is not a readable xlsx workbook ({error}). Save it as xlsx or CSV; "
            "unpack a zip first."
        ) from None
