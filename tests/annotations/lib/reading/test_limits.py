import io
import json
import os
import threading
import zipfile

import pytest
import xlsxwriter

from annotations.lib.errors import Refused
from annotations.lib.reading import documents, limits, read_captions, source, table
from annotations.lib.reading.catalogue import read_catalogue
from tests.annotations.lib.reading.saving import WAYS, save
from tests.annotations.lib.reading.test_captions import ROWS, SHAPES, read

# Commas, brackets, quotes and backslashes inside text must not count as structure.
TRICKY = 'a fox, [red], {"quick"}, jumps \\'
UNIT = '<tu><prop type="pivot">{}</prop><tuv lang="text"><seg>{}</seg></tuv></tu>'
FORMATS = {name: WAYS[name] for name in ("csv", "tsv", "gzip", "jsonl", "json", "xlsx", "parquet")}
FORMATS |= {
    "wrapped": lambda rows: f'{{"version": [1, 2], "data": {WAYS["json"](rows)}}}',
    "mapping": lambda rows: json.dumps({key: [text] for key, text in rows[1:]}),
    "coco": lambda rows: json.dumps(
        {
            "annotations": [{"image_id": key, "caption": text} for key, text in rows[1:]],
            "images": [{"id": key} for key, _ in rows[1:]],
        }
    ),
    "tmx": lambda rows: f"<tmx><body>{''.join(UNIT.format(*r) for r in rows[1:])}</body></tmx>",
}


def catalogue(size):
    return [["pivot", "text"], *([f"{n}.gif", TRICKY] for n in range(size))]


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(source, "PIECE", 37)


@pytest.mark.parametrize("way", FORMATS)
def test_too_many_rows_are_refused_before_any_is_parsed(tmp_path, monkeypatch, small_pieces, way):
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    assert read(tmp_path, FORMATS[way](catalogue(49))) == catalogue(49)[1:]
    monkeypatch.setattr(table.Grid, "__post_init__", None)
    monkeypatch.setattr(documents, "decode", None)
    monkeypatch.setattr("annotations.lib.reading.records._fields", None)
    with pytest.raises(Refused, match="over 50 rows"):
        read(tmp_path, FORMATS[way](catalogue(51)))


@pytest.mark.parametrize("way", ["tsv", "jsonl", "json", "tmx"])
def test_a_file_past_the_limit_is_not_read_to_its_end(tmp_path, monkeypatch, small_pieces, way):
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    with pytest.raises(Refused, match="over 50 rows"):
        read(tmp_path, FORMATS[way](catalogue(100)).encode() + b"\xff is not UTF-8")


def test_an_endless_pipe_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    os.mkfifo(pipe := tmp_path / "pipe")

    def write():
        with pipe.open("wb") as file:
            file.write(b"a" * (2**20 + source.PIECE))
            refused.wait(60)

    refused = threading.Event()
    (writer := threading.Thread(target=write)).start()
    with pytest.raises(Refused, match="over 1 MB"):
        read_captions(pipe)
    assert writer.is_alive()
    refused.set()
    writer.join()


@pytest.mark.parametrize("piece", [16, 17, 23])
def test_a_file_may_be_cut_into_pieces_anywhere(tmp_path, monkeypatch, piece):
    monkeypatch.setattr(source, "PIECE", piece)
    rows = [["pivot", "text"], *ROWS * 9]
    for way in ("bom and crlf", "excel unicode text", "code fence", "json", "jsonl"):
        assert read(tmp_path, WAYS[way](rows)) == rows[1:], way
    for shape in ("coco", "mapping", "lists"):
        assert read(tmp_path, SHAPES[shape]) == ROWS, shape
    with pytest.raises(Refused, match="line 110: not valid JSON"):
        read(tmp_path, WAYS["json"](rows)[:-1] + "oops]")
    with pytest.raises(Refused, match="line 29: not utf-8"):
        read(tmp_path, WAYS["tsv"](rows).encode() + b"\xff")


@pytest.mark.parametrize("way", ["csv", "tsv", "xlsx"])
def test_a_column_past_the_limit_is_refused_unless_it_is_empty(tmp_path, way):
    header, row = ["pivot", "text", *[""] * 998], ["a.gif", "a fox", *[""] * 998]
    assert read(tmp_path, WAYS[way]([[*header, " "], [*row, " "]])) == [row[:2]]
    with pytest.raises(Refused, match=r"(line|row) 2.*: over 1,000 columns"):
        read(tmp_path, WAYS[way]([header, [*row, "lost"]]))


def test_a_row_wider_than_any_spreadsheet_is_refused(tmp_path):
    with pytest.raises(Refused, match="line 1: over 1,000 columns"):
        read(tmp_path, "a.gif,a fox" + "," * limits.MAX_CELLS)


@pytest.mark.parametrize(
    "content",
    [
        '[{"a": [' + "[], " * 999,
        "pivot,text\n" + '"\n",' * 999,
        "<tmx><body><tu>" + "<prop/>" * 999,
    ],
    ids=["json", "csv", "tmx"],
)
def test_one_huge_record_is_refused_before_its_end(tmp_path, monkeypatch, small_pieces, content):
    monkeypatch.setattr(limits, "MAX_RECORD", 1_000)
    with pytest.raises(Refused, match="over 1,000 characters"):
        read(tmp_path, content)


def test_excels_shared_and_partly_bold_text_is_read(tmp_path):
    rows = [[f"{n}.gif", f"a fox number {n % 20}"] for n in range(40)]
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        sheet.write_rich_string(0, 1, "a ", book.add_format({"bold": True}), "fox", " number 0")
    assert read(tmp_path, data.getvalue()) == rows


def test_a_zips_files_are_counted_before_it_is_opened(tmp_path, monkeypatch):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in ("top/", "top/a.gif", "top/b.gif", "top/c.gif"):
            archive.writestr(name, "")
    path = save(tmp_path, data.getvalue())
    monkeypatch.setattr(limits, "MAX_MEDIA_FILES", 3)
    captions = read_catalogue(path, tmp_path / "store", language="en").captions
    assert len({caption.pivot for caption in captions}) == 3
    monkeypatch.setattr(limits, "MAX_MEDIA_FILES", 2)
    monkeypatch.setattr(zipfile, "ZipFile", None)
    with pytest.raises(Refused, match="over 2 files"):
        read_catalogue(path, tmp_path / "store", language="en")
