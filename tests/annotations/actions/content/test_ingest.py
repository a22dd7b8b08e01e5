import re
import zipfile
from statistics import mean

import pytest
from django.core.management import CommandError
from django.db import connection

from annotations.actions import bulk
from annotations.lib import progress
from annotations.lib.reading.limits import MAX_DESCRIPTIONS
from annotations.models import Collection, Pivot, Sentence
from tests import builders
from tests.annotations.lib.reading.saving import save
from tests.data import DATA, needs_data

CATALOGUE = "a.gif\ta fox jumps\na.gif\ta fox jumps\na.gif\ta hen sits\nb.jpg\ta boat\nc.gif\n"


@pytest.fixture
def load(crowd, tmp_path, settings):
    settings.CROWD_HOME = tmp_path / "home"

    def run(command, content, *flags):
        return crowd(f"import_{command}", save(tmp_path, content), *flags)[1]

    return run


def files(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"GIF89a")
    return folder


def sources(folder):
    rows = Pivot.objects.values_list("key", "source")
    return {key: source.removeprefix(f"{folder}/") for key, source in rows}


def test_a_catalogue_gives_pivots_descriptions_and_scores(load):
    assert "Added 3 pivots and 4 sentences" in load("pivots", CATALOGUE)
    assert list(Pivot.objects.ranked().values_list("key", "type", "overlap_f1")) == [
        ("a.gif", "gif", pytest.approx((1 + 1 / 3 + 1 / 3) / 3)),
        ("b.jpg", "image", None),
        ("c.gif", "gif", None),
    ]


def test_importing_again_adds_only_what_is_new(load):
    load("pivots", CATALOGUE)
    Sentence.objects.filter(text="a hen sits").update(current=False)
    said = load("pivots", CATALOGUE)
    assert "Added 0 pivots and 0 sentences" in said
    assert "skipped 3 pivots and 4 sentences" in said
    assert "0 pivots and 1 sentence " in load("pivots", CATALOGUE + "a.gif\ta fox jumps\n")
    assert Pivot.objects.get(key="a.gif").overlap_f1 == 1


@pytest.mark.parametrize("tail", ["\tno pivot\n", "d.gif\ta cat\n" * 201], ids=["row", "limit"])
def test_nothing_is_half_imported(load, tail):
    with pytest.raises(CommandError, match=r"line 6: the pivot is empty|201 descriptions"):
        load("pivots", CATALOGUE + tail)
    assert not Collection.objects.exists()


def test_only_people_in_the_collections_language_count_for_overlap(load):
    load("pivots", "a.gif\tun chat\n", "--lang", "French")
    load("sentences", "a.gif\tun chat\n", "--lang", "fr", "--system", "lstm")
    load("sentences", "a.gif\tun chat\n", "--lang", "fr", "--pivot", "image")
    load("sentences", "a.gif\ta cat\na.gif\ta cat\n", "--lang", "en")
    assert not Pivot.objects.filter(overlap_f1__isnull=False).exists()
    assert Sentence.objects.get(system="lstm").origin == "model"
    load("sentences", "a.gif\tun chien\n", "--lang", "fr")
    assert Pivot.objects.get(frame="").overlap_f1 == 0.5


def test_sentences_about_frames_get_a_frame_and_stills_stay_themselves(load):
    load("pivots", CATALOGUE)
    for _ in range(2):
        load("sentences", "a.gif\tलोमड़ी है |\nb.jpg\tनाव है\n", "--lang", "hi", "--pivot", "image")
    hindi = Sentence.objects.filter(language="hi").order_by("pk")
    assert list(hindi.values_list("pivot__key", "pivot__frame", "pivot__type", "text")) == [
        ("a.gif", "middle", "image", "लोमड़ी है ।"),
        ("b.jpg", "", "image", "नाव है"),
    ]


