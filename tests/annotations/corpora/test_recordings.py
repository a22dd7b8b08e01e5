"""Recordings on their way out. The sentences are model-written."""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from annotations.actions.work import erasure
from annotations.lib.media import sound
from annotations.models import Job, Recording, Sentence
from annotations.models.roles import Role
from tests import builders, raters, voices
from tests.annotations.admin.researcher import Researcher, at
from tests.annotations.api.conftest import Script


@pytest.fixture
def spoken(collection):
    """Four speakers with two recordings each. Those of the first are transcribed."""
    campaign = builders.publish(collection, answer="speech", per_task=2, limit=8, reward=0)
    tagged = voices.encoded(voices.samples(), "mp3", "libmp3lame", artist="Asha Devi")
    work = [voices.complete(campaign, contents=[tagged, voices.wav()]), *voices.fill(campaign)]
    raters.fill(builders.publish(collection, task="transcribe", limit=2))
    return work


def rows(table):
    return list(csv.DictReader(io.StringIO(table.read_text("utf-8"))))


def test_each_file_has_its_own_transcript_and_partner(spoken, crowd, tmp_path):
    told = crowd("export_recordings", "--lang", "Hindi", "--output", folder := tmp_path / "out")[1]
    assert "Hindi recordings: 8, of 0.00 hours. Speakers: 4. Transcribed: 2." in told
    table = rows(folder / "metadata.csv")
    assert [*table[0]][:6] == ["file_name", "pivot", "speaker", "seconds", "transcript", "en"]
    assert len({row["speaker"] for row in table}) == 4
    for row in table:
        recording = Recording.objects.get(answer__item__pivot__key=row["pivot"])
        original = sound.decode(default_storage.open(recording.file).read())
        assert abs(sound.decode((folder / row["file_name"]).read_bytes()) - original).max() < 1e-4
        assert row["transcript"] == str(recording.transcripts.first() or "")
        assert Sentence.objects.filter(pivot__key=row["pivot"], text=row["en"]).exists()
    everything = b"".join(path.read_bytes() for path in folder.rglob("*.*"))
    for secret in ("Asha", "Lavf", spoken[0].worker.code, spoken[0].worker.name):
        assert secret.encode() not in everything
    card = (folder / "README.md").read_text()
    assert "8 recordings, 0.0027 hours in all, by 4 speakers" in card
    assert "आपकी आवाज़ रिकॉर्ड की जाती है" in card

    erasure.erase(spoken[0].worker, actor="test")
    crowd("export_recordings", "--lang", "hi", "--output", folder)
    assert len(rows(folder / "metadata.csv")) == len([*folder.rglob("*.flac")]) == 6


def test_the_browser_and_the_api_give_the_same_zip(spoken, collection):
    researcher = Researcher(Role.READ_ONLY)
    assert "Spoken Hindi" in researcher.open(at("results")).text
    researcher.open(at("recordings"), collection=collection.pk, lang="hi", split="")
    zips = [
        researcher.get(at("job-file", Job.objects.get().pk)).getvalue(),
        Script(Role.OWNER).get(f"collections/{collection.pk}/export-recordings", lang="hi"),
    ]
    names = [zipfile.ZipFile(io.BytesIO(each)).namelist() for each in zips]
    assert names[0] == names[1]
    assert len(names[0]) == 8 + 3


def test_speakers_can_be_kept_apart_and_datasets_loads_every_layout(spoken, crowd, tmp_path):
    folder, release, untyped = tmp_path / "apart", tmp_path / "release", tmp_path / "untyped"
    voices.complete(builders.publish(spoken[0].campaign.collection, "ta", answer="speech", limit=1))
    voices.fill(
        builders.publish(spoken[0].campaign.collection, answer="speech", redundancy=2, limit=2)
    )
    told = crowd("export_recordings", "--lang=hi", "--speakers-apart", "--output", folder)[1]
    crowd("export_corpus", "--pair=hi-en", "--format=release", "--output", release)
    crowd("export_corpus", "--pair=ta-en", "--format=release", "--output", untyped)
    apart, hindi, tamil = voices.load(tmp_path / "hf", folder, release / "speech/hi", untyped)
    assert apart.keys() == {"train", "validation", "test"}
    for column in ("speaker", "pivot"):
        sets = [{row[column] for row in some} for some in apart.values()]
        assert sum(map(len, sets)) == len(set().union(*sets))
    left_out = 10 - sum(map(len, apart.values()))
    assert (f"{left_out} were left out" in told) == bool(left_out)
    pairs = [json.loads(line)["translation"] for line in (release / "data/gif/train.jsonl").open()]
    assert pairs == [{"hi": row["transcript"], "en": row["en"]} for row in hindi["train"][:2]]
    assert all(Path(row["audio"]["path"]).is_file() and row["en"] for row in hindi["train"])
    assert [row["transcript"] for row in tamil["train"]] == [None]
    assert "| Hindi | 10 | 0.0033 | 5 | 2 | `speech/hi` |" in (release / "README.md").read_text()
    with pytest.raises(CommandError, match="three speakers"):
        crowd("export_recordings", "--lang=ta", "--speakers-apart", "--output", tmp_path / "x")
    with pytest.raises(CommandError, match="holds a release"):
        crowd("export_recordings", "--lang=hi", "--output", release)


def test_a_release_is_rebuilt_without_later_speech_but_not_after_an_erasure(
    spoken, crowd, tmp_path
):
    collection, release = spoken[0].campaign.collection, tmp_path / "release"
    crowd("export_corpus", "--pair=hi-en", "--format=release", "--output", release)
    crowd("export_corpus", "--pair=hi-en", "--freeze=first")
    voices.fill(builders.publish(collection, answer="speech"))
    raters.fill(builders.publish(collection, task="transcribe"))
    crowd("rebuild_release", release, "--output", again := tmp_path / "again")
    for path in release.glob("speech/**/*.*"):
        assert (
            path.suffix == ".md"
            or path.read_bytes() == (again / path.relative_to(release)).read_bytes()
        )
    crowd("export_corpus", "--corpus=first", "--format=release", "--output", again)
    assert len([*again.rglob("*.flac")]) == 2
    erasure.erase(spoken[1].worker, actor="test")
    with pytest.raises(CommandError, match=r"speech/hi/metadata\.csv would differ"):
        crowd("rebuild_release", release)


def test_a_lost_recording_is_named_and_comes_back_from_a_copy(spoken, crowd, tmp_path):
    crowd("sync_hits")
    one, other = Recording.objects.all()[:2]
    (tmp_path / "copies").mkdir()
    (tmp_path / "copies/kept").write_bytes(default_storage.open(one.file).read())
    default_storage.delete(one.file)
    default_storage.delete(other.copy)
    with pytest.raises(CommandError, match=f"Recording {one.pk} is missing"):
        crowd("export_recordings", "--lang=hi", "--output", tmp_path / "out")
    assert not (tmp_path / "out").exists()
    with pytest.raises(CommandError, match="does not add up"):
        crowd("check_data", "--repair-media")
    assert default_storage.exists(other.copy)
    assert "add up" in crowd("check_data", "--from", tmp_path / "copies")[0]
