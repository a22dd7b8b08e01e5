"""The formats of translation tools: line-aligned text and TMX 1.4."""

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any

from annotations.lib.writing.rows import batches

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Unit = tuple[int, str, str, Mapping[str, Any]]  # id, the two sentences, other facts


def line_chunks(texts: Iterable[str]) -> Iterator[bytes]:
    for batch in batches(texts):
        yield "".join(" ".join(text.splitlines()) + "\n" for text in batch).encode()


def tmx_chunks(languages: tuple[str, str], units: Iterable[Unit], version: str) -> Iterator[bytes]:
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="PivotCrowd" creationtoolversion="{_xml(version)}" '
        'segtype="sentence" o-tmf="PivotCrowd" adminlang="en" '
        f'srclang="{_xml(languages[0])}" datatype="plaintext"/>\n<body>\n'
    ).encode()
    for batch in batches(units):
        yield "".join(_unit(languages, unit) for unit in batch).encode()
    yield b"</body>\n</tmx>\n"


def _unit(languages: tuple[str, str], unit: Unit) -> str:
    number, first, second, facts = unit
    lines = [
        f'  <prop type="x-{name}">{_xml(value)}</prop>\n'
        for name, value in facts.items()
        if value is not None
    ]
    lines += [
        f'  <tuv xml:lang="{_xml(tag)}"><seg>{_xml(text)}</seg></tuv>\n'
        for tag, text in zip(languages, (first, second), strict=True)
    ]
    return f'<tu tuid="{number}">\n{"".join(lines)}</tu>\n'


def _xml(value: Any) -> str:
    return escape(NOT_XML.sub("", str(value)))
