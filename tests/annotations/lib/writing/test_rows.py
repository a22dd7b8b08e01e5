import csv
import io
import json
from decimal import Decimal

import pytest

from annotations.lib.writing import csv_chunks, jsonl_chunks


def parsed(header, rows):
    text = b"".join(csv_chunks(header, rows)).decode()
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-a", "@a", "\t=1", " =1", "＝1", "'=1"])
def test_a_cell_never_starts_a_formula(text):
    assert parsed(["a"], [[text]]) == [{"a": f"'{text}"}]


def test_numbers_and_plain_text_are_left_alone():
    row = {"a": -0.5, "b": Decimal("-1.20"), "c": "-3", "d": None, "e": "'ஒரு', b\r=c"}
    assert parsed(list(row), [row]) == [
        {"a": "-0.5", "b": "-1.20", "c": "-3", "d": "", "e": "'ஒரு', b\n=c"}
    ]


def test_only_the_spreadsheet_flavour_has_a_byte_order_mark():
    rows = [["x"]] * 600
    plain = b"".join(csv_chunks(["a"], rows))
    assert plain.startswith(b"a\n")
    assert b"".join(csv_chunks(["a"], rows, spreadsheet=True)) == b"\xef\xbb\xbf" + plain


def test_a_json_record_is_one_line_for_every_reader():
    record = {"text": "नाव\u2028a\nb"}
    (line,) = b"".join(jsonl_chunks([record])).decode().splitlines()
    assert json.loads(line) == record
    assert "नाव" in line
