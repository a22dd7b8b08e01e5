"""Catalogues and sentence files: a pivot, and what was said about it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.languages import is_named
from annotations.lib.reading import keys, limits, lists, nested
from annotations.lib.reading.aligned import scan_aligned
from annotations.lib.reading.columns import Column, in_language
from annotations.lib.reading.options import DEFAULTS, Options
from annotations.lib.reading.table import MOST_PROBLEMS, Layout, Problem, Row, Table, scan

RUN_ON = re.compile(rf"{keys.SUFFIX}(?:{keys.NUMBER})?[\s,;|]+\S", re.IGNORECASE)
# As programs write it.
NOTHING = {"nan", "NaN", "NA", "<NA>", "N/A", "n/a", "NULL", "null", "None", "\\N", "undefined"}
OFFSET = re.compile(r"[\d:]{1,8}(?:\.\d+)?")  # into a video, and not a time of the calendar


class Caption(NamedTuple):
    line: int
    pivot: str
    text: str  # empty for a pivot that is listed without a description
    condition: str = ""  # gif or image, where the file says


def _key(cell: str) -> str:
    if len(cell) > limits.MAX_KEY:
        raise ValueError(f"is over {limits.MAX_KEY:,} characters")
    return keys.pivot_key(cell)


def sentence(cell: str) -> str | None:
    if nested.is_packed(cell) or cell == "[object Object]":
        raise ValueError("is a list or an object. Put one sentence in each cell")
    if len(cell) > limits.MAX_SENTENCE:
        raise ValueError(f"is over {limits.MAX_SENTENCE:,} characters")
    return None if cell in NOTHING else cell


def is_prose(cell: str) -> bool:
    worded = " " in cell or not cell.isascii()
    return worded and sum(map(str.isalpha, cell)) * 3 > len(cell) and not keys.is_media(cell)


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


PIVOT = Column(
    "pivot",
    _names(
        "pivot_key url gif_url image_url video_url img_url gif image video img clip link file "
        "file_name file_path path gif_name image_name image_file image_path picture photo media "
        "pivot_id gif_id image_id video_id key"
    ),
    parse=_key,
    looks=keys.is_media,
    join=keys.join,
    last_resort=("id", "name", "item"),
)
TEXT = Column(
    "sentence",
    _names(
        "description caption text sentences.raw desc reference translation annotation answer "
        "comment"
    ),
    blank=True,
    many=True,
    packed=True,
    parse=sentence,
    looks=is_prose,
    advice=lambda: f", or give a line-aligned list of pivots with {option('pivot_list')}",
)
LANGUAGE = Column(
    "language",
    _names("lang language_code lang_code language_tag language_name caption_language caption_lang"),
    required=False,
    needs_heading=True,
)
STATUS = Column("AssignmentStatus", required=False, needs_heading=True)  # in MTurk's results
CONDITION = Column("condition", required=False, needs_heading=True)
TIMES = _names("time timestamp sec secs seconds ms frame offset")


def _moment(*words: str) -> str:
    """start, start_ms, time_start and so on."""
    return " ".join(f"{word} {word}_{time} {time}_{word}" for word in words for time in TIMES)


# The rest of a key. These are read only to see whether the pivot column is the whole of it.
KEY_PARTS = [
    Column(part, _names(names), required=False, needs_heading=True, many=True)
    for part, names in {
        "folder": "directory dir",
        "segment": "segment_id segment_index clip_id clip_index clip_number",
        "start": _moment("start", "begin") + " timestamp",
        "end": _moment("end", "stop"),
    }.items()
]


def read_captions(
    path: str | Path,
    options: Options = DEFAULTS,
    *,
    language: str | None = None,
    bare: bool = False,
    pivots: str | Path | None = None,
    keyed: bool = True,
    split: bool = False,
) -> Table[Caption]:
    """One Caption a description, whether a row has one or several.

    `language` picks among columns or rows in several languages. `bare` keeps pivots that have no
    description. `pivots` is a list of keys that is line-aligned with the sentences in `path`.
    Unless `keyed`, the sentences need no pivots. `split` parts a table's cell at the bars or line
    breaks between descriptions.
    """
    text = in_language(TEXT, language) if language else TEXT
    if pivots:
        files = [(PIVOT, Path(pivots)), (text, Path(path))]
        aligned, layout = scan_aligned(files, options.encoding)
        lone = {"language": None, "condition": None, STATUS.name: None}
        rows: Iterable[Row] = (Row(row.line, row.values | lone) for row in aligned)
    else:
        columns = [replace(PIVOT, required=keyed), replace(text, required=not bare)]
        rows, layout = scan(
            Path(path), [*columns, LANGUAGE, CONDITION, STATUS, *KEY_PARTS], options
        )
        parts = {part.name: layout.columns.pop(part.name, []) for part in KEY_PARTS}
        layout.ignored += chain(*parts.values())
        chosen = any(PIVOT.rank(name) is not None for name in options.columns)
        if keyed and not chosen and any(parts.values()):
            headings = chain(parts.pop("folder"), layout.columns.get("pivot", []), *parts.values())
            rows = _with_whole_keys(rows, layout, [heading.strip('"') for heading in headings])
    captions = _captions(rows, layout, language, bare, keyed)
    return Table(one_by_one(captions, layout) if split and not pivots else captions, layout)


def one_by_one(captions: Iterable[Caption], layout: Layout) -> Iterator[Caption]:
    """Part the texts that list several descriptions."""
    problems: list[Problem] = []
    for caption in captions:
        if not (caption.text and lists.may_hold_several(caption.text)):
            yield caption
            continue
        try:
            texts = lists.split(caption.text)
        except ValueError as error:
            problems.append((caption.line, f"the sentence {caption.text[:60]!r} {error}"))
            continue
        if len(texts) > 1:
            layout.note("found several descriptions in {}", caption.line)
        yield from (caption._replace(text=text) for text in texts)
    layout.refuse(problems)


def _with_whole_keys(rows: Iterable[Row], layout: Layout, headings: list[str]) -> Iterator[Row]:
    """Two clips of one video must not become one pivot, or their sentences would be paired."""
    seen: dict[str, int] = {}
    for row in rows:
        offsets = filter(OFFSET.fullmatch, filter(None, row["start"] + row["end"]))
        rest = tuple(filter(None, (*row["folder"], *row["segment"], *offsets)))
        if rest and seen.setdefault(row["pivot"], hash(rest)) != hash(rest):
            whole = " ".join(option("column", f"pivot={heading}") for heading in headings)
            alone = option("column", "pivot=" + layout.columns["pivot"][0].strip('"'))
            raise Refused(
                f"{layout.name}, {layout.unit} {row.line}: {row['pivot']} stands for several clips "
                f"or files. To make each a pivot, give {whole}. To join them, give {alone}.",
                field="column",
            )
        yield row


def _captions(
    rows: Iterable[Row], layout: Layout, language: str | None, bare: bool, keyed: bool
) -> Iterator[Caption]:
    problems: list[Problem] = []
    wanted = cache(lambda name: not language or is_named(name, language))
    skipped = 0
    for row in rows:
        if len(problems) == MOST_PROBLEMS:
            break
        cells = row.values
        key, texts = cells["pivot"], [*filter(None, cells["sentence"])]
        if cells["language"] and not wanted(cells["language"]):
            layout.note("skipped {} in other languages", row.line)
            skipped += 1
        elif cells[STATUS.name] == "Rejected":
            layout.note("left out {} rejected", row.line)
            skipped += 1
        elif texts and (key or not keyed):
            condition = (cells["condition"] or "").lower()
            for text in texts:
                yield Caption(row.line, key or "", text, condition)
        elif texts:
            problems.append((row.line, "the pivot is empty"))
        elif key and _is_not_a_key(key, layout):
            problems.append(
                (
                    row.line,
                    f"{key[:60]!r} is not a pivot. Put a tab between pivot and sentence, or "
                    f"give the list of pivots with {option('pivot_list')}",
                )
            )
        elif key and bare:
            if "sentence" in layout.columns:
                layout.note("found no sentence in {}", row.line)
            yield Caption(row.line, key, "")
        else:
            layout.note("skipped {} with no sentence", row.line)
            skipped += 1
    layout.refuse(problems)
    if layout.rows == skipped:
        raise Refused(f"{layout} That leaves nothing. Check {option('lang')} and the columns.")


def _is_not_a_key(cell: str, layout: Layout) -> bool:
    """A row that lost its tab, or a file of sentences alone."""
    if keys.is_media(cell):
        return False
    return bool(RUN_ON.search(cell)) or (not layout.header and is_prose(cell))
