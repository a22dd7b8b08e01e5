"""What a worker does in the browser."""

from playwright.sync_api import expect

from tests import builders


def start(page, site, campaign):
    page.goto(f"{site}/c/{campaign.code}/")
    page.click("form .button")
    expect(page.locator("[data-task]")).to_be_visible()


def fill(page, sentences):
    """Type a list of sentences, or good ones if given a language."""
    boxes = page.locator("textarea").all()
    if isinstance(sentences, str):
        sentences = [builders.sentence(sentences) for _ in boxes]
    for box, sentence in zip(boxes, sentences, strict=True):
        box.fill(sentence)
    return sentences


def typed(page):
    return [box.input_value() for box in page.locator("textarea").all()]


def submit(page):
    page.click(".bar .button")
    expect(page.locator("[data-sent]")).to_be_visible()


def overflow(page):
    """How many pixels the page is wider than the screen."""
    width = page.evaluate("document.documentElement.scrollWidth")
    return max(0, width - page.viewport_size["width"])
