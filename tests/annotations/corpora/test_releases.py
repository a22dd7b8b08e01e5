import hashlib
import json
import os
import re
import subprocess
import sys

import pytest
from django.core.management import CommandError

from annotations.actions.content import sentences
from annotations.actions.work import leases
from annotations.models import Sentence, Worker
from tests.annotations.lib.reading.saving import save
from tests.builders import fill, publish, submit, task_form, worker

LOAD = """
import json, sys, datasets
corpora = [datasets.load_dataset(sys.argv[1], *name) for name in ([], ["image"])]
print(json.dumps([{split: rows.to_list() for split, rows in each.items()} for each in corpora]))
"""


@pytest.fixture
def release(crowd, collection, tmp_path):
    crowd("select_pivots", "--top=5", "--hold-out=4")
    fill(publish(collection, consent="I agree <b>freely</b>.\n# Not a heading"))
    for lang, text in [("hi", "आकार घूम रहा है"), ("en", "a shape stands")]:
        path = save(tmp_path, "".join(f"g00{n}.gif\t{text}\n" for n in range(10)))
        crowd("import_sentences", path, "--lang", lang, "--pivot=image")

    def run(*flags, name="release"):
        folder = tmp_path / name
        crowd("export_corpus", "--pair=hi-en", "--format=release", "--output", folder, *flags)
        return folder

    return run


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_datasets_loads_the_folder_as_it_is(crowd, release, tmp_path):
    offline = {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-c", LOAD, release()], env=os.environ | offline
    )
    both, image = json.loads(printed)
    for name, split in [("train", "train"), ("validation", "dev"), ("test", "test")]:
        lines = crowd("export_corpus", "--pair=hi-en", "--format=jsonl", "--split", split)[0]
        expected = [json.loads(line) for line in lines.splitlines()]
        assert expected
        assert both[name] == expected
        assert image[name] == [row for row in expected if row["condition"] == "image"]


def test_the_card_states_pay_consent_quality_and_terms_but_no_worker(crowd, release, tmp_path):
    ratings = save(tmp_path, "item,worker,score\n1,Asha,4\n1,Ravi,5\n2,Asha,3\n2,Ravi,2\n")
    crowd("import_ratings", ratings, "--task=rate", "--name=pilot")
    folder = release("--license=CC BY 4.0", "--pivot-terms=Research only.", "--ratings=pilot")
    card = (folder / "README.md").read_text()
    for fact in [
        "| 1 | 1 | 5 | 0.12 USD | 6 | 1.20 USD |",
        "> I agree \\<b\\>freely\\</b\\>.\n>\n> \\# Not a heading",
        "token-overlap F1 of 0.667",
        "The mean rating is 3.50",
        'license: "cc-by-4.0"',
        "> Research only.",
    ]:
        assert fact in card
    worker = Worker.objects.get()
    everything = b"".join(contents(folder).values()).decode()
    assert not any(word in everything for word in (worker.name, worker.code, "Asha"))


def test_the_card_quotes_the_stock_consent_in_the_workers_language(collection, release):
    collection.campaigns.update(consent="")
    consent = (release() / "README.md").read_text().partition("## Consent")[2]
    assert "है" in consent
    assert "<" not in consent


def test_the_card_quotes_the_pairs_rating_campaign_unasked(collection, release):
    assert "No ratings by people" in (release() / "README.md").read_text()
    campaign = publish(collection, task="rate", no_controls=True, redundancy=1)
    assignment = leases.take(campaign, worker())
    submit(assignment, {name: 2 + n % 3 for n, name in enumerate(task_form(assignment).fields)})
    assert f"### {campaign.name} (rate)" in (release() / "README.md").read_text()


def test_the_manifest_has_every_files_checksum(release):
    files = contents(release())
    listed = json.loads(files.pop("manifest.json"))["files"]
    assert {name: entry["sha256"] for name, entry in listed.items()} == {
        name: hashlib.sha256(content).hexdigest() for name, content in files.items()
    }


@pytest.mark.parametrize("flag", ["--seed=9", "--pairing=words"])
def test_the_manifest_rebuilds_the_release_after_more_sentences_arrive(
    crowd, release, tmp_path, flag
):
    first = release(flag)
    for lang, text in [("hi", "नया वाक्य"), ("en", "a new sentence")]:
        path = save(tmp_path, "".join(f"g00{n}.gif\t{text}\n" for n in range(10)))
        crowd("import_sentences", path, "--lang", lang, "--pivot=image")
    crowd("rebuild_release", first / "manifest.json", "--output", tmp_path / "again")
    assert contents(tmp_path / "again") == contents(first) != contents(release(flag, name="new"))


def test_a_rebuild_that_would_differ_is_refused(crowd, release, tmp_path):
    first = release()
    sentences.drop(Sentence.objects.filter(origin="worker")[0], actor="test")
    with pytest.raises(CommandError, match=r"data/gif/train\.jsonl.* would differ"):
        crowd("rebuild_release", first, "--output", tmp_path / "again")
    assert not (tmp_path / "again").exists()
    with pytest.raises(CommandError, match="not a release manifest"):
        crowd("rebuild_release", first / "README.md")


def test_a_new_release_replaces_an_old_one_but_not_an_edited_card(release):
    release()
    folder = release("--split=train", "--pivot=gif")
    assert sorted(contents(folder)) == ["README.md", "data/gif/train.jsonl", "manifest.json"]
    (folder / "README.md").write_text("My own words")
    with pytest.raises(CommandError, match="would be lost"):
        release()
    assert (folder / "README.md").read_text() == "My own words"


def test_a_release_from_before_the_method_column_is_rebuilt_without_it(crowd, release, tmp_path):
    folder = release("--pairing=random")
    manifest = json.loads((folder / "manifest.json").read_text())
    del manifest["has_method"], manifest["recipe"]["rewrites"], manifest["recipe"]["splits_apart"]
    for name in manifest["files"].keys() - {"README.md"}:
        old = re.sub(rb', "method": "\w+"}', b"}", (folder / name).read_bytes())
        manifest["files"][name]["sha256"] = hashlib.sha256(old).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))
    crowd("rebuild_release", folder, "--output", tmp_path / "again")
    assert b"method" not in (tmp_path / "again/data/gif/train.jsonl").read_bytes()
