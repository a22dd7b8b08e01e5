"""Speaking into Chromium's fake microphone, and transcribing what it heard."""

import csv
import gzip
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from annotations.actions.campaigns import reading_aloud
from annotations.lib.media import sound
from annotations.models import Answer, Recording
from annotations.recruiters import link as links
from annotations.reports.installation import integrity
from tests import builders, voices
from tests.annotations.admin.researcher import Researcher
from tests.browser.conftest import PHONE
from tests.browser.link import link_to
from tests.browser.steps import every, overflow, start, stocked, submit
from tests.data import DATA, needs_data
from tests.processes import need

HINDI = DATA / "speech/hi"
CLIPS = [f"common_voice_hi_{n}.mp3" for n in (23852758, 23852762, 23833607, 23827797)]


@pytest.fixture
def speaker(browser, tmp_path):
    """A page, and a function that says something into one of its rows."""
    heard, faults = tmp_path / "microphone.wav", []
    flags = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={heard}%noloop",
    ]
    chromium = browser.browser_type.launch(executable_path=need("chromium"), args=flags)
    context = chromium.new_context(**PHONE, permissions=["microphone"])
    context.on("weberror", lambda error: faults.append(str(error.error)))
    page = context.new_page()

    def say(row, samples):
        heard.write_bytes(voices.wav(samples))
        box = page.locator(".recorder").nth(row)
        box.locator(".record").click()
        expect(box).to_have_attribute("data-state", "recording")
        page.wait_for_timeout(1000 * len(samples) / sound.RATE + 300)
        box.locator(".record").click()
        expect(box).not_to_have_attribute("data-state", "recording")
        return box

    yield page, say
    chromium.close()
    assert not faults