def test_unknown_pivots_are_refused_unless_skipped(load):
    load("pivots", "https://gifs.invalid/1/a.gif\ta fox\n")
    rows = "a.gif\tein Fuchs\nhttps://gifs.invalid/2/a.gif\tein Boot\n"
    with pytest.raises(CommandError, match=r"(?s)line 2: no pivot.*--skip-unknown"):
        load("sentences", rows, "--lang", "de")
    assert "Skipped 1 sentence" in load("sentences", rows, "--lang", "de", "--skip-unknown")
    assert Sentence.objects.get(language="de").text == "ein Fuchs"


def test_text_in_another_script_is_pointed_out(load):
    assert "another script" in load("pivots", "a.gif\tएक नाव\n", "--trust-language")


def test_single_rows_that_are_plainly_not_the_language_are_left_out_and_named(load):
    english = ["a fox jumps over a log", "एक नाव डोलती है", "0.25", "https://gifs.invalid/a.gif"]
    english += ["un petit garçon mange du pain dans la cuisine", "two hens are pecking at the corn"]
    rows = "".join(f"{n}.gif\t{text}\n" for n, text in enumerate(english))
    said = load("pivots", rows)
    assert "left out 1 as not in the script of English (line 2)" in said
    assert "left out 3 as plainly not English (lines 3, 4, 5)" in said
    assert (Pivot.objects.count(), Sentence.objects.count()) == (6, 2)

    hindi = [
        "लोमड़ी लकड़ी पर कूदती है",
        "एक नाव लहरों पर डोलती है",
        "ek murgi dana chug rahi hai",
        english[0],
    ]
    rows = "".join(f"{n}.gif\t{text}\n" for n, text in enumerate(hindi))
    said = load("sentences", rows, "--lang", "hi")
    assert "left out 2 as not in the script of Hindi (lines 3, 4)" in said
    assert "Added 2 sentences" in load("sentences", rows, "--lang", "hi", "--trust-language")

    rows = f"{hindi[0]}\t{english[0]}\n{english[5]}\t{english[5]}\n{hindi[1]}\ta boat is rocking\n"
    assert "of Hindi (line 2)" in load("corpus", rows, "--pair", "hi-en", "--name", "old")
    assert Sentence.objects.filter(language="hi", text=english[5]).count() == 0


def test_a_file_typed_in_latin_letters_is_refused_with_the_tag_that_takes_it(load):
    load("pivots", "a.gif\ta fox\nb.gif\ta hen\n")
    rows = (
        "a.gif\tek lomdi lakdi ke upar se kood rahi hai\nb.gif\tmurgi aangan me dana chugti hai\n"
    )
    with pytest.raises(CommandError, match=r"not in the script of Hindi.*its tag is hi-Latn"):
        load("sentences", rows, "--lang", "hi")
    assert "Added 2 sentences" in load("sentences", rows, "--lang", "hi-Latn")


@pytest.mark.parametrize("misread_as", ["cp1252", "latin-1", "mac-roman"])
@pytest.mark.parametrize(("tag", "text"), [("hi", "मुर्गी दाना चुगती है"), ("fr", "une poule égarée")])
def test_a_file_that_was_saved_in_the_wrong_encoding_is_refused(load, tag, text, misread_as):
    text = text.encode().decode(misread_as, "ignore")
    for command, rows, *flags in [
        ("pivots", f"a.gif\t{text}", "--lang", tag, "--trust-language"),
        ("corpus", f"{text}\ta hen", "--pair", f"{tag}-en", "--name", "old"),
        ("controls", f"{text}\ta hen", "--pair", f"{tag}-en"),
    ]:
        Collection.objects.get_or_create(name="default")
        with pytest.raises(CommandError, match="wrong encoding, as in line 1"):
            load(command, rows, *flags)
    assert not Sentence.objects.exists()


def test_a_rare_garbled_row_is_left_out_and_honest_accents_are_kept(load):
    honest = ["il dit «\xa0un café\xa0» au serveur", "un panneau dit «CAFÉ» en rouge"]
    texts = ["un chat boit du cafÃ©", *honest, *(f"{n} poules picorent du blé" for n in range(20))]
    rows = "".join(f"{n}.gif\t{text}\n" for n, text in enumerate(texts))
    note = "left out 1 as garbled by a wrong encoding (line 1)"
    assert note in load("pivots", rows, "--lang", "fr")
    assert (Pivot.objects.count(), Sentence.objects.count()) == (23, 22)
    rows = "".join(f"{text}\tthe hens are eating\n" for text in texts)
    said = load("corpus", rows, "--pair", "fr-en", "--name", "old")
    assert note in said
    assert "22 pairs" in said


