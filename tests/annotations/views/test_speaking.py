"""Spoken answers, as a phone with no script and the page's script send them."""

import re

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.urls import reverse

from annotations.actions import sync
from annotations.actions.campaigns import reading_aloud
from annotations.actions.content import storage
from annotations.actions.work import leases
from annotations.lib.media import sound
from annotations.models import Answer, Recording, Sentence
from annotations.models.roles import Role
from annotations.models.speakers import Consent
from annotations.recruiters import link
from annotations.reports.installation import integrity
from annotations.views import tasks, uploads
from tests import builders, voices
from tests.annotations.admin.researcher import Researcher, at, said
from tests.annotations.api.conftest import Script
from tests.pages import press
from tests.voices import upload

SILENCE = voices.wav(np.zeros(2 * sound.RATE))


@pytest.fixture
def campaign(collection):
    return builders.publish(collection, answer="speech", per_task=3, pages_in="en", limit=6)


def stored(settings):
    return {path.stem for path in settings.MEDIA_ROOT.glob("recordings/*/*")}


def test_only_the_bad_recordings_must_be_made_again(campaign, client, settings):
    worker, good = builders.worker(), voices.wav()
    welcome = client.get(link.personal_url(worker, campaign))
    assert "Your voice is recorded" in welcome.text
    page = press(client, welcome)
    assert "Your voice is recorded" in Consent.objects.get().text
    assert page.text.count('type="file"') == 3
    assert "<textarea" not in page.text
    files = {
        "recording-1": upload(good),
        "recording-2": upload(SILENCE),
        "recording-3": upload(good),
    }
    page = press(client, page, **files)
    assert re.findall(r'data-problem="(\w*)"', page.text) == ["", "silent", "repeat"]
    assert not Answer.objects.exists()
    assert client.get(re.search(r'<audio[^>]* src="(.*?)"', page.text)[1]).status_code == 200
    page = press(client, page, **{"recording-2": upload()})
    assert re.findall(r'data-problem="(\w*)"', page.text) == ["", "", "empty"]
    assert "data-sent" in press(client, page, **{"recording-2": upload(), "skip-3": "unclear"}).text

    first, second = Recording.objects.order_by("answer__position")
    assert default_storage.open(first.file).read() == good
    assert (second.assignment.state, second.seconds) == ("counted", 1.2)
    assert len(stored(settings)) == 3  # with the copy that was played, but not the replaced one
    assert not Sentence.objects.filter(language="hi").exists()
    assert integrity.faults() == []

    other = press(client, client.get(link.personal_url(builders.worker(), campaign)))
    files = {"recording-1": upload(good), "kept-recording-2": second.file}
    files["recording-3"] = upload(default_storage.open(first.copy).read())
    problems = re.findall(r'data-problem="(\w*)"', press(client, other, **files).text)
    assert problems == ["repeat", "empty", "repeat"]


def test_a_queued_task_arrives_whole_and_once(campaign, client, monkeypatch, settings):
    worker = builders.worker()
    work, contents = leases.take(campaign, worker), [voices.wav() for _ in range(3)]

    def send(contents):
        files = {f"recording-{n}": upload(each) for n, each in enumerate(contents, 1)}
        address = reverse("exchange", args=[link.token(worker), campaign.code])
        return client.post(address, {"answers": tasks.name_of(work), **files}).json()["sent"]

    def full_disk(name, content, put=storage.put):
        if content == contents[2]:
            raise OSError("No space left on device")
        put(name, content)

    with monkeypatch.context() as patch:
        patch.setattr(storage, "put", full_disk)
        with pytest.raises(OSError, match="No space"):
            send(contents)
    assert not Answer.objects.exists()
    refused = send([*contents[:2], b"not sound"])
    assert (refused["state"], refused["html"].count("<audio")) == ("fix", 2)
    assert [send(contents)["state"] for _ in range(2)] == ["sent", "sent"]
    assert send([voices.wav() for _ in range(3)])["state"] == "lost"
    assert Recording.objects.given().count() == len(stored(settings)) == 3
    assert work.payments.count() == 1


