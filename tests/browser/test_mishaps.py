"""The task page's script when things come out of order."""

from itertools import count

import pytest
from django.core.files.storage import default_storage
from playwright.sync_api import expect

from annotations.actions.sync import sync
from annotations.models import Answer, Assignment, Payment, Sentence
from annotations.models.screening import Fingerprint
from tests import builders
from tests.browser.steps import fill, start, stocked, submit, typed
from tests.browser.test_offline import finish

SHOWN = "document.dispatchEvent(new Event('visibilitychange'))"


@pytest.fixture
def begin(phone, live_server, collection):
    def begin(**terms):
        campaign, page = builders.publish(collection, "en", per_task=1, **terms), phone()
        start(page, live_server.url, campaign)
        stocked(page)
        return campaign, page

    return begin


def test_an_old_tab_keeps_up_with_a_newer_one_without_signal(begin):
    _, old = begin(pivot="image")
    fill(old, ["A dog"])
    new = old.context.new_page()
    new.goto(old.url)
    stocked(new)
    old.context.route("**/send/", lambda route: route.abort())
    sentences = fill(new, "en")
    old.evaluate(SHOWN)
    assert typed(old) == sentences
    new.dblclick(".bar .button", delay=100)
    expect(new.locator("[data-state=waiting]")).to_have_count(1)
    expect(new.locator(".error")).to_have_count(0)
    old.evaluate(SHOWN)
    expect(old.locator("textarea")).to_have_value("")


def test_a_task_whose_pay_has_gone_can_be_left_for_good(begin):
    campaign, page = begin(pivot="image", limit=4)
    fill(page, ["A dog"])
    expect(page.locator("[data-promise=kept]")).to_be_visible()
    builders.age(Assignment.objects.earliest("pk"), days=1)
    sync()
    builders.complete(campaign)
    page.reload()
    page.locator("[data-promise=gone] button").click()
    expect(page.locator("[data-promise=untouched]")).to_be_visible()
    fill(page, "en")
    submit(page)
    assert typed(page) == [""]


def test_answers_that_a_restore_took_away_are_sent_again(begin):
    _, page = begin(pivot="image", offline=3)
    page.click("[data-take]")
    expect(page.locator("[data-status]")).to_contain_text("Ready")
    before, sentences = Assignment.objects.earliest("pk"), fill(page, "en")
    submit(page)
    for table in Sentence.objects.filter(origin="worker"), Answer, Payment, Fingerprint:
        getattr(table, "objects", table).all().delete()
    before.save()
    with page.expect_response(lambda reply: "answers=" in (reply.request.post_data or "")):
        page.reload()
    assert [Answer.objects.get().value["text"]] == sentences


def test_getting_ready_outlasts_a_dropped_request_and_a_lost_clip(begin):
    campaign, page = begin(offline=3)
    for task in campaign.tasks.filter(number=3):
        default_storage.delete(task.items.get().pivot.preview)
    page.context.route("**/send/", lambda route: route.abort())
    finish(page), finish(page)
    page.click("[data-take]")
    turn = count()
    page.context.route("**/send/", lambda way: way.abort() if next(turn) == 1 else way.continue_())
    page.evaluate("setInterval(() => dispatchEvent(new Event('online')), 300)")
    expect(page.locator("[data-status]")).to_contain_text("Ready")

    finish(page)
    page.context.route("**/*.gif", lambda route: route.abort())
    page.get_by_text("Not moving?").click()
    expect(page.locator("video[controls]")).to_be_visible()
