from playwright.sync_api import expect

from annotations.recruiters import link
from tests import builders, raters
from tests.browser import steps
from tests.browser.test_describing import requests_of

DESKTOP = {"viewport": {"width": 1280, "height": 800}, "is_mobile": False, "has_touch": False}


def begin(page, site, campaign):
    worker = builders.worker()
    page.goto(f"{site}/w/{link.personal_url(worker, campaign).partition('/w/')[2]}")
    assert steps.overflow(page) == 0
    page.click("form .button")
    steps.every(page, "[data-task]")
    return worker.assignments.get()


def test_each_kind_is_done_on_a_phone_with_and_without_script(phone, site, collection, tmp_path):
    for kind in ("rate", "compare", "grade", "translate", "rewrite"):
        lang = "ta" if kind == "compare" else "hi"
        if kind == "translate":
            campaign = builders.publish(collection, lang, task=kind, split="train", limit=2)
        else:
            campaign = raters.study(kind, collection, tmp_path, lang, limit=2)
        page = phone(java_script_enabled=kind != "grade")
        requests = requests_of(page)
        assignment = begin(page, site, campaign)
        # The task page, and all that it needs besides media, as first fetched.
        own = {r.url: r for r in reversed(requests) if r.url == page.url or "?v=" in r.url}
        assert len(own) <= 4
        assert sum(request.sizes()["responseBodySize"] for request in own.values()) <= 24_000
        for name, value in raters.inputs(assignment).items():
            if name.startswith("text"):
                page.fill(f"[name={name}]", value)
            else:
                label = page.locator(f"label:has([name={name}][value='{value}'])")
                assert min(label.bounding_box()[side] for side in ("width", "height")) >= 44
                label.tap()
        assert steps.overflow(page) == 0
        steps.submit(page)
        assignment.refresh_from_db()
        assert assignment.state == "counted", kind


def test_the_keyboard_does_a_whole_page_and_a_contradiction_is_shown(
    phone, site, collection, tmp_path
):
    page = phone(**DESKTOP)
    assignment = begin(page, site, raters.study("compare", collection, tmp_path, limit=2))
    expect(page.locator(".keys")).to_be_visible()
    warning = page.locator("[data-contradiction]").first
    page.keyboard.type("417")
    expect(warning).to_be_visible()
    page.keyboard.press("Backspace")
    page.keyboard.press("Backspace")
    for name, value in raters.inputs(assignment).items():
        page.keyboard.press(str(int(value) + (4 if name.startswith("better") else 1)))
    expect(warning).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator("[data-sent]")).to_be_visible()
    stored = [answer.value for answer in assignment.answers.filter(control=None)]
    assert stored == [{"preference": 2, "grade_a": 0, "grade_b": 2}] * 2
