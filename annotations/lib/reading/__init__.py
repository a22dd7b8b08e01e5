"""The one reader behind every import: files as people save them in, numbered rows out."""

from annotations.lib.reading.captions import Caption, read_captions
from annotations.lib.reading.columns import Column, one_of, whole_number
from annotations.lib.reading.options import Options
from annotations.lib.reading.pairs import TextPair, read_pairs
from annotations.lib.reading.table import Layout, Row, Table, read_table

__all__ = [
    "Caption",
    "Column",
    "Layout",
    "Options",
    "Row",
    "Table",
    "TextPair",
    "one_of",
    "read_captions",
    "read_pairs",
    "read_table",
    "whole_number",
]
