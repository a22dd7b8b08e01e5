"""The flags that every command which reads a file shares."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from annotations.lib.reading import Options

DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file (seldom needed)")
    group.add_argument(
        "--encoding",
        default="utf-8",
        help="of a file with no byte-order mark, such as windows-1252 (default: utf-8)",
    )
    group.add_argument("--delimiter", help="tab, comma, semicolon, pipe, or any one character")
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row names the columns",
    )
    group.add_argument("--sheet", help="the workbook's sheet")
    group.add_argument(
        "--column",
        action="append",
        type=_choice,
        metavar="NAME=WHERE",
        help="where a column is: its heading, a pattern with *, or its number from 1; repeatable",
    )


def add_pivot_list(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pivot-list",
        metavar="LIST",
        type=Path,
        help="for a file of bare sentences: the pivot of each of its lines",
    )


def options(flags: Mapping[str, Any]) -> Options:
    columns: dict[str, list[str]] = {}
    for name, where in flags["column"] or []:
        columns.setdefault(name, []).append(where)
    return Options(
        encoding=flags["encoding"],
        delimiter=DELIMITERS.get(flags["delimiter"], flags["delimiter"]),
        header=flags["header"],
        sheet=flags["sheet"],
        columns=columns,
    )


def _choice(text: str) -> tuple[str, str]:
    name, _, where = text.partition("=")
    if not where:
        raise argparse.ArgumentTypeError("write it as NAME=WHERE, as in sentence=Answer.caption")
    return name, where


def add_pairs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="FILE", type=Path, nargs="+", help="a table, or two line-aligned files"
    )
    parser.add_argument("--pair", required=True, help="the two languages, such as hi-en")