def test_a_models_output_is_stored_as_it_came(load):
    load("pivots", "a.gif\ta fox\nb.gif\ta hen\n")
    rows = "a.gif\ta fox jumps high | a fox sits down\nb.gif\t404\n"
    assert "Added 2 sentences" in load("sentences", rows, "--lang", "en", "--system", "m")


@pytest.mark.parametrize(
    ("command", "rows", "flags"),
    [
        ("pivots", "a.gif\ta girl is feeding the ducks", ["--lang", "fr"]),
        ("pivots", "gif,text\na.gif,0.25", []),
        ("controls", "red taxi\tcab", ["--pair", "hi-en"]),
    ],
)
def test_one_row_that_is_plainly_not_the_language_is_refused(load, command, rows, flags):
    with pytest.raises(CommandError, match="Nothing was taken"):
        load(command, rows, *flags)


def test_media_is_found_by_path_then_by_a_name_that_is_not_in_doubt(load, tmp_path):
    media = files(
        tmp_path / "m", "x/a.gif", "y/a.gif", "y/b c.gif", "d.gif", "7.jpg", "e.mp4", "f.png"
    )
    files(tmp_path, "secret.gif")
    (media / "link.gif").symlink_to(tmp_path / "secret.gif")
    expected = {
        "x/a.gif": "x/a.gif",
        "https://gifs.invalid/y/a.gif": "y/a.gif",
        "a.gif": "",
        "https://gifs.invalid/b%20c.gif?w=1": "y/b c.gif",
        "https://gifs.invalid/1/d.gif": "",
        "https://gifs.invalid/2/d.gif": "",
        "7": "7.jpg",
        "e.gif": "e.mp4",
        "f.gif": "",
        "../secret.gif": "",
        str(tmp_path / "secret.gif"): "",
        "link.gif": "",
    }
    assert "for 5 of 12 pivots" in load("pivots", "\n".join(expected), "--media", media)
    assert sources(media) == expected


def test_media_beside_the_catalogue_needs_no_flag(load, tmp_path):
    files(tmp_path, "a.gif", "gifs/b.gif", "deep/er/c.gif", "other/d.gif")
    load("pivots", "a.gif\nb.gif\ndeep/er/c.gif\nd.gif\n")
    assert list(sources(tmp_path).values()).count("") == 1
    assert sources(tmp_path)["d.gif"] == ""


def test_media_given_later_clears_problems_but_not_decisions(load, tmp_path):
    load("pivots", CATALOGUE)
    Pivot.objects.update(problem="dead link")
    Pivot.objects.filter(key="c.gif").update(excluded=True)
    load("pivots", CATALOGUE, "--media", files(tmp_path / "m", "a.gif", "c.gif"))
    assert [pivot.key for pivot in Pivot.objects.filter(problem="")] == ["a.gif"]


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path.read_bytes()


def test_a_folder_and_its_zip_give_the_same_pivots(crowd, load, tmp_path):
    names = ["a.GIF", "sub/b.jpg", "._a.GIF"]
    load("pivots", zipped(tmp_path / "z", {f"top/{name}": "GIF89a" for name in names}))
    assert sorted(Pivot.objects.values_list("key", "type")) == [
        ("a.GIF", "gif"),
        ("sub/b.jpg", "image"),
    ]
    assert all(source.startswith("imported/") for source in sources(tmp_path / "home").values())
    assert "skipped 2 pivots" in crowd("import_pivots", files(tmp_path / "m", *names))[1]


@pytest.mark.parametrize(
    ("name", "size", "cause"), [("../a.gif", 1, "outside"), ("a.gif", 2**25, "over the limit")]
)
def test_an_unsafe_zip_leaves_nothing(load, tmp_path, name, size, cause):
    with pytest.raises(CommandError, match=cause):
        load("pivots", zipped(tmp_path / "z", {name: bytes(size)}))
    assert not list(tmp_path.rglob("*.gif"))


