import csv
from collections import Counter

import numpy as np
import pytest
from django.core.management import CommandError
from PIL import Image

from annotations.actions.content import media, selection, splits
from annotations.lib.errors import Refused
from annotations.lib.media import encode, looks, read
from annotations.models import Collection, Event, Pivot
from tests.data import DATA, needs_data
from tests.media import gif, saved
from tests.pivots import keys, on_disk, ranked, roles

pytestmark = pytest.mark.django_db


def test_ties_break_by_key_and_unscored_pivots_come_last(crowd):
    ranked(["c", "=b", "B", "a"])
    Pivot.objects.update(overlap_f1=0.5)
    Pivot.objects.filter(key="=b").update(overlap_f1=None)
    assert crowd("export_pivots")[0].count("true") == 4
    assert "Selected 2 of 4" in crowd("select_pivots", "--top", 2)[1]
    assert crowd("export_pivots")[0].splitlines() == [
        "pivot,overlap_f1,selected",
        "B,0.5,true",
        "a,0.5,true",
        "c,0.5,false",
        "'=b,,false",
    ]


def test_the_papers_test_sets(django_assert_max_num_queries):
    collection = ranked([f"{n:03}" for n in range(700)])
    with django_assert_max_num_queries(30):
        selection.select(collection, 100, 500, seed=1)
    first = roles()
    assert Counter(row[1:3] for row in first[100:600]) == {
        ("dev", "gif"): 100,
        ("dev", "image"): 100,
        ("test", "gif"): 150,
        ("test", "image"): 150,
    }
    assert [row[2] for row in first[100:104]] == ["gif", "image", "gif", "image"]
    selection.select(collection, 100, 500)
    assert roles() == first
    selection.select(collection, 100, 500, seed=2)
    assert roles() != first


def test_stills_are_held_out_as_images():
    selection.select(ranked("abcdef", type="image"), 1, 5, dev=1)
    assert Counter(row[1:3] for row in roles()[1:]) == {("dev", "image"): 1, ("test", "image"): 4}


def test_reselection_recomputes_until_something_is_published_then_only_adds():
    collection = ranked("abcdefghij")
    selection.select(collection, 5, 2)
    selection.select(collection, 2, 2)
    assert (keys(collection), keys(collection, "heldout")) == (["a", "b"], ["c", "d"])
    Pivot.objects.filter(key="a").update(published=True)
    before = roles()
    selection.select(collection, 1)
    assert roles() == before
    selection.select(collection, 3, 4)
    assert roles()[:4] == before[:4]
    assert (keys(collection), keys(collection, "heldout")) == (list("abe"), list("cdfg"))


def test_what_was_published_without_a_selection_stays_training_data():
    collection = ranked("abcd")
    Pivot.objects.filter(key="b").update(published=True)
    selection.select(collection, 1, 2)
    assert (keys(collection), keys(collection, "heldout")) == (["b"], ["a", "c"])


def test_identical_files_repeat_in_train_but_are_never_held_out(tmp_path):
    shades = {"a": 0, "b": 0, "c": 0, "d": 1, "e": 1, "f": 2}
    collection = on_disk(tmp_path, {key: gif(shade) for key, shade in shades.items()})
    selection.select(collection, 2, 2)
    assert (keys(collection), keys(collection, "heldout")) == (["a", "b"], ["d", "f"])
    Pivot.objects.filter(key="a").update(published=True)
    assert "the other 1 repeat a file" in selection.select(collection, 4)[-1]
    assert keys(collection) == ["a", "b", "c"]


def test_asking_for_more_than_there_is():
    collection = ranked("abcd")
    assert "no others are left" in selection.select(collection, 9)[-1]
    before = roles()
    for choices, message in [
        ((3, 2), "too few"),
        ((2, 2, 2), "each condition"),
        ((2, 0, 1), "dev"),
    ]:
        with pytest.raises(Refused, match=message):
            selection.select(collection, *choices)
    assert roles() == before