def likeness(one, other):
    """How well their loudness rises and falls together, wherever each starts."""
    one, other = (abs(s[: len(s) // 320 * 320]).reshape(-1, 320).mean(axis=1) for s in (one, other))
    return np.correlate(one, other, "full").max() / np.linalg.norm(one) / np.linalg.norm(other)


def through(link, address):
    return link.url + address[address.index("/w/") :]


@needs_data
def test_hindi_is_spoken_partly_offline_transcribed_and_released(
    speaker, phone, site, crowd, tmp_path
):
    page, say = speaker
    clips = [sound.decode((HINDI / name).read_bytes()) for name in CLIPS]
    with (HINDI / "transcripts.tsv").open(encoding="utf-8") as file:
        known = {row["file"]: row["sentence"] for row in csv.DictReader(file, delimiter="\t")}
    collection = builders.collection(tmp_path / "gifs", 4)
    campaign = builders.publish(collection, answer="speech", per_task=2, offline=2)
    reading_aloud.record(
        campaign, actor="test", instructions=HINDI / CLIPS[0], consent=HINDI / CLIPS[1]
    )
    with link_to(site) as link:
        page.goto(through(link, links.personal_url(builders.worker("Asha"), campaign)))
        every(page, ".aloud .play")[1].click()
        page.wait_for_function("() => document.querySelectorAll('audio')[1].currentTime > 0")
        page.click("form .button")
        stocked(page)
        expect(say(0, np.zeros(2 * sound.RATE))).to_have_attribute("data-problem", "silent")
        say(1, clips[1])
        page.click(".bar .button")
        page.reload()
        expect(page.locator(".recorder").nth(1)).to_have_attribute("data-state", "done")
        say(0, clips[0]).locator(".play").click()
        page.wait_for_function("() => document.querySelector('.recorder audio').currentTime > 0")
        assert overflow(page) == 0
        submit(page)
        assert Recording.objects.usable().count() == 2

        page.click("[data-take]")
        expect(page.locator("[data-status]")).to_contain_text("बिना नेटवर्क के")
        link.down = True
        say(0, clips[2])
        page.reload()
        expect(page.locator(".recorder").first).to_have_attribute("data-state", "done")
        page.click(".aloud .play")
        page.wait_for_function("() => document.querySelector('.aloud audio').currentTime > 0")
        say(1, clips[3])
        page.click(".bar .button")
        expect(page.locator("[data-state=waiting]")).to_have_count(1)
        assert Recording.objects.count() == 2
        link.faults, link.down = ["cut upload"], False
        page.evaluate("setInterval(() => dispatchEvent(new Event('online')), 300)")
        expect(page.locator("[data-state=sent]")).to_have_count(1)
        names = "async () => (await indexedDB.databases()).map(({name}) => name)"
        assert page.evaluate(names) == ["tasks"]  # No voice stays on a shared phone.

    typist = phone()
    invited = links.personal_url(builders.worker(), builders.publish(collection, task="transcribe"))
    typist.goto(site + invited[invited.index("/w/") :])
    typist.click("form .button")
    for row in every(typist, ".row"):
        # The typist goes by what the page plays, and not by the order of its rows.
        played = typist.request.get(site + row.locator("audio").get_attribute("src")).body()
        best = max(range(4), key=lambda n: likeness(sound.decode(played), clips[n]))
        row.locator("textarea").fill(known[CLIPS[best]])
    typist.keyboard.press("Alt+s")
    playing = "[...document.querySelectorAll('audio')].filter((a) => !a.paused)"
    assert typist.evaluate(f"{playing}.map((a) => a.playbackRate)") == [0.7]
    typist.locator(".player .play").first.tap()
    typist.wait_for_function(f"() => {playing}.map((a) => a.playbackRate).join() === '1'")
    assert overflow(typist) == 0
    submit(typist)

    crowd("export_corpus", "--pair=hi-en", "--format=release", "--output", tmp_path / "release")
    [release] = voices.load(tmp_path / "hf", tmp_path / "release/speech/hi")
    assert [row["pivot"] for row in release["train"]] == [f"g00{n}.gif" for n in range(4)]
    for n, row in enumerate(release["train"]):
        audio = sound.decode(Path(row["audio"]["path"]).read_bytes())
        assert max(range(4), key=lambda each: likeness(audio, clips[each])) == n
        assert (row["transcript"], row["en"].split()[1]) == (known[CLIPS[n]], f"shape{n}")
    assert integrity.faults() == []


def choose(page, row, content):
    with page.expect_file_chooser() as chooser:
        page.locator(".recorder .record").nth(row).click()
    chooser.value.set_files({"name": "a", "mimeType": "audio/wav", "buffer": content})
    return page.locator(".recorder").nth(row)


def test_the_phones_own_recorder_serves_and_a_refusal_costs_one_recording(phone, site, tmp_path):
    collection = builders.collection(tmp_path / "gifs", 6)
    campaign = builders.publish(collection, answer="speech", per_task=3, review="all")
    page, weights = phone(), {}
    page.on("response", lambda reply: weights.update({reply.url: reply}))
    start(page, site, campaign)
    texts = [
        r.body()
        for url, r in [*weights.items()]
        if r.request.resource_type in ("script", "stylesheet")
    ]
    texts.append(page.request.get(page.url).body())
    assert len(texts) == 5
    assert sum(len(gzip.compress(text, 6)) for text in texts) < 30_000

    page.locator(".recorder .record").first.click()
    expect(page.locator(".recorder").first).to_have_attribute("data-problem", "microphone")
    good = [voices.wav(), voices.wav()]
    expect(choose(page, 0, good[0])).to_have_attribute("data-state", "done")
    for content, problem in [(good[0], "repeat"), (voices.wav(voices.samples(0.5)), "short")]:
        expect(choose(page, 1, content)).to_have_attribute("data-problem", problem)
    # Only the server can tell that this is no sound, since a browser cannot decode every format.
    expect(choose(page, 1, b"no sound" * 200)).to_have_attribute("data-state", "done")
    page.locator(".skip summary").nth(2).click()
    page.locator("[value=unclear]").nth(2).check()
    page.click(".bar .button")
    expect(page.locator(".recorder").nth(1)).to_have_attribute("data-problem", "unreadable")
    assert [box.get_attribute("data-state") for box in every(page, ".recorder")[:2]] == [
        "done",
        "empty",
    ]
    expect(choose(page, 1, good[1])).to_have_attribute("data-state", "done")
    submit(page)
    assert (Recording.objects.given().count(), Answer.objects.count()) == (2, 3)
    expect(choose(page, 0, good[1])).to_have_attribute("data-problem", "repeat")

    desk = phone(viewport={"width": 1280, "height": 900}, is_mobile=False, has_touch=False)
    cookies = Researcher().cookies.values()
    desk.context.add_cookies([{"name": c.key, "value": c.value, "url": site} for c in cookies])
    desk.goto(f"{site}/admin/review/")
    every(desk, "[data-queue] audio")
    desk.keyboard.press("p")
    desk.wait_for_function("() => [...document.querySelectorAll('audio')].every((a) => a.ended)")
    desk.keyboard.press("2")
    desk.wait_for_function("() => !document.querySelectorAll('audio')[1].paused")
