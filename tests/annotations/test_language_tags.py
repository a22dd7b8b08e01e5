from importlib import import_module

from django.apps import apps

from annotations.models import Collection, Sentence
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
