"""Several people on one phone, and a phone that is left alone."""

import pytest
from playwright.sync_api import expect

from annotations.actions.campaigns import publishing
from annotations.actions.sync import sync
from annotations.actions.work import leases
from annotations.models import Assignment, Campaign, Worker
from annotations.recruiters import link
from tests import builders, raters
from tests.browser.steps import every, fill, overflow, start, submit, typed


@pytest.fixture
def url(live_server, settings):
    settings.PUBLIC_URL = live_server.url
    return live_server.url


@pytest.fixture
def campaign(url, collection):
    return builders.publish(collection, "en", pivot="image")


def press(page, name):
    page.wait_for_load_state()
    page.get_by_role("button", name=name).click()


def test_two_people_take_turns_and_each_gets_back_to_their_own_draft(phone, url, campaign):
    page = phone()
    start(page, url, campaign)
    first_task, draft = page.url, fill(page, "en")
    page.get_by_role("link", name="My work").click()
    every(page, "#nickname")[0].fill("Asha")
    start(page, url, campaign)
    assert (page.url, Worker.objects.count()) == (first_task, 1)

    page.goto(f"{url}/c/{campaign.code}/")
    expect(page.locator("[data-returning]")).to_contain_text("Asha")
    press(page, "I am someone else")
    press(page, "I agree, start")
    fill(page, "en")
    submit(page)
    page.fill("#payee", "family@ybl")
    press(page, "Stop for now")
    expect(page.locator("[data-payee=upi]")).to_contain_text("family@ybl")
    assert overflow(page) == 0

    # The campaign is full now, and its link still leads back.
    page.goto(f"{url}/c/{campaign.code}/")
    press(page, "I am Asha")
    page.get_by_role("link", name="Continue").click()
    assert (typed(page), page.url) == (draft, first_task)
    assert list(Worker.objects.order_by("pk").values_list("payee", flat=True)) == ["", "family@ybl"]


def test_a_welcome_page_that_back_restores_does_not_pass_one_person_for_another(
    phone, url, campaign
):
    page = phone()
    page.goto(f"{url}/c/{campaign.code}/")
    # Playwright turns off the cache that keeps a page for Back, so this one stays open instead.
    page.evaluate("document.querySelector('form').target = '_blank'")
    with page.expect_popup() as first:
        press(page, "I agree, start")
    every(first.value, "[data-task]")
    page.wait_for_function("() => localStorage.worker")
    page.evaluate("document.querySelector('form').target = ''")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    press(page, "I am someone else")
    press(page, "I agree, start")
    every(page, "[data-task]")
    assert Worker.objects.count() == 2


def test_a_refused_payee_is_in_sight(phone, url, campaign):
    page = phone(viewport={"width": 360, "height": 500})
    start(page, url, campaign)
    fill(page, "en")
    submit(page)
    page.fill("#payee", "1234567")
    press(page, "Save")
    expect(page.locator("#payee-error")).to_be_in_viewport()


def test_an_invited_worker_stays_themselves_and_reaches_my_work_after_the_end(phone, url, campaign):
    page = phone(permissions=["clipboard-read"])
    page.goto(link.personal_url(invited := builders.worker("Kavya")))
    start(page, url, campaign)
    assert Assignment.objects.earliest("pk").worker == Worker.objects.get() == invited

    publishing.set_state(campaign, Campaign.State.CLOSED, actor="test")
    page.goto(f"{url}/c/{campaign.code}/")
    page.get_by_role("link", name="My work").click()
    every(page, "[data-copy]")[0].click()
    assert page.evaluate("navigator.clipboard.readText()") == link.personal_url(invited)
    press(page, "Forget me on this phone")
    page.goto(f"{url}/c/{campaign.code}/")
    expect(page.get_by_role("link", name="My work")).to_be_hidden()


@pytest.mark.parametrize("script", [True, False])
@pytest.mark.parametrize("kind", ["describe", "rate"])
def test_a_tap_keeps_the_task_from_someone_who_is_waiting(
    phone, url, collection, tmp_path, kind, script
):
    campaign = raters.study(kind, collection, tmp_path, limit=1, redundancy=1, access="open")
    page = phone(java_script_enabled=script)
    start(page, url, campaign)
    assert Assignment.objects.get().untouched
    with page.expect_response(
        lambda reply: "/touch/" in reply.url or "working" in (reply.request.post_data or "")
    ):
        page.locator("textarea, .scale label").first.tap()
    builders.age(Assignment.objects.get(), minutes=10)
    with pytest.raises(leases.TurnedAway):
        leases.take(campaign, builders.worker())


def test_a_page_that_stays_open_says_when_pay_is_gone(phone, url, collection):
    campaign, page = builders.publish(collection, "en", pivot="image", limit=1), phone()
    page.clock.install()
    start(page, url, campaign)
    fill(page, "en")
    expect(page.locator("[data-promise=kept] time")).not_to_contain_text("(")
    builders.age(Assignment.objects.get(), minutes=31)
    builders.complete(campaign)
    page.clock.fast_forward("31:00")
    expect(page.locator("[data-promise=late]")).to_contain_text("you will be paid")
    builders.age(Assignment.objects.earliest("pk"), minutes=60)
    sync()
    page.clock.fast_forward("01:01:00")
    expect(page.locator("[data-promise=gone]")).to_contain_text("do not expect pay")
