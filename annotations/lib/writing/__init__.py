"""Exports are iterators of bytes, so that a command and an HTTP response can share them."""

from annotations.lib.writing.output import output_file, write
from annotations.lib.writing.rows import csv_chunks, jsonl_chunks

__all__ = ["csv_chunks", "jsonl_chunks", "output_file", "write"]
