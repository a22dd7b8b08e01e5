import unicodedata
from contextlib import suppress

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from annotations.lib.errors import Refused
from annotations.lib.reading import read_captions, read_pairs
from annotations.lib.writing import csv_chunks
from tests.annotations.lib.reading.saving import WAYS, save

seeded = settings(max_examples=150, deadline=None, database=None)
LETTERS = "abcé कि்த中ی\u200d😀,;\"'|\\{}[]<>#.-+@"
words = st.text(LETTERS, max_size=20).map(lambda text: f"a {text}z")
keys = st.text("abcé1_", min_size=1, max_size=6).map(lambda stem: f"{stem}.gif")
tables = st.lists(st.tuples(keys, words), min_size=1, max_size=6)


def captions(path):
    return [(caption.pivot, caption.text) for caption in read_captions(path)]


@seed(1)
@seeded
@given(tables, st.sampled_from(list(WAYS)))
def test_any_table_reads_the_same_however_it_is_saved(tmp_path_factory, rows, way):
    path = save(tmp_path_factory.getbasetemp(), WAYS[way]([("pivot", "sentence"), *rows]))
    assert captions(path) == [(key, unicodedata.normalize("NFC", text)) for key, text in rows]


@seed(2)
@seeded
@given(
    st.lists(st.text("=+-@' \t\n,;\"a1", max_size=8).map(lambda t: t.lstrip() + "a"), min_size=1)
)
def test_guarded_csv_reads_back_to_the_same_text(tmp_path_factory, texts):
    rows = [("a.gif", text) for text in texts]
    content = b"".join(csv_chunks(["pivot", "sentence"], rows))
    assert captions(save(tmp_path_factory.getbasetemp(), content)) == rows


@seed(3)
@seeded
@given(
    tables, st.sampled_from(list(WAYS)), st.integers(0, 400), st.binary(max_size=4), st.booleans()
)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(
    tmp_path_factory, rows, way, at, noise, cut
):
    path = save(tmp_path_factory.getbasetemp(), WAYS[way]([("pivot", "sentence"), *rows]))
    data = path.read_bytes()
    at %= len(data)
    path.write_bytes(data[:at] + noise + (b"" if cut else data[at + len(noise) :]))
    with suppress(Refused):
        assert all(key and text for key, text in captions(path))
    with suppress(Refused):
        assert all(pair.source and pair.target for pair in read_pairs(path, ("hi", "en")))
