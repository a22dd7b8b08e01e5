"""Parallel text: baseline corpora and controls."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, starmap
from pathlib import Path
from typing import Any, NamedTuple

from annotations.lib.errors import Refused
from annotations.lib.reading.aligned import scan_aligned
from annotations.lib.reading.captions import sentence
from annotations.lib.reading.columns import Column, in_language
from annotations.lib.reading.options import DEFAULTS, Options
from annotations.lib.reading.table import Layout, Row, Table, scan
from annotations.lib.reading.written_in import may_be, script_share

SIDES = (
    ("source", "src", "original", "source_text", "source_sentence", "sentence1"),
    ("target", "tgt", "trg", "translation", "target_text", "target_sentence", "sentence2"),
)


class TextPair(NamedTuple):
    line: int
    source: str  # in the first of the two languages
    target: str
    values: dict[str, Any]  # by column name, with the `extra` columns


def read_pairs(
    paths: str | Path | Sequence[str | Path],
    languages: Sequence[str],
    options: Options = DEFAULTS,
    extra: Sequence[Column] = (),
) -> Table[TextPair]:
    """Pairs from one table, or from two line-aligned files.

    Sides are told by headings or file names (hi, Hindi, `train.hin`), else by their script or
    words, else by their order. A pair with an empty side is skipped and named.
    """
    files = [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
    first, second = (
        in_language(Column(tag, side, blank=True, parse=sentence), tag)
        for tag, side in zip(languages, SIDES, strict=True)
    )
    if len(files) == 1:
        rows, layout = scan(files[0], [first, second, *extra], options)
    elif len(files) == 2:
        lean = [_mentions(file, first) - _mentions(file, second) for file in files]
        if lean[0] < lean[1]:
            files.reverse()
        rows, layout = scan_aligned([(first, files[0]), (second, files[1])], options.encoding)
    else:
        raise Refused("Give one table of pairs, or two line-aligned files.")
    pairs = _pairs(rows, layout, first.name, second.name, extra)
    head = list(islice(pairs, 200))
    if not head:
        raise Refused(f"{layout} That leaves no pair. Check the columns.")
    if options.columns or not (shown_by := _swap_reason(head, first.name, second.name)):
        return Table(chain(head, pairs), layout)
    table = Table(
        (p._replace(source=p.target, target=p.source) for p in chain(head, pairs)), layout
    )
    layout.notes.append(f"swapped the two sides, as their {shown_by} show")
    return table


def _pairs(
    rows: Iterable[Row], layout: Layout, first: str, second: str, extra: Sequence[Column]
) -> Iterator[TextPair]:
    absent = dict.fromkeys(column.name for column in extra)
    for row in rows:
        if row[first] and row[second]:
            yield TextPair(row.line, row[first], row[second], absent | row.values)
        else:
            layout.note("skipped {} with an empty side", row.line)


def _mentions(path: Path, column: Column) -> int:
    """How often the file's name names that side, as train.fra, eng_Latn.dev and en-fr.fr do."""
    words = re.split(r"[\s._-]+", path.name)
    runs = [*words, *map("_".join, pairwise(words))]
    return sum(column.rank(run) is not None for run in runs)


def _swap_reason(pairs: list[TextPair], first: str, second: str) -> str:
    """What shows that the sides are the wrong way round, if anything does."""
    sources = " ".join(pair.source for pair in pairs)
    targets = " ".join(pair.target for pair in pairs)
    given, swapped = [(sources, first), (targets, second)], [(sources, second), (targets, first)]
    if min(starmap(script_share, swapped)) <= 0.5:
        return ""
    if min(starmap(script_share, given)) < 0.5:
        return "scripts"
    return "words" if not all(starmap(may_be, given)) and all(starmap(may_be, swapped)) else ""
