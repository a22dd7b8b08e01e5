import hashlib
import json
from importlib import import_module

from django.apps import apps
from django.utils.translation import gettext

from annotations.models import Collection, Sentence
from annotations.reports.installation.page_texts import speaking
from annotations.reports.quality.presets import preset
from tests.builders import fill, publish
from tests.data import ROOT


def test_data_stored_under_a_longer_tag_is_found_under_the_short_one(collection):
    [path] = (ROOT / "annotations/migrations").glob("*_one_tag_a_language.py")
    Collection.objects.update(language="en-Latn")
    for tag in ("hi-Deva", "hi-Latn", "swh-Latn"):
        Sentence.objects.create(language=tag, text=tag, origin="import")
    import_module(f"annotations.migrations.{path.stem}").shorten(apps, None)
    stored = Sentence.objects.filter(pivot=None).order_by("text")
    assert [sentence.language for sentence in stored] == ["hi", "hi-Latn", "sw"]
    assert Collection.objects.get().language == "en"


def test_own_files_under_a_longer_tag_still_serve(db, settings, tmp_path):
    settings.CROWD_HOME = tmp_path
    presets, pages = tmp_path / "languages", tmp_path / "locale" / "swh-Latn"
    presets.mkdir()
    for name in ("hi-Deva", "swh-Latn"):
        (presets / f"{name}.toml").write_text("minutes = 9")
    assert (preset("hi").minutes, preset("sw").minutes, preset("hi-Latn").minutes) == (9, 9, 6)
    pages.mkdir(parents=True)
    (pages / "own.po").write_text('msgid "Submit"\nmsgstr "Tuma"\n')
    with speaking("sw"):
        assert gettext("Submit") == "Tuma"


def test_a_release_that_was_made_under_a_longer_tag_is_rebuilt_with_it(crowd, collection, tmp_path):
    fill(publish(collection))
    crowd("export_corpus", "--pair=hi-en", "--format=release", "--output", tmp_path / "r")
    manifest = json.loads((path := tmp_path / "r/manifest.json").read_text())
    data = (tmp_path / "r/data/gif/train.jsonl").read_bytes().replace(b'"hi"', b'"hi-Deva"')
    manifest["recipe"]["languages"][0] = "hi-Deva"
    manifest["files"]["data/gif/train.jsonl"]["sha256"] = hashlib.sha256(data).hexdigest()
    path.write_text(json.dumps(manifest))
    crowd("rebuild_release", path, "--output", tmp_path / "again")
    assert (tmp_path / "again/data/gif/train.jsonl").read_bytes() == data