def test_the_recordings_of_an_abandoned_task_are_deleted(campaign, client, settings):
    worker = builders.worker()
    page = press(client, client.get(link.personal_url(worker, campaign)))
    press(client, page, **{"recording-1": upload()})
    builders.age(worker.assignments.get(), days=29)
    sync.sync()
    assert len(stored(settings)) == 1
    builders.age(worker.assignments.get(), days=2)
    sync.sync()
    assert not stored(settings)
    assert not Recording.objects.exists()


def test_only_a_speakers_link_may_bring_a_large_body(campaign, collection, client):
    speaker, writer = builders.worker(), builders.worker()
    page = press(client, client.get(link.personal_url(speaker, campaign)))
    leases.take(builders.publish(collection, "ta"), writer)
    paths = [f"/w/{link.token(speaker)}/1/", f"/w/{link.token(writer)}/2/", "/w/x/1/", "/"]
    assert [uploads.allowance(path) > sound.MAX_TASK_BYTES for path in paths] == [
        True,
        *[False] * 3,
    ]
    files = {f"recording-{n}": upload(voices.wav(voices.samples(30))) for n in (1, 2, 3)}
    assert "data-sent" in press(client, page, **files).text


def test_the_owner_reads_the_texts_aloud(collection, client, crowd, tmp_path):
    campaign = builders.publish(collection, answer="speech", consent="Our terms.", pages_in="en")
    (path := tmp_path / "said.wav").write_bytes(SILENCE)
    for flags, told in [
        ([], "or both"),
        (["--consent", path], "silent"),
        (["--consent", "x"], "Cannot read"),
    ]:
        with pytest.raises(CommandError, match=told):
            crowd("record_instructions", campaign.name, *flags)
    path.write_bytes(voices.wav())
    crowd("record_instructions", campaign.name, "--consent", path)
    welcome = client.get(link.personal_url(builders.worker(), campaign))
    [heard] = re.findall(r'<audio[^>]* src="(.*?)"', welcome.text)
    assert sound.check(client.get(heard).getvalue()).suffix == "mp3"

    page = Researcher(name="Meera").send(at("read-aloud", campaign.pk), instructions=upload())
    assert "can now listen to its instructions" in said(page)
    api = Script(Role.OWNER)
    shown = api.upload(f"campaigns/{campaign.pk}/record-instructions", 200, consent=upload())
    assert [*map(len, shown["read_aloud"].values())] in ([2, 1], [1, 2])
    assert "<audio" in press(client, welcome).text
    terms, voice, played = Consent.objects.get().text.split("\n")
    assert (terms, voice[:22]) == ("Our terms.", "Your voice is recorded")
    assert heard.removeprefix("/c/aloud/") in played  # not the later one
    assert (
        builders.publish(
            collection, answer="speech", consent="Our terms.", pages_in="en", redundancy=2
        )
        == campaign
    )


def test_what_was_read_aloud_outlasts_a_change_of_pay_but_not_of_its_text(campaign, client):
    reading_aloud.record(campaign, actor="test", instructions=upload(), consent=upload())
    terms = {"answer": "speech", "pages_in": "en", "reward": "0.5"}
    dearer = builders.publish(campaign.collection, limit=8, **terms)
    assert dearer != campaign
    assert client.get(dearer.via.url(dearer)).text.count("<audio") == 2
    reworded = builders.publish(campaign.collection, limit=9, consent="Other terms.", **terms)
    assert reworded.read_aloud == {"instructions": [campaign.aloud("instructions")]}
    assert not builders.publish(campaign.collection, answer="speech").read_aloud  # in Hindi


def test_my_work_marks_spoken_tasks_with_a_microphone(campaign, client):
    builders.publish(campaign.collection, limit=2)
    page = client.get(link.personal_url(builders.worker())).text
    assert re.findall(r'class="card offer(.*?)" href', page) == [" spoken", ""]
    assert "speech.css" in page


def test_typed_and_spoken_descriptions_do_not_cover_each_other(campaign, collection):
    assert builders.open_places(builders.publish(collection, limit=6, per_task=3)) == 2
    assert campaign.name == "hi-gif-speech"
