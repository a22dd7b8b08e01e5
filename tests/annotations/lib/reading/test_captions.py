import json

import pytest

from annotations.lib.errors import Refused
from annotations.lib.reading import Options, read_captions
from tests.annotations.lib.reading.saving import WAYS, delimited, save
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
    "records by file": json.dumps(
        {"a.gif": {"seconds": 4, "sentences": [ONE, TWO]}, "b.gif": {"sentences": [THREE]}}
    ),
    "records by row number": json.dumps(
        {n: {"id": key, "caption": text} for n, (key, text) in enumerate(ROWS)}
    ),
    "bars between columns": "".join(f"{key} ||| {text}\n" for key, text in ROWS),
    "bars before a tab": f"{ONE} ||| {TWO}\ta.gif\n{THREE} |||\tb.gif\n",
    "bars after a comma": delimited([["a.gif", f"{ONE} ||| {TWO}"], ["b.gif", f"{THREE} |||"]]),
    "flickr cn": f"a.gif#zhc#0 {ONE}\na.gif#zhc#1 {TWO}\nb.gif#zhc#0 {THREE}\n",
    "bars and no header": f"a.gif|{ONE}\na.gif|{TWO}\nb.gif|{THREE}\n",
    "list in a cell": delimited(
        [["gif", "raw"], ["a.gif", json.dumps([ONE, TWO])], ["b.gif", THREE]]
    ),
    "python list": f"a.gif\t{[ONE, TWO]}\nb.gif\t{[THREE]}\n",
    "numpy list": delimited([["a.gif", f"[{ONE!r}\n {TWO!r}]"], ["b.gif", f"[{THREE!r}]"]]),
    "tuple": f"a.gif\t{(ONE, TWO)}\nb.gif\t{(THREE,)}\n",
    "three bars": f"a.gif\t{ONE} ||| {TWO}\nb.gif\t{THREE}\n",
    "object in a cell": f"a.gif\t{json.dumps({'said1': ONE, 'said2': TWO, 'seconds': 9})}\n"
    f"b.gif\t{ {'text': THREE, 'comments': 'a nice task'} }\n",
    "wrapped answers": json.dumps(
        [{"gif": "a.gif", "caption": {"text": [ONE, TWO]}}, {"gif": "b.gif", "caption": THREE}]
    ),
    "deep answers": json.dumps(
        [
            {"data": {"gif": key}, "by": "Asha Rao", "result": [{"value": {"text": texts}}]}
            for key, texts in [("a.gif", [ONE, TWO]), ("b.gif", [THREE])]
        ]
    ),
    "several lists": json.dumps(
        {
            "clips": [{"clip": "a.gif", "split": "train"}],
            "train": [{"clip": key, "text": text} for key, text in ROWS[:2]],
            "test": [{"clip": "b.gif", "text": THREE}],
        }
    ),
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


@pytest.mark.parametrize("other", [{"length": 8.5, "spans": [[0, 2], [1, 8]]}, {"id": 0}])
def test_records_may_be_filed_under_their_pivots_names(tmp_path, other):
    clips = {"v_fox": {**other, "sentences": [ONE, TWO]}, "v_boat": {**other, "sentences": [THREE]}}
    assert read(tmp_path, json.dumps(clips)) == [["v_fox", ONE], ["v_fox", TWO], ["v_boat", THREE]]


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


EN = ["a small boy is eating bread in the kitchen", "two women are walking along the street"]
FR = ["un petit garçon mange du pain dans la cuisine", "deux femmes marchent le long de la rue"]
TA = ["ஒரு சிறுவன் ரொட்டி சாப்பிடுகிறான்", "இரண்டு பெண்கள் நடக்கிறார்கள்"]


@pytest.mark.parametrize(
    "header",
    ["", "image,caption,translation,text 2\n", "image,eng_Latn,Französisch,Caption (Tamil)\n"],
)
@pytest.mark.parametrize(("tag", "texts"), [("en", EN), ("fr", FR), ("ta", TA)])
def test_a_column_in_another_language_is_passed_over(tmp_path, header, tag, texts):
    content = header + delimited(zip(["a.jpg", "b.jpg"], EN, FR, TA, strict=True))
    assert [text for _, text in read(tmp_path, content, language=tag)] == texts


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("image,English caption\na.jpg,a red taxi\n", "has no French column"),
        ("a.jpg\t{'x': 'un chat noir', 'y': 'un chien'}\n", "line 1.*holds the fields x, y"),
        ("a.jpg\t['un chat', 'un chien' oui]\n", "line 1.*cannot be read"),
        ('a.jpg\t["un chat", "un chi\n', "line 1.*cannot be read"),
        ("dir,file,text\nx,a.jpg,un chat\ny,a.jpg,un chien\n", "pivot=dir --column pivot=file"),
    ],
)
def test_what_is_no_sentence_of_the_language_is_refused(tmp_path, content, cause):
    with pytest.raises(Refused, match=cause):
        read(tmp_path, content, language="fr", bare=True)


