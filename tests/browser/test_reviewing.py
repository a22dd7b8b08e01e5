"""The dashboard's scripts and forms, and right-to-left text. The sentences are model-written."""

import zipfile

from playwright.sync_api import expect

from annotations.actions.content import ingest, selection
from annotations.actions.installation import translations
from annotations.actions.work import review
from annotations.models import Assignment, Corpus
from annotations.reports.installation import page_texts
from tests import builders, raters
from tests.annotations.admin.researcher import Researcher
from tests.browser import steps
from tests.browser.test_studies import DESKTOP, press

# Where a piece of an element's text begins, from the left of the screen.
PLACE = """(element, piece) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && !texts.currentNode.data.includes(piece));
    const range = new Range(), at = texts.currentNode.data.indexOf(piece);
    range.setStart(texts.currentNode, at);
    range.setEnd(texts.currentNode, at + piece.length);
    return range.getBoundingClientRect().left;
}"""


def test_each_button_and_key_acts_on_what_is_on_screen(phone, site, collection, tmp_path):
    selection.select(collection, 6, 4)
    raters.add_sentences(collection, tmp_path, "ta")
    approved, flagged = builders.fill(builders.publish(collection))
    review.hold(flagged, [{"signal": "repeated", "detail": ""}])
    page = phone(**DESKTOP)
    cookies = [
        {"name": c.key, "value": c.value, "url": site} for c in Researcher().cookies.values()
    ]
    page.context.add_cookies(cookies)

    page.goto(f"{site}/admin/review/")
    expect(page.locator(".current")).to_have_count(1)
    page.keyboard.type("rNot this")
    for key in ("Escape", "a"):
        page.keyboard.press(key)
    expect(page.locator("main")).to_contain_text("Approved: 1.")
    expect(page.locator("[data-assignment]")).to_have_count(0)
    page.goto(f"{site}/admin/review/")
    page.keyboard.press("e")
    expect(page.locator("main")).to_contain_text("Tick some first.")
    assert set(Assignment.objects.values_list("state", "reason")) == {(approved.state, "")}

    page.goto(f"{site}/admin/pivots/{collection.pk}/?view=train")
    page.fill("[name=q]", "gif")
    page.keyboard.press("Enter")
    expect(page.locator("[aria-current]", has_text="Selected")).to_be_visible()
    page.wait_for_url("**q=gif")
    steps.every(page, "[data-stay] summary")[-1].click()
    page.locator("[name=exclude]").last.click()
    expect(page.locator(".messages.floating")).to_be_in_viewport()
    assert page.evaluate("scrollY") > 0

    def choose_tamil():
        page.goto(f"{site}/admin/results/pairs/")
        page.fill("[name=name]", "v1")
        page.fill("[name=pair]", "ta-en")

    choose_tamil()
    press(page, "Freeze")
    press(page, "Open the corpus")
    # Until its figures are ready the page may reload, which would undo the next `goto`.
    expect(page.locator("main .button", has_text="Download").first).to_be_visible()
    assert Corpus.objects.get().first_language == "ta"
    choose_tamil()
    page.select_option("[name=format]", "release")
    press(page, "Download")
    with page.expect_download() as download:
        press(page, "Download ta-en.all")
    names = " ".join(zipfile.ZipFile(download.value.path()).namelist())
    assert "dev" in names and "test" in names


def test_each_text_on_an_urdu_page_keeps_its_own_direction(
    phone, site, collection, tmp_path, own_translations
):
    for system in ("old", "new"):
        (tmp_path / "ur.tsv").write_text("g000.gif\tiPhone میز پر ہے\n")
        ingest.import_sentences(collection, tmp_path / "ur.tsv", language="ur", system=system)
    [key] = [each.key for each in page_texts.phrases("ur") if each.english == "Which is better?"]
    translations.save("ur", {key: "GIF کے لیے کون سا بہتر ہے؟"}, actor="test")
    terms = {"task": "compare", "reward": 1, "access": "open", "no_controls": True}
    page = phone()
    steps.start(page, site, builders.publish(collection, "ur", **terms))

    def left_to_right(selector, first, second):
        shown = page.locator(selector).first
        return shown.evaluate(PLACE, first) < shown.evaluate(PLACE, second)

    assert not left_to_right(".shown span", "iPhone", "میز")
    assert not left_to_right(".steps legend", "GIF", "کے")
    assert left_to_right(".steps label span", "1", "much")
    link = page.locator(".pivot a").bounding_box()
    assert page.locator(".place").evaluate(PLACE, "1 of") > link["x"] + link["width"]