def test_a_split_list_narrows_the_catalogue(load, tmp_path):
    load("pivots", CATALOGUE, "--only", save(tmp_path, "a.gif\nc.gif\n", "test.txt"))
    assert sorted(sources(tmp_path)) == ["a.gif", "c.gif"]


def test_collections_are_kept_apart(load):
    load("pivots", CATALOGUE)
    assert "Added 3 pivots" in load("pivots", CATALOGUE, "--collection", "second", "--seed", "7")
    assert Collection.objects.get(name="second").seed == 7
    with pytest.raises(CommandError, match="--collection"):
        load("pivots", CATALOGUE)


@needs_data
def test_tgif_overlap_matches_the_known_figures(crowd):
    crowd("import_pivots", DATA / "tgif" / "three-descriptions.tsv")
    crowd("import_sentences", DATA / "tgif" / "model-captions.tsv", "--lang=en", "--system=lstm")
    scores = list(Pivot.objects.ranked().values_list("overlap_f1", flat=True))
    assert len(scores) == 1215
    assert [mean(scores), scores[0], scores[299], mean(scores[:300])] == pytest.approx(
        [0.402639, 0.839683, 0.5, 0.580489], abs=1e-6
    )


@needs_data
def test_real_hindi_is_imported_but_for_the_rows_in_latin_letters(crowd):
    folder = DATA / "hindi-captions"
    crowd("import_pivots", folder / "en.tsv")
    crowd("import_sentences", folder / "hi.tsv", "--lang", "hi")
    lines = len(re.findall("[अ-ह].*", (folder / "hi.tsv").read_text()))
    assert Sentence.objects.filter(language="hi").count() == lines


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("at_work", [False, True])
def test_an_interrupted_import_is_finished_by_the_next(crowd, tmp_path, monkeypatch, at_work):
    collection = builders.collection(tmp_path / "gifs", 5)
    if at_work:
        builders.publish(collection)
    rows = [f"n{n // 2}.gif\ta cat number {n % 2}\n" for n in range(40)]
    path = save(tmp_path, "".join(rows) + "g000.gif\tsomething else entirely\n")
    monkeypatch.setattr(bulk, "BATCH", 1)

    def interrupt(label, done, total):
        if (label, done) == ("Adding sentences", 7):
            raise KeyboardInterrupt

    told = progress.listener.set(interrupt)
    with pytest.raises(CommandError, match="Run it again"):
        crowd("import_pivots", path)
    progress.listener.reset(told)
    # Only where one transaction would have kept workers waiting is anything left of it.
    kept = 7 if at_work and connection.vendor == "sqlite" else 0
    assert Sentence.objects.count() == 15 + kept

    assert f"and {41 - kept} sentences to" in crowd("import_pivots", path)[1]
    scores = dict(Pivot.objects.values_list("key", "overlap_f1"))
    assert {scores[f"n{n}.gif"] for n in range(20)} == {0.75}
    assert scores["g000.gif"] == pytest.approx(1 / 3)


@pytest.mark.django_db(transaction=True)
def test_a_refused_import_leaves_no_frames_while_people_work(crowd, tmp_path):
    builders.publish(builders.collection(tmp_path / "gifs", 2))
    rows = ["pivot,sentence,condition", "g000.gif,a still shape,image"]
    many = [f"g001.gif,shape number {n},gif" for n in range(MAX_DESCRIPTIONS)]
    with pytest.raises(CommandError, match="the limit is"):
        crowd("import_sentences", save(tmp_path, "\n".join(rows + many)), "--lang", "en")
    assert (Pivot.objects.count(), Sentence.objects.count()) == (2, 6)

    crowd("import_sentences", save(tmp_path, "\n".join(rows + many[:1])), "--lang", "en")
    frame = Sentence.objects.get(text="a still shape").pivot
    assert (frame.frame, frame.parent.key) == ("middle", "g000.gif")
