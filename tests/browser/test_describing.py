"""The description pages in Chromium, on a 360 px phone."""

import json

import pytest
from playwright.sync_api import expect

from annotations.models import Answer, Assignment, Campaign
from tests import builders
from tests.browser.steps import every, fill, overflow, start, stocked, submit, typed
from tests.data import DATA, needs_data


@pytest.fixture
def url(live_server):
    return live_server.url


@pytest.fixture
def campaign(url, collection):
    return builders.publish(collection, "hi")


def stored():
    return [answer.value["text"] for answer in Answer.objects.order_by("pk")]


def requests_of(page):
    seen = []
    page.on("request", lambda request: seen.append(request))
    return seen


def expect_movement(page, element):
    element.scroll_into_view_if_needed()
    first = element.screenshot()
    assert any(page.wait_for_timeout(100) or element.screenshot() != first for _ in range(100))


@needs_data
def test_real_gifs_are_described_in_tamil_and_exported(phone, site, crowd, tmp_path):
    gifs = sorted((DATA / "gifs").glob("*.gif"))
    catalogue = tmp_path / "catalogue.tsv"
    catalogue.write_text("".join(f"{gif.name}\tsomething moves in {gif.stem}\n" for gif in gifs))
    crowd("import_pivots", catalogue, "--media", DATA / "gifs")
    crowd("publish_hits", "--lang", "ta", "--limit", 5, "--yes")
    page = phone()
    requests = requests_of(page)
    start(page, site, Campaign.objects.get())

    assert page.locator("video[loop][muted]").count() == 5
    for video in every(page, "video"):
        expect_movement(page, video)
    sentences = fill(page, "ta")
    assert overflow(page) == 0
    submit(page)

    expect(page.locator(".earned")).to_contain_text("0.12")
    assert not [request for request in requests if request.url.endswith(".gif")]
    assert page.context.cookies() == []
    corpus, _ = crowd("export_corpus", "--pair", "ta-en", "--format", "jsonl")
    exported = [json.loads(line)["translation"]["ta"] for line in corpus.splitlines()]
    assert sorted(exported) == sorted(sentences)


def test_every_page_is_light_and_first_party(phone, site, collection):
    builder = phone()
    campaign = builders.publish(collection, "ta")

    def weigh(address):
        page = phone()  # with an empty cache
        requests = requests_of(page)
        page.goto(address)
        assert all(request.url.startswith(site) for request in requests)
        own = [r for r in requests if "/media/" not in r.url and r.method == "GET"]
        assert all(request.response().ok for request in own)
        assert len(own) <= 4
        assert sum(request.sizes()["responseBodySize"] for request in own) <= 24_000
        assert overflow(page) == 0

    weigh(f"{site}/c/{campaign.code}/")
    start(builder, site, campaign)
    weigh(builder.url)
    fill(builder, "ta")
    submit(builder)
    weigh(builder.url)
    weigh(site + builder.get_attribute("body", "data-remember"))


def test_errors_stand_beside_their_sentence_and_lose_nothing(phone, url, campaign):
    page = phone()
    start(page, url, campaign)
    good = [builders.sentence("hi") for _ in range(3)]
    sentences = fill(page, [good[0], "A dog is <b>running</b>.", good[1], good[0], good[2]])
    page.evaluate("localStorage.clear()")
    page.click(".bar .button")

    every(page, ".summary")
    expect(page.get_by_role("alert")).to_be_focused()
    assert page.get_by_role("alert").get_by_role("link").all_inner_texts() == ["2", "4"]
    assert typed(page) == sentences
    box = page.get_by_role("group", name="5 में से 2").get_by_role("textbox", name="यहाँ क्या हो रहा है?")
    expect(box).to_have_accessible_description("कृपया हिन्दी में, देवनागरी अक्षरों में लिखें।")
    expect(box).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".bar .button")).to_be_in_viewport()


def test_a_draft_survives_a_reload_and_goes_once_sent(phone, url, campaign):
    page = phone()
    start(page, url, campaign)
    sentences = fill(page, "hi")
    again = page.context.new_page()  # where the browser itself restores nothing
    again.goto(page.url)
    assert typed(again) == sentences
    submit(again)
    assert again.evaluate("Object.keys(localStorage)") == ["worker"]


