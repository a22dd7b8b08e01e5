import gzip
import io
import zipfile

import pytest

from annotations.lib.errors import Refused
from annotations.lib.reading import Column, Options, limits, one_of, read_table, whole_number
from tests.annotations.lib.reading.saving import WAYS, save, workbook
from tests.data import DATA, needs_data

COLUMNS = [
    Column("item"),
    Column("worker", ("rater",)),
    Column("score", ("rating",), parse=whole_number(1, 5)),
    Column("condition", required=False),
]
RATINGS = [["item", "worker", "score"], ["p1", "Zoë", 4], ["p1", "w2", 5], ["p2", "w2", 1]]


def read(folder, content, **options):
    table = read_table(save(folder, content), COLUMNS, Options(**options))
    return [[row["item"], row["worker"], row["score"]] for row in table]


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, way):
    assert read(tmp_path, WAYS[way](RATINGS)) == RATINGS[1:]


@pytest.mark.parametrize("score", ["4", "4.0", "4,0", "4e0", "４", "४", " 4 "])
def test_a_score_may_be_spelled_in_many_ways(tmp_path, score):
    assert read(tmp_path, f"Item;Rater;Rating (1-5)\np;w;{score}") == [["p", "w", 4]]


def test_words_are_matched_in_any_case():
    assert one_of(["A", "same"])("SAME") == "same"
    with pytest.raises(ValueError, match="not one of A, same"):
        one_of(["A", "same"])("C")


def test_all_bad_rows_are_reported_by_their_lines(tmp_path):
    text = 'item,worker,score\n\n"p\n1",w,4.5\np2,,3\np3,w,nan\np4,w,3,x\np5,w,#N/A\np6,w,2\n'
    with pytest.raises(Refused) as refusal:
        read(tmp_path, text)
    assert [line.strip()[:32] for line in str(refusal.value).splitlines()[1:]] == [
        "line 3: the score '4.5' is not a",
        "line 5: the worker is empty",
        "line 6: the score 'nan' is not a",
        "line 7: 4 cells where 3 were exp",
        "line 8: the score is the spreads",
    ]


def test_the_layout_says_how_the_file_was_read(tmp_path):
    path = save(tmp_path, "Round two\nitem;Rater;score;note\np;w;3;x\n", "r.csv")
    assert str(read_table(path, COLUMNS).layout) == (
        'Read 1 row of r.csv (CSV with semicolons, utf-8): item from "item"; worker from "Rater"; '
        'score from "score"; ignored "note"; skipped above the table: line 1 "Round two".'
    )


def test_files_joined_end_to_end_repeat_their_header(tmp_path):
    assert read(tmp_path, WAYS["csv"](RATINGS) * 2) == RATINGS[1:] * 2


@pytest.mark.parametrize(
    ("content", "cause", "options"),
    [
        (
            "item,worker,score\np,Zoë,4".encode("cp1252"),
            "line 2.*--encoding",
            {"encoding": "cp1252"},
        ),
        ("p,Zoë,4".encode("utf-16-le"), "--encoding", {"encoding": "utf-16le"}),
        ("item,worker,marks\np,Zoë,4", "--column score=HEADING", {"columns": {"score": "marks"}}),
        ("item,worker,score,score\np,Zoë,1,4", "several columns", {"columns": {"rating": "4"}}),
        ("p:Zoë:4", "--column", {"delimiter": ":"}),
        (workbook(A=RATINGS, B=[RATINGS[0], ["p", "Zoë", 4]]), "A, B.*--sheet", {"sheet": "b"}),
    ],
    ids=["legacy", "utf-16", "unknown heading", "twice", "colons", "sheets"],
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(tmp_path, content, cause, options):
    with pytest.raises(Refused, match=cause):
        read(tmp_path, content)
    assert read(tmp_path, content, **options) == [["p", "Zoë", 4]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows"),
        ("item,worker,score\n", "no rows"),
        ('item,worker,score\n"p,w,4\nq,w,3\n', 'line 2: a " opens'),
        ('{"item": 1}\n{"item": \n', "line 2: not valid JSON"),
        ('{"item": "\\ud800", "worker": 1, "score": 1}', "half of a character"),
        ("[" * 100_000, "nested too deeply"),
        ("[" * 30 + "]" * 30, "nested over 20"),
        (gzip.compress(b"item,worker,score", mtime=0)[:-9], "damaged gzip"),
        (b"PK\x03\x04 and no more", "not a readable xlsx"),
        (b"PAR1\x15 and no more", "damaged Parquet"),
        ("<!DOCTYPE html><p>Not found", "web page"),
        ('<?xml version="1.0"?><!DOCTYPE t [<!ENTITY a "b">]><tmx>&a;</tmx>', "not valid TMX"),
        ("x" * 1_000_001, "line 1: over 1,000,000 characters"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(Refused, match=cause):
        read(tmp_path, content)


def test_size_is_limited_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    plain, packed = b"a" * (2**20 + 1), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", plain)
    for content in (plain, gzip.compress(plain), packed.getvalue()):
        with pytest.raises(Refused, match="over 1 MB"):
            read(tmp_path, content)


@needs_data
def test_mturk_results_are_read_by_the_headings_given():
    path = DATA / "mturk-batches" / "Batch_4041524_batch_results.anon.csv"
    columns = [Column("worker"), Column("text", many=True), Column("reject", required=False)]
    table = read_table(path, columns, Options(columns={"worker": "WorkerId", "text": "Input.*"}))
    first = table.rows[0]
    assert (first["worker"], len(first["text"]), first["reject"]) == ("AANON00000001", 2, None)


@needs_data
@pytest.mark.parametrize("name", ["dev.enhi.df.short.tsv", "dev.enta.df.short.tsv"])
def test_real_rating_files_keep_every_row(name):
    table = read_table(DATA / "ratings" / name, [Column("index"), Column("mean", parse=float)])
    assert [row.line for row in table] == list(range(2, 1002))
