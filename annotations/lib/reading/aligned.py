"""Line-aligned files: line n of each belongs to the same row."""

from collections.abc import Sequence
from pathlib import Path

from annotations.lib.errors import Refused
from annotations.lib.reading.columns import Column
from annotations.lib.reading.source import read_lines
from annotations.lib.reading.table import Layout, Problem, Row, Table, parse_cell


def read_aligned(files: Sequence[tuple[Column, Path]], encoding: str) -> Table[Row]:
    texts, encodings = zip(*(read_lines(path, encoding) for _, path in files), strict=True)
    names = [path.name for _, path in files]
    if len(set(map(len, texts))) > 1:
        sizes = " but ".join(f"{n} has {len(t):,}" for n, t in zip(names, texts, strict=True))
        raise Refused(f"Aligned files need the same number of lines, and {sizes}. Align them.")
    layout = Layout(" and ".join(names), "line-aligned text", encodings[0], rows=len(texts[0]))
    layout.columns = {column.name: [path.name] for column, path in files}
    rows = []
    problems: list[Problem] = []
    for line, cells in enumerate(zip(*texts, strict=True), 1):
        try:
            values = {c.name: parse_cell(c, t) for (c, _), t in zip(files, cells, strict=True)}
            rows.append(Row(line, values))
        except ValueError as error:
            problems.append((line, str(error)))
    layout.refuse(problems)
    return Table(rows, layout)