def test_a_key_may_span_columns(tmp_path):
    rows = "video,start_time,end_time,text\nv1,0,4,a fox\nv2,0,4,a cat\n"
    assert read(tmp_path, rows) == [["v1", "a fox"], ["v2", "a cat"]]
    rows += "v1,7,9,a boat\n"
    with pytest.raises(Refused, match=r"line 4.*pivot=video --column pivot=start_time"):
        read(tmp_path, rows)
    spanning = Options(columns={"pivot": ["video", "start_time", "end_time"]})
    assert [key for key, _ in read(tmp_path, rows, spanning)] == ["v1_0_4", "v2_0_4", "v1_7_9"]
    assert len(read(tmp_path, rows, Options(columns={"pivot": "video"}))) == 3


def test_ids_may_stand_where_file_names_do(tmp_path):
    for content in ("# My clips\n" + "clip_01 a fox, red\n" * 2, '{"clip_01": ["a fox, red"]}'):
        assert read(tmp_path, content)[0] == ["clip_01", "a fox, red"]


def test_brackets_in_a_sentence_are_no_list(tmp_path):
    rows = [["a.gif", '["Open"] is on a door'], ["b.gif", '("Hi", she says)'], ["c.gif", "[Music]"]]
    assert read(tmp_path, WAYS["csv"](rows)) == rows


def test_rows_that_give_no_sentence_are_named(tmp_path):
    rows = 'file|lang|text\na.jpg|en|" Go " she says\nb.jpg|en a fox\nc.jpg|en|nan\nd.jpg|en|\n'
    table = read_captions(save(tmp_path, rows), language="en")
    assert [caption.text for caption in table] == ['" Go " she says']
    assert "1 in other languages (line 3); skipped 2 with no sentence (lines 4, 5)" in str(
        table.layout
    )
    listed = read_captions(save(tmp_path, rows), bare=True)
    assert "found no sentence in 3 (lines 3, 4, 5)" in str(listed.layout)


@pytest.mark.parametrize("header", ["", "sentence\n"])
def test_sentences_may_come_without_pivots(tmp_path, header):
    texts = [ONE, TWO, THREE, "at night, a cat hunts"]
    assert read(tmp_path, header + "\n".join(texts), keyed=False) == [["", text] for text in texts]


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


FOX, HEN = "a fox jumps high", "the hen is sitting"


@pytest.mark.parametrize(
    ("cell", "texts"),
    [
        (f"{FOX} | {HEN}", [FOX, HEN]),
        (f"{FOX};{HEN}", [FOX, HEN]),
        (f"{FOX}.; {HEN}.", [f"{FOX}.", f"{HEN}."]),
        (f"1. {FOX}\n2. {HEN}", [FOX, HEN]),
        ("नाव डोलती है।\nमुर्गी बैठी है।", ["नाव डोलती है।", "मुर्गी बैठी है।"]),
        (f'c("{FOX}", "{HEN}")', [FOX, HEN]),
        (f"array(['{FOX}', '{HEN}'], dtype=object)", [FOX, HEN]),
        (f'{{"{FOX}","{HEN}"}}', [FOX, HEN]),
        ("b'un caf\\xc3\\xa9 noir'", ["un café noir"]),
        (f"{FOX}; {HEN}", None),
        (f"{FOX}\nover the old fence", None),
        ("a sign says IN | OUT", None),
        ("a cat and a dog &amp;a hen sit still", None),
        ("नाव डोल रही है | मुर्गी उस पर बैठी है |", None),
    ],
)
def test_a_list_is_parted_however_it_was_written(tmp_path, cell, texts):
    found = read(tmp_path, WAYS["csv"]([["image", "text"], ["a.jpg", cell]]), split=True)
    assert [text for _, text in found] == (texts or [cell])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"a.jpg\t[{FOX}, {HEN}]\n", "line 1.*list with no quotes"),
        (f"clip7 0.0 6.9##{FOX}\nclip7 8.0 9.5##{HEN}\n", "numbers between each key"),
        (f"video,begin_ms,text\nv1,0,{FOX}\nv1,9000,{HEN}\n", "pivot=begin_ms"),
    ],
)
def test_what_cannot_be_parted_safely_is_refused(tmp_path, content, cause):
    with pytest.raises(Refused, match=cause):
        read(tmp_path, content, split=True)


def test_a_list_of_times_can_be_part_of_a_key(tmp_path):
    rows = json.dumps([{"video": "v1", "timestamp": [n, 9], "text": FOX} for n in (1, 4)])
    spanning = Options(columns={"pivot": ["video", "timestamp"]})
    assert read(tmp_path, rows, spanning) == [["v1_1_9", FOX], ["v1_4_9", FOX]]


@pytest.mark.parametrize("column", [list, lambda cells: dict(enumerate(cells))])
def test_json_may_hold_a_table_column_by_column(tmp_path, column):
    pivots, texts = zip(*ROWS, strict=True)
    assert read(tmp_path, json.dumps({"image": column(pivots), "caption": column(texts)})) == ROWS


def test_rejected_work_and_other_languages_are_left_out_of_any_table(tmp_path):
    rows = "AssignmentStatus,Input.gif,language_code,Answer.text\n"
    rows += f"Approved,a.gif,en,{FOX}\nRejected,a.gif,en,{HEN}\nApproved,a.gif,sco,{HEN}\n"
    assert read(tmp_path, rows, language="en") == [["a.gif", FOX]]
