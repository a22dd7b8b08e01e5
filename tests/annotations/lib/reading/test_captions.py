import json

import pytest

from annotations.lib.errors import Refused
from annotations.lib.reading import Options, read_captions
from tests.annotations.lib.reading.saving import WAYS, save
from tests.data import DATA, needs_data

ROWS = [
    ["a.gif", "a fox jumps, then sits"],
    ["a.gif", 'a fox hears "go"; it jumps'],
    ["b.gif", "एक नाव डोलती है, फिर रुकती है"],
]
(_, ONE), (_, TWO), (_, THREE) = ROWS


def read(folder, content, options=None, **kinds):
    table = read_captions(save(folder, content), options or Options(), **kinds)
    return [[caption.pivot, caption.text] for caption in table]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("header", [["pivot", "description"], ["GIF URL", "Caption"]])
def test_every_way_of_saving_gives_the_same_captions(tmp_path, way, header):
    assert read(tmp_path, WAYS[way]([header, *ROWS])) == ROWS


SHAPES = {
    "tgif": f"a.gif\t{ONE}\na.gif\t{TWO}\nb.gif\t{THREE}\n",
    "flickr": f"a.gif#0\t{ONE}\na.gif#1\t{TWO}\nb.gif#0\t{THREE}\n",
    "flickr30k": "image_name| comment_number| comment\n"
    f"a.gif| 0| {ONE}\na.gif| 1| {TWO}\nb.gif| 0| {THREE}\n",
    "ragged": f"a.gif\t1\t{ONE}\t{TWO}\nb.gif\t1\t{THREE}\n",
    "numbered columns": f"id\tgif\tcaption 1\tcaption 2\n1\ta.gif\t{ONE}\t{TWO}\n2\tb.gif\t{THREE}",
    "sentence first": f"{ONE}\ta.gif\n{TWO}\ta.gif\n{THREE}\tb.gif\n",
    "unknown headings": f"Datei\tSatz\na.gif\t{ONE}\na.gif\t{TWO}\nb.gif\t{THREE}\n",
    "one known heading": f"url\twhat\na.gif\t{ONE}\na.gif\t{TWO}\nb.gif\t{THREE}\n",
    "colours": f"a.gif\t\x1b[32m{ONE}\x1b[0m\na.gif\t{TWO}\nb.gif\t{THREE}\n",
    "title alone": f"My GIFs\n\na.gif\t{ONE}\na.gif\t{TWO}\nb.gif\t{THREE}\n",
    "lists": json.dumps(
        [{"gif": "a.gif", "captions": [ONE, TWO]}, {"gif": "b.gif", "captions": THREE}]
    ),
    "mapping": json.dumps({"a.gif": [ONE, TWO], "b.gif": THREE}),
    "coco": json.dumps(
        {
            "images": [{"id": 7, "file_name": "a.gif"}, {"id": 9, "file_name": "b.gif"}],
            "annotations": [
                {"image_id": n, "caption": text} for n, text in [(7, ONE), (7, TWO), (9, THREE)]
            ],
        }
    ),
}


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_fields_formats_give_the_same_captions(tmp_path, shape, bare):
    assert read(tmp_path, SHAPES[shape], bare=bare) == ROWS


def test_stray_quotes_in_a_tsv_swallow_nothing(tmp_path):
    rows = [
        ["a.gif", '"a fox'],
        ["b.gif", "a boat"],
        ["c.gif", 'a bird"'],
        ["d.gif", '"Hi" she says'],
    ]
    assert read(tmp_path, "\n".join(map("\t".join, rows))) == rows


def test_a_spreadsheets_quoted_tsv_cell_may_hold_tabs_and_lines(tmp_path):
    rows = [["a.gif", "a fox\njumps"], ["b.gif", "a\tboat"], ["c.gif", "a cat"], ["d.gif", "a hen"]]
    assert read(tmp_path, WAYS["tsv"](rows)) == rows


@pytest.mark.parametrize("header", ["", "pivot,sentence\n"])
def test_an_unquoted_comma_does_not_cut_a_sentence(tmp_path, header):
    with pytest.raises(Refused, match="3 cells where 2 were expected"):
        read(tmp_path, header + "a.gif,a fox, red, jumps\nb.gif,a boat, blue\nc.gif,a cat\n")


def test_a_split_list_is_a_catalogue_without_descriptions(tmp_path):
    urls = ["https://gifs.invalid/a,1.gif", "https://gifs.invalid/b.gif"]
    assert read(tmp_path, "\n".join(urls), bare=True) == [[url, ""] for url in urls]


def test_a_row_that_lost_its_tab_is_not_taken_for_a_key(tmp_path):
    with pytest.raises(Refused, match=r"line 2: 'b\.gif a boat' is not a pivot"):
        read(tmp_path, "a.gif\ta fox\nb.gif a boat\nc.gif\ta cat\n", bare=True)


def test_sentences_may_be_line_aligned_with_a_list_of_pivots(tmp_path):
    keys = save(tmp_path, "a.gif\nb.gif\nc.gif\n", "keys")
    expected = [["a.gif", "a fox"], ["c.gif", "a cat"]]
    assert read(tmp_path, "a fox\n\na cat", pivots=keys) == expected
    with pytest.raises(Refused, match="keys has 3 but table has 2"):
        read(tmp_path, "a fox\na cat", pivots=keys)
    with pytest.raises(Refused, match="--pivot-list"):
        read(tmp_path, "a fox\na cat")


def test_the_language_chooses_among_columns_and_rows(tmp_path):
    wide = "pivot,English,Hindi\na.gif,a boat,एक नाव\n"
    long = "pivot,lang,text\na.gif,en,a boat\na.gif,hi,एक नाव\n"
    for content in (wide, long):
        assert read(tmp_path, content, language="hi") == [["a.gif", "एक नाव"]]
    with pytest.raises(Refused, match="--column sentence=HEADING"):
        read(tmp_path, wide, language="ta")


def test_a_sentence_that_is_also_a_heading_stays_data(tmp_path):
    rows = [["a.gif", "text"], ["b.gif", "image"], ["c.gif", "a cat"]]
    assert read(tmp_path, WAYS["tsv"](rows)) == rows


@needs_data
@pytest.mark.parametrize(
    "name", ["tgif/three-descriptions.tsv", "tgif/raw-crowd-sentences.tsv", "hindi-captions/hi.tsv"]
)
def test_real_files_lose_no_sentence(name):
    lines = (DATA / name).read_text().split("\n")
    cells = [
        cell for line in lines for cell in line.split("\t")[1:] if cell.strip() not in ("", "1")
    ]
    assert len(read_captions(DATA / name)) == len(cells)


@pytest.mark.parametrize("header", ["id,pivot,caption", "id,pivot,ind", "n,pivot,id"])
def test_a_column_of_ids_is_not_taken_for_indonesian(tmp_path, header):
    rows = read(tmp_path, f"{header}\n1,a.gif,kucing tidur\n", language="id")
    assert rows == [["a.gif", "kucing tidur"]]
