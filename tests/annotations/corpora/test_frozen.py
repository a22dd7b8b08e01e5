import pytest
from django.core.management import CommandError

from annotations.actions.content import sentences
from annotations.actions.work import erasure
from annotations.models import Sentence
from tests.builders import fill, publish


@pytest.fixture
def done(collection):
    return fill(publish(collection))


@pytest.mark.parametrize("pair", ["hi-en", "en-hi"])
def test_a_frozen_corpus_outlasts_corrections_and_new_work(crowd, collection, done, pair, tmp_path):
    live = crowd("export_corpus", "--pair", pair)[0]
    assert crowd("export_corpus", "--pair", pair, "--freeze=v1")[0] == live
    crowd("export_corpus", "--corpus=v1", "--format=release", "--output", tmp_path / "r")
    sentences.correct(Sentence.objects.filter(language="hi")[0], "यह सुधरा हुआ वाक्य है", actor="test")
    fill(publish(collection, redundancy=2))
    assert (
        crowd("export_corpus", "--corpus=v1")[0]
        == live
        != crowd("export_corpus", "--pair", pair)[0]
    )
    assert "Rebuilt 10 pairs" in crowd("rebuild_release", tmp_path / "r")[1]
    assert crowd("export_corpus", "--corpus=v1", "--pivot=image")[1].startswith("0 pairs")


def test_an_erasure_is_stated_in_the_summary_and_on_the_card(crowd, done, tmp_path):
    crowd("export_corpus", "--pair=hi-en", "--freeze=v1")
    erasure.erase(done[0].worker, actor="test", waive_pay=True)
    said = crowd("export_corpus", "--corpus=v1", "--format=release", "--output", tmp_path / "r")[1]
    assert said.startswith("5 pairs of the corpus v1. Pairs were removed on")
    assert "Pairs were removed on" in (tmp_path / "r" / "README.md").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--pair=hi-en", "--freeze=v1"], "v1 exists"),
        (["--pair=ta-en", "--freeze=v2"], "nothing to freeze"),
        (["--corpus=v1", "--seed=0"], "Leave out --seed"),
        (["--corpus=v2"], "Corpora: v1"),
    ],
)
def test_refusals(crowd, done, flags, cause):
    crowd("export_corpus", "--pair=hi-en", "--freeze=v1")
    with pytest.raises(CommandError, match=cause):
        crowd("export_corpus", *flags)


def test_a_baseline_is_written_as_it_came_but_not_released(crowd, collection, tmp_path):
    (tmp_path / "b.tsv").write_text("एक नाव\ta boat\n")
    crowd("import_corpus", tmp_path / "b.tsv", "--pair=hi-en", "--name=old")
    crowd("export_corpus", "--corpus=old", "--format=text", "--output", tmp_path)
    assert (tmp_path / "train.old.hi-en.hi").read_text() == "एक नाव\n"
    with pytest.raises(CommandError, match="was imported"):
        crowd("export_corpus", "--corpus=old", "--format=release", "--output", tmp_path)
