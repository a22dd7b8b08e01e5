"""What was typed in a sandbox never stands beside real pairs."""

import zipfile

from annotations.actions.content import selection
from tests import builders, raters
from tests.recruiting.test_kinds import judge


def rehearse(mturk, lang="ta", **terms):
    mturk.publish(live=False, limit=1, lang=lang, country="IN", **terms)
    turn = mturk.hand_in(mturk.start().answer(lang))
    mturk.sync()
    assert mturk.assignment(turn).state == "counted"
    return turn.answers["text-1"]


def card(crowd, folder):
    crowd("export_corpus", "--pair", "ta-en", "--output", folder / "release.zip")
    with zipfile.ZipFile(folder / "release.zip") as release:
        return release.read("README.md").decode()


def test_a_trial_is_exported_and_called_one(mturk, crowd, tmp_path):
    typed = [rehearse(mturk, lang=lang, pivot="image") for lang in ("ta", "en")]
    for flags in (["--pair", "ta-en"], ["--pair", "ta-en", "--freeze", "t"], ["--corpus", "t"]):
        rows, told = crowd("export_corpus", *flags)
        assert all(text in rows for text in typed)
        assert "typed in a sandbox" in told
    assert "typed in a sandbox" in card(crowd, tmp_path)


def test_it_does_not_join_imported_sentences(mturk, crowd, tmp_path):
    typed = rehearse(mturk)
    raters.add_sentences(mturk.collection, tmp_path, "ta")
    rows, told = crowd("export_corpus", "--pair", "ta-en")
    assert typed not in rows
    assert told.startswith("10 pairs") and "sandbox campaign ta-gif" in told


def test_it_is_no_partner_for_real_work_in_another_language(mturk, link, crowd):
    typed = rehearse(mturk, lang="en", pivot="image")
    builders.fill(link.publish(limit=1, pivot="both"))
    rows, told = crowd("export_corpus", "--pair", "ta-en")
    assert typed not in rows and told.startswith("1 pair")


def test_its_translations_do_not_replace_a_real_test_set(mturk, link, crowd):
    selection.select(mturk.collection, top=2, hold_out=2)
    builders.fill(link.publish(split="heldout", pivot="gif"))
    real = crowd("export_corpus", "--pair", "ta-en", "--split", "all")[0]
    rehearse(mturk, task="translate")
    assert real.count("\n") > 1
    assert crowd("export_corpus", "--pair", "ta-en", "--split", "all")[0] == real


def test_its_ratings_are_not_quoted_in_a_real_release(mturk, crowd, tmp_path):
    raters.add_sentences(mturk.collection, tmp_path, "ta")
    mturk.publish(live=False, task="rate", limit=1)
    judge(mturk)
    assert "ta-en-rate" not in card(crowd, tmp_path)
