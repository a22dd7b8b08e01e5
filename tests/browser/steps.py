"""What a worker does in the browser."""

from contextlib import suppress

from playwright.sync_api import Error

from tests import builders

# A script writes the reply to Submit. Chromium calls that page loaded before its scripts have run.
WATCH_WRITING = """{
    const close = document.close.bind(document);
    document.close = () => {
        window.stillLoading = true;
        addEventListener("DOMContentLoaded", () => (window.stillLoading = false));
        close();
    };
}"""


def start(page, site, campaign):
    page.goto(f"{site}/c/{campaign.code}/")
    page.click("form .button")
    every(page, "[data-task]")


def every(page, selector):
    """All matches. Unlike `locator.all`, it waits for them, and for the page's scripts to run."""
    first = page.locator(selector).first
    first.wait_for(state="attached")
    loaded(first.element_handle().owner_frame())
    return page.locator(selector).all()


def loaded(frame):
    frame.wait_for_load_state()
    frame.wait_for_function("() => !window.stillLoading")


def fill(page, sentences):
    """Type a list of sentences, or good ones if given a language."""
    boxes = every(page, "textarea")
    if isinstance(sentences, str):
        sentences = [builders.sentence(sentences) for _ in boxes]
    for box, sentence in zip(boxes, sentences, strict=True):
        box.fill(sentence)
    return sentences


def typed(page):
    return [box.input_value() for box in every(page, "textarea")]


def submit(page):
    """Until the answers are stored, and the next task or the receipt is shown."""
    form = page.locator("[data-task]").element_handle()
    page.click(".bar .button")
    with suppress(Error):  # if the page has gone too
        form.wait_for_element_state("hidden")
    every(page, "[data-sent], main:has([data-receipt] .sent) [data-task]")


def stocked(page, tasks=2):
    """Until the phone has that many tasks, with their clips."""
    page.locator(f"[data-stocked='{tasks}']").wait_for(state="attached")


def overflow(page):
    """How many pixels the page is wider than the screen."""
    loaded(page)
    width = page.evaluate("document.documentElement.scrollWidth")
    return max(0, width - page.viewport_size["width"])
