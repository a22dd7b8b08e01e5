"""Values inside values: a record's fields, and lists or answers that are packed in one cell."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from types import GeneratorType
from typing import Any

from annotations.lib.reading.columns import Column, plain
from annotations.lib.reading.grid import cell_text

DEEPEST = 20
BARS = "|||"
STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
# Brackets and a string, then what follows it in a list or an object, even one that is cut short.
PACKED = re.compile(
    rf"""[\[{{(][\s\[{{(]*+(?:[\]}}]+\Z|(?:{STRING.pattern})\s*"""
    r"""(?::|,?\s*["']|,\s*(?:[\d\[{]|null|None)|[,\s]*[\]}][\s\]}]*\Z|,\)\Z))"""
)
# As R, NumPy and others print a list: c("a", "b") or array(['a', 'b'], dtype=object).
CALL = re.compile(r"""[A-Za-z_.]{1,20}\((["'\[].*["'\]])(?:, dtype=\S{1,20})?\)""", re.DOTALL)
BYTES = re.compile(rf"b(?:{STRING.pattern})")  # as Python prints text that it has not decoded


def flatten(value: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Names are joined with dots, and a list repeats its name."""
    if depth > DEEPEST:
        raise ValueError(f"nested over {DEEPEST} levels deep")
    if isinstance(value, dict):
        for inner, part in value.items():
            inner = f"{key}.{inner}" if key else str(inner)
            if isinstance(part, str):  # most are, and a call for each would double the time
                yield inner, part
            else:
                yield from flatten(part, inner, depth + 1)
    elif isinstance(value, (list, tuple, GeneratorType)):
        for part in value:
            yield from flatten(part, key, depth + 1)
    elif isinstance(value, set):
        yield from flatten(sorted(value, key=str), key, depth)
    else:
        yield key, cell_text(value)


def is_packed(cell: str) -> bool:
    if cell[:1] in "[{(":
        return BARS in cell or bool(PACKED.match(cell))
    return BARS in cell or (cell[-1] in ")'\"" and bool(_call(cell) or BYTES.fullmatch(cell)))


def _call(cell: str) -> str:
    """The list inside a call, if the cell is one."""
    inner = f"[{found[1]}]" if (found := CALL.fullmatch(cell)) else ""
    return inner if PACKED.match(inner) else ""


def unpack(cell: str) -> list[tuple[str, str]]:
    """The named texts in a packed cell, as JSON, Python or NumPy wrote them."""
    cell = _call(cell) or cell
    if not (PACKED.match(cell) or BYTES.fullmatch(cell)):
        return [("", part) for part in cell.split(BARS)]
    try:
        if BYTES.fullmatch(cell):
            return [("", ast.literal_eval(cell).decode())]
        try:
            return list(flatten(json.loads(cell, strict=False)))
        except json.JSONDecodeError:
            # NumPy puts no commas between strings, and Python would join them.
            parted = STRING.sub(lambda text: text[0] + "\0", cell)
            parted = re.sub(r"""\0(?=\s*["'])""", ",", parted).replace("\0", "")
            return list(flatten(ast.literal_eval(parted)))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise ValueError("is a list or an object that cannot be read") from None


def texts(cell: str, column: Column) -> list[str]:
    """Those of a packed cell's texts that belong in the column."""
    fields = [(name, text) for name, text in unpack(cell) if text.strip()]
    names = choose((name for name, _ in fields), column)
    if not names:
        names = choose((name for name, text in fields if (column.looks or bool)(text)), column)
    if fields and not names:
        found = ", ".join(dict.fromkeys(name[:40] for name, _ in fields[:10]))
        raise ValueError(f"holds the fields {found}. Put the {column.name} in a column of its own")
    return [text for name, text in fields if name in names]


def choose(names: Iterable[str], column: Column) -> list[str]:
    """The fields that are best named for the column; else all, if they differ only in a number."""
    names = list(dict.fromkeys(names))
    # Among a form's answers, a comment is the worker's remark and not the work.
    ranks = {
        name: rank
        for name in names
        if (rank := column.rank(name)) is not None and not plain(name).startswith("comment")
    }
    if ranks:
        return [name for name, rank in ranks.items() if rank == min(ranks.values())]
    return names if len({re.sub(r"\d+", "", name) for name in names}) == 1 else []
