"""An import in the wrong language, taking an import back, and sources that are only text."""

import csv
import gzip
import json
from itertools import islice

import pytest
from django.core.management import CommandError

from annotations.actions.content import sentences
from annotations.models import Collection, Corpus, Import, Pivot, Sentence
from annotations.models.ratings import RatingSet
from annotations.reports.installation import integrity
from tests import builders, raters
from tests.annotations.api.conftest import Script
from tests.data import DATA, needs_data

# Model-written.
FRENCH = [
    "Un garçon court dans le jardin avec son chien.",
    "Une femme coupe des légumes dans la cuisine.",
    "Deux enfants jouent au ballon sur la plage.",
]


def about(tmp_path, texts):
    path = tmp_path / "said.tsv"
    path.write_text("".join(f"g{n % 10:03}.gif\t{text}\n" for n, text in enumerate(texts)))
    return path


@pytest.mark.parametrize(
    ("texts", "lang", "cause"),
    [(FRENCH, "it", "reads as French, not Italian"), (["एक लड़का दौड़ता है"], "ta", "script")],
)
def test_another_language_is_refused_unless_trusted(
    collection, crowd, tmp_path, texts, lang, cause
):
    flags = about(tmp_path, texts), "--lang", lang
    with pytest.raises(CommandError, match=cause):
        crowd("import_sentences", *flags)
    assert not Sentence.objects.filter(language=lang).exists()
    crowd("import_sentences", *flags, "--trust-language")
    assert Sentence.objects.filter(language=lang).count() == len(texts)


@needs_data
def test_real_captions_are_refused_only_under_another_name(db, crowd, tmp_path):
    with gzip.open(DATA / "xm3600/id.tsv.gz", "rt") as file:
        (path := tmp_path / "id.tsv").write_text("".join(islice(file, 100)))
    with pytest.raises(CommandError, match="reads as Indonesian, not Swahili"):
        crowd("import_pivots", path, "--lang", "sw", "--column", "sentence=2")
    assert not Collection.objects.exists()
    crowd("import_pivots", path, "--lang", "id")


def test_a_baseline_in_another_language_is_refused(collection, crowd, tmp_path):
    (path := tmp_path / "b.tsv").write_text("".join(f"{text}\tA boy runs.\n" for text in FRENCH))
    with pytest.raises(CommandError, match="reads as French, not German"):
        crowd("import_corpus", path, "--pair", "de-en")


def test_undoing_removes_only_that_import_and_restores_the_scores(collection, crowd, tmp_path):
    before = list(Pivot.objects.values_list("key", "overlap_f1").order_by("pk"))
    raters.add_sentences(collection, tmp_path, "en")
    wrong = Import.objects.last()
    sentences.correct(Sentence.objects.last(), "A dog sleeps on the bed", actor="test")
    raters.add_sentences(collection, tmp_path, "hi")
    builders.complete(builders.publish(collection, "ta"))
    assert "sentences.tsv  English: Added 10 sentences" in crowd("undo_import")[0]
    assert "Sentences removed: 11." in crowd("undo_import", wrong.pk)[1]
    assert list(Pivot.objects.values_list("key", "overlap_f1").order_by("pk")) == before
    counts = [Sentence.objects.filter(language=tag).count() for tag in ("en", "hi", "ta")]
    assert counts == [30, 10, 5]
    with pytest.raises(CommandError, match="has been undone"):
        crowd("undo_import", wrong.pk)
    assert integrity.faults() == []


def test_an_import_stays_while_anything_depends_on_it(collection, crowd, tmp_path):
    raters.add_sentences(collection, tmp_path, condition="image")
    raters.add_sentences(collection, tmp_path)
    pivots, frames, hindi = Import.objects.order_by("pk").values_list("pk", flat=True)
    crowd("export_corpus", "--pair", "hi-en", "--freeze", "v1")
    for number, user in [(hindi, "the corpus v1"), (pivots, r"came later \(20\)")]:
        with pytest.raises(CommandError, match=user):
            crowd("undo_import", number)
    crowd("delete_corpus", "v1")
    for number in (hindi, frames, pivots):
        crowd("undo_import", number)
    assert not (Collection.objects.exists() or Pivot.objects.exists() or Sentence.objects.exists())


def test_the_api_undoes_ratings_and_a_baseline_that_was_not_rated(collection, crowd, tmp_path):
    (tmp_path / "r.csv").write_text("item,worker,score\n1,w,3\n")
    crowd("import_ratings", tmp_path / "r.csv", "--task", "rate", "--name", "r")
    (tmp_path / "b.tsv").write_text("एक लड़का दौड़ता है\tA boy runs.\n")
    for name in ("unused", "rated"):
        crowd("import_corpus", tmp_path / "b.tsv", "--pair", "hi-en", "--name", name)
    builders.publish(collection, task="rate", baselines="rated")
    owner = Script("owner")
    rated, *others, _pivots = (f"imports/{row['id']}/undo" for row in owner.rows("imports"))
    assert "the campaign hi-en-rate" in owner.finish(owner.post(rated, 202), "failed")
    for path in others:
        owner.run(path)
    assert ([*map(str, Corpus.objects.all())], RatingSet.objects.count()) == (["rated"], 0)
    assert Sentence.objects.filter(pivot=None).count() == 2
    owner.post(f"corpora/{Corpus.objects.get().pk}/remove", 400)


def test_text_only_sources_are_all_translated_and_called_translations(db, crowd, tmp_path):
    (tmp_path / "t.en").write_text("".join(f"{builders.sentence('en')}\n" for _ in range(8)))
    (tmp_path / "t.ids").write_text("".join(f"s{n}\n" for n in range(8)))
    crowd("import_pivots", tmp_path / "t.en", "--pivot-list", tmp_path / "t.ids")
    crowd("select_pivots", "--top", 2, "--hold-out", 6)
    collection = Collection.objects.get()
    with pytest.raises(CommandError, match="nothing to describe"):
        crowd("publish_hits", "--lang", "hi", "--yes")
    crowd("fetch_media")
    builders.fill(builders.publish(collection, task="translate"))
    rows = csv.DictReader(crowd("export_corpus", "--pair=hi-en", "--split=all")[0].splitlines())
    assert [(row["condition"], row["method"]) for row in rows] == [("text", "translated")] * 6
    crowd("export_corpus", "--pair=hi-en", "--format=release", "--output", tmp_path / "out")
    card = (tmp_path / "out/README.md").read_text().partition("## Consent")[0]
    assert "Hindi–English translations" in card and "scene" not in card
    raters.add_sentences(collection, tmp_path, system="mt")
    raters.fill(campaign := builders.publish(collection, task="compare", redundancy=1))
    assert json.loads(crowd("report", campaign.name, "--json")[0])["n"] == 6
