"""Line-aligned files: line n of each belongs to the same row."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from annotations.lib.errors import Refused
from annotations.lib.reading.columns import Column
from annotations.lib.reading.source import Source
from annotations.lib.reading.table import (
    MOST_PROBLEMS,
    Layout,
    Problem,
    Row,
    parse_cell,
    parse_cells,
)


def scan_aligned(
    files: Sequence[tuple[Column, Path]], encoding: str
) -> tuple[Iterator[Row], Layout]:
    sources = [Source(path, encoding) for _, path in files]
    texts, sizes = zip(*(source.aligned() for source in sources), strict=True)
    names = [source.name for source in sources]
    if len(set(sizes)) > 1:
        found = " but ".join(f"{n} has {size:,}" for n, size in zip(names, sizes, strict=True))
        raise Refused(f"Aligned files need the same number of lines, and {found}. Align them.")
    layout = Layout(" and ".join(names), "line-aligned text", sources[0].encoding, rows=sizes[0])
    layout.columns = {column.name: [path.name] for column, path in files}
    return _rows([column for column, _ in files], texts, layout), layout


def _rows(columns: list[Column], texts: Sequence[Iterator[str]], layout: Layout) -> Iterator[Row]:
    problems: list[Problem] = []
    for line, cells in enumerate(zip(*texts, strict=True), 1):
        try:
            values = {
                column.name: (parse_cells if column.many else parse_cell)(column, text)
                for column, text in zip(columns, cells, strict=True)
            }
        except ValueError as error:
            problems.append((line, str(error)))
            if len(problems) == MOST_PROBLEMS:
                break
        else:
            yield Row(line, values)
    layout.refuse(problems)