@pytest.mark.parametrize("fault", ["offline", "lost reply", "500", "404", "200"])
def test_answers_wait_out_a_dropped_connection(phone, url, campaign, fault):
    page = phone()
    start(page, url, campaign)
    sentences = fill(page, "hi")
    stocked(page)
    if fault == "offline":
        page.context.set_offline(True)
    elif fault == "lost reply":
        page.context.route("**/send/", lambda route: (route.fetch(), route.abort()))
    else:
        page.context.route("**/send/", lambda route: route.fulfill(status=int(fault)))
    page.click(".bar .button")
    expect(page.locator(".status")).to_contain_text("गड़बड़" if fault == "500" else "इंटरनेट नहीं है")
    expect(page.locator("[data-receipt]")).to_be_empty()
    assert typed(page) == [""] * 5
    page.wait_for_function("() => document.querySelector('video').readyState")

    (box := page.locator("textarea").first).fill("एक")
    page.context.unroute_all(behavior="wait")
    page.context.set_offline(False)
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator(".total")).to_contain_text("0.12")
    expect(box).to_be_in_viewport()
    assert stored() == sentences


def test_a_task_is_one_request_and_the_first_asks_for_a_payee(phone, url, collection):
    campaign, page = builders.publish(collection, "hi", per_task=2), phone()
    start(page, url, campaign)
    fill(page, "hi")
    submit(page)
    expect(page.locator("[data-copy]")).to_be_visible()
    page.fill("#payee", "asha@bank")
    page.locator(".ask-payee button").click()
    expect(page.locator("[data-payee]")).to_contain_text("asha@bank")
    fill(page, "hi")
    submit(page)
    stocked(page)
    requests = requests_of(page)
    fill(page, "hi")
    submit(page)
    assert [r.method for r in requests if "/w/" in r.url] == ["POST"]
    expect(page.locator(".total")).to_contain_text("0.15")
    expect(page.locator("[data-payee]")).to_have_count(0)

    stocked(page)
    page.get_by_role("button", name="अभी के लिए रुकें").click()
    expect(page.locator("#tasks li")).to_have_count(3)
    assert builders.open_places(campaign) == 2


def test_other_answers_to_a_task_that_was_sent_are_given_back(phone, url, campaign):
    page = phone()
    start(page, url, campaign)
    sentences = fill(page, "hi")
    builders.submit(Assignment.objects.earliest("pk"))
    page.click(".bar .button")
    expect(page.locator("[data-state=lost]")).to_contain_text(sentences[0])
    assert sentences[0] not in stored()
    page.locator("[data-state=lost] button").click()
    expect(page.locator("[data-status]")).to_be_empty()


def test_clips_come_back_with_the_connection(phone, url, campaign):
    page = phone()
    requests = requests_of(page)
    page.route("**/media/**", lambda route: route.abort())
    start(page, url, campaign)
    page.wait_for_function("() => [...document.querySelectorAll('video')].every((v) => v.error)")
    page.unroute_all(behavior="wait")
    page.evaluate("dispatchEvent(new Event('online'))")
    page.wait_for_function(
        "() => [...document.querySelectorAll('video')].every((v) => v.readyState)"
    )
    expect_movement(page, page.locator("video").first)
    assert not [request for request in requests if request.url.endswith(".gif")]


def test_everything_works_without_script(phone, url, campaign):
    page = phone(java_script_enabled=False)
    requests = requests_of(page)
    start(page, url, campaign)
    expect(page.get_by_role("switch")).to_be_hidden()
    assert page.request.get(url + page.locator(".pivot a").first.get_attribute("href")).ok
    sentences = fill(page, "hi")
    submit(page)
    page.fill("#payee", "asha@bank")
    page.get_by_role("button", name="अगला काम").click()
    expect(page.locator("textarea")).to_have_count(5)
    assert stored() == sentences
    assert not [request for request in requests if request.url.endswith(".gif")]


def test_everything_works_where_storage_throws(phone, url, campaign):
    page = phone()
    for name in "localStorage", "indexedDB":
        page.add_init_script(f"Object.defineProperty(window, '{name}', {{get() {{ throw 1 }}}})")
    start(page, url, campaign)
    sentences = fill(page, "hi")
    expect(page.locator(".progress .done")).to_have_count(5)
    submit(page)
    assert stored() == sentences


def test_the_gif_stands_in_for_a_video_that_cannot_play(phone, url, campaign):
    page = phone()
    page.route("**/*.mp4", lambda route: route.fulfill(body="not a video"))
    start(page, url, campaign)
    expect(page.locator(".pivot img[src$='.gif']")).to_have_count(5)
    expect_movement(page, page.locator(".pivot img").first)


def test_a_task_can_be_done_with_the_keyboard_alone(phone, url, campaign):
    page = phone()
    start(page, url, campaign)
    page.locator("textarea").first.focus()
    sentences = [builders.sentence("hi") for _ in range(5)]
    for sentence in sentences:
        page.keyboard.insert_text(sentence)
        page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".sent")).to_be_visible()
    assert stored() == sentences