@pytest.mark.parametrize(("key", "rank"), [("a", 0), ("d", 3)])
def test_an_excluded_pivots_seat_passes_on_and_comes_back(crowd, key, rank):
    selection.select(ranked("abcdef"), 2, 2)
    before = roles()
    assert "e takes its place" in crowd("exclude_pivot", key, "--reason", "violent")[1]
    assert (roles()[rank], roles()[4][1:]) == ((key, "", "", "violent"), before[rank][1:])
    assert Event.objects.filter(action="pivot.excluded", reason=f"{key}: violent").exists()
    crowd("exclude_pivot", key, "--undo")
    assert roles() == before
    with pytest.raises(CommandError, match="no pivot z"):
        crowd("exclude_pivot", "z")


def test_a_published_pivot_keeps_its_split_when_excluded(crowd):
    collection = ranked("abc")
    selection.select(collection, 1)
    Pivot.objects.filter(key="a").update(published=True)
    crowd("exclude_pivot", "a")
    selection.select(collection, 1)
    assert keys(collection) == ["b"]
    assert "a,1.0,false,train,,gif,excluded" in crowd("export_pivots", "--details")[0]


@needs_data
def test_tgifs_top_300_match_the_right_answers(crowd):
    crowd("import_pivots", DATA / "tgif" / "three-descriptions.tsv")
    crowd("select_pivots", "--top", 300)
    rows = csv.DictReader(crowd("export_pivots")[0].splitlines())
    top = [float(row["overlap_f1"]) for row in rows if row["selected"] == "true"]
    found = (len(top), top[0], top[-1], sum(top) / 300)
    assert found == pytest.approx((300, 0.839683, 0.5, 0.580489), abs=1e-6)


def test_unscored_pivots_are_drawn_by_the_seed():
    collection = ranked([f"{folder}/{n}.jpg" for folder in "abcd" for n in range(30)], type="image")
    Pivot.objects.update(overlap_f1=None)

    def held_out(seed):
        selection.select(collection, 60, 30, seed=seed)
        return {pivot.key for pivot in collection.scenes("heldout")}

    first = held_out(1)
    assert {key[0] for key in first} == set("abcd")
    assert held_out(2) != first == held_out(1)


def scene(number, format, size=(96, 72), **options):
    blots = np.random.default_rng(number).integers(0, 256, (4, 5, 3), dtype=np.uint8)
    return saved([Image.fromarray(blots).resize(size, Image.Resampling.BICUBIC)], format, **options)


TWINS = {
    "a.png": scene(1, "PNG"),
    "b.jpg": scene(1, "JPEG", (64, 48), quality=60),
    "c.webp": scene(2, "WEBP"),
    "d.gif": scene(2, "GIF"),
    "e.png": scene(3, "PNG"),
}


def test_one_scene_in_two_encodings_stays_on_one_side(tmp_path):
    collection = on_disk(tmp_path, TWINS)
    selection.select(collection, 1, 2)
    assert keys(collection, "heldout") == ["c.webp", "e.png"]


@pytest.mark.parametrize(("published", "held_out"), [(False, ["c.webp"]), (True, ["b.jpg"])])
def test_a_twin_that_is_seen_later_moves_unless_it_is_published(tmp_path, published, held_out):
    collection = on_disk(tmp_path, TWINS)
    Collection.objects.update(has_selection=True)
    for key, split in {"a.png": "train", "b.jpg": "test"}.items():
        Pivot.objects.filter(key=key).update(split=split, published=published)
    collection.refresh_from_db()
    media.prepare(collection, splits.chosen(collection))
    assert (keys(collection), keys(collection, "heldout")) == (["a.png"], held_out)


@needs_data
def test_a_gif_looks_like_its_video_and_like_no_other_gif(tmp_path):
    paths = sorted((DATA / "gifs").glob("*.gif"), key=lambda path: path.stat().st_size)
    found = [looks.of(read.inspect(path)) for path in paths]
    assert not any(look in looks.Seen(found[:at]) for at, look in enumerate(found))
    (tmp_path / "clip.mp4").write_bytes(encode.video(read.inspect(paths[0])))
    assert looks.of(read.inspect(tmp_path / "clip.mp4")) in looks.Seen(found[:1])
