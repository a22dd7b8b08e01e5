import json

import pytest

from annotations.lib.errors import Refused
from annotations.lib.reading import Column, read_pairs
from tests.annotations.lib.reading.saving import WAYS, save
from tests.data import DATA, needs_data

PAIRS = [["एक नाव डोलती है", "A boat rocks, slowly."], ["बिल्ली सोती है", "A cat sleeps."]]


def read(paths, languages=("hi", "en")):
    return [[pair.source, pair.target] for pair in read_pairs(paths, languages)]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("header", [["hi", "en"], ["Hindi", "eng_Latn"], ["source", "target"]])
def test_every_way_of_saving_gives_the_same_pairs(tmp_path, way, header):
    assert read(save(tmp_path, WAYS[way]([header, *PAIRS]))) == PAIRS


def test_a_translation_set_is_read_with_its_other_fields(tmp_path):
    lines = [json.dumps({"translation": {"en": en, "hi": hi}, "pivot": "a"}) for hi, en in PAIRS]
    path = save(tmp_path, "\n".join(lines))
    assert read(path) == PAIRS
    assert read_pairs(path, ("hi", "en"), extra=[Column("pivot")]).rows[0].values["pivot"] == "a"


def test_scripts_tell_the_sides_of_a_file_with_no_header(tmp_path):
    assert read(save(tmp_path, WAYS["tsv"]([pair[::-1] for pair in PAIRS]))) == PAIRS


@pytest.mark.parametrize("header", ["", "hi ||| en\n"])
def test_three_bars_part_the_sides_and_one_may_be_a_danda(tmp_path, header):
    lines = 'नाव डोलती है| ||| "Go," she says; it rocks.\nबिल्ली सोती है||||A cat sleeps.\n'
    assert read(save(tmp_path, header + lines)) == [
        ["नाव डोलती है|", '"Go," she says; it rocks.'],
        ["बिल्ली सोती है|", "A cat sleeps."],
    ]


def test_aligned_files_are_told_apart_by_name_and_keep_their_alignment(tmp_path):
    english = save(tmp_path, "a boat\n\na\u2028cat\n", "train.en")
    french = save(tmp_path, "un bateau\nun chien\nun chat", "train.fra")
    expected = [["un bateau", "a boat"], ["un chat", "a\u2028cat"]]
    assert read([english, french], ("fr", "en")) == expected
    with pytest.raises(Refused, match="same number of lines"):
        read([english, save(tmp_path, "un bateau")], ("fr", "en"))


@pytest.mark.parametrize(
    "names",
    [("eng_Latn.dev", "swh_Latn.dev"), ("a.en-sw.en", "a.en-sw.sw"), ("dev_English.txt", "other")],
)
def test_a_file_may_name_its_language_in_any_way(tmp_path, names):
    files = [
        save(tmp_path, text, name) for text, name in zip(("taxi", "teksi"), names, strict=True)
    ]
    assert read(files, ("sw", "en")) == read(files[::-1], ("sw", "en")) == [["teksi", "taxi"]]


def test_words_tell_the_sides_where_the_script_is_the_same(tmp_path):
    pair = ["Les enfants jouent dans le jardin.", "The children are playing in the garden."]
    for written in (pair, pair[::-1]):
        assert read(save(tmp_path, "\t".join(written)), ("fr", "en")) == [pair]


@needs_data
def test_real_aligned_files():
    tatoeba = [DATA / "parallel" / f"tatoeba.hin-eng.{end}" for end in ("eng", "hin")]
    assert len(read(tatoeba)) == 1000
    assert (
        len(read([DATA / "multi30k" / f"val.{e}.gz" for e in ("de", "en")], ("de", "en"))) == 1014
    )
