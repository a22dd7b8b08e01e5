"""Each plan from an empty installation to its final report.

The owner uses Chromium. Workers post the plain forms. The server is in this process, which has
loaded the libraries already, and its background work is done when it is due rather than by a timer.
"""

import re
import zipfile
from decimal import Decimal
from itertools import chain, cycle

import pytest
import requests
from PIL import Image
from playwright.sync_api import expect

from annotations.actions.installation import accounts
from annotations.actions.sync import sync
from annotations.jobs import queue
from annotations.lib.text import tokens
from annotations.models import Assignment, Campaign, Payment, Pivot
from tests import builders, pages, raters
from tests.browser import steps

DESKTOP = {"viewport": {"width": 1100, "height": 600}, "is_mobile": False, "has_touch": False}


@pytest.fixture
def owner(phone, live_server, settings, monkeypatch):
    """A page on which the first account has just been made."""

    def at_once(*given, start=queue.start, **arguments):
        job = start(*given, **arguments)
        queue.run_queued()
        job.refresh_from_db()
        return job

    monkeypatch.setattr(queue, "start", at_once)
    settings.PUBLIC_URL = live_server.url
    page = phone(**DESKTOP)
    page.goto(accounts.first_link())
    password = "a long test password"
    send(page, "Create account", username="mira", password1=password, password2=password)
    return page


def press(page, name, stage=""):
    within = f"[data-stage={stage}]" if stage else "main"
    button = page.locator(f"{within} .button", has_text=re.compile(re.escape(name))).first
    button.wait_for()
    page.wait_for_load_state()
    button.click()


def send(page, button, **fields):
    page.locator(f"[name={next(iter(fields))}]").wait_for(state="attached")
    page.wait_for_load_state()
    page.locator("main details").evaluate_all("all => all.forEach((each) => (each.open = true))")
    for name, value in fields.items():
        box = page.locator(f"[name={name}]")
        if value is True:
            box.check()
        elif isinstance(value, str):
            box.fill(value)
        else:
            box.set_input_files(value)
    press(page, button)


def visit(page, section):
    page.locator(".sidebar nav a", has_text=section).click()


def says(page, *texts):
    for text in texts:
        expect(page.locator("main")).to_contain_text(text)


def upload(page, **files):
    press(page, "Upload pivots")
    send(page, "Upload and preview", **files)
    press(page, "Import")
    says(page, "See the pivots")


def import_file(page, tab, path, rows, **fields):
    path.write_text("".join(f"{a}\t{b}\n" for a, b in rows))
    visit(page, "Import")
    page.locator(".tabs a", has_text=tab).click()
    send(page, "Import", **fields, file=path)
    expect(page.locator("[data-job=done]")).to_be_visible()


def lay_out(page, plan, raters_, **fields):
    """Returns the study's address, its link for workers, and the raters' own links."""
    visit(page, "Studies")
    page.locator(".card", has_text=plan).locator(".button").click()
    # Scripted workers are quick and repeat themselves.
    send(page, "Lay it out", **fields, ignore_signals="all")
    link = steps.every(page, "[data-copy] input")[0].input_value()
    address = page.url.partition("?")[0]
    press(page, "Invite workers")
    send(page, "Make links", names="\n".join(f"Rater {n}" for n in range(raters_)))
    says(page, "Rater 0")
    personal = [box.input_value() for box in steps.every(page, "[data-copy] input")]
    page.goto(address)
    return address, link, cycle(personal)


def work(tasks, link, personal):
    """Each task as sync launches it: a new worker by the study's link, or the next rater."""

    def post(reply, inputs=None):
        form = pages.Form(reply.text, reply.url)
        return requests.post(form.action, form.data | (inputs or {}), timeout=60)

    def write(slot):
        marathi = campaign.language == "mr" and not judged  # Its rules ask only for Devanagari.
        return {"text": builders.sentence("hi")} if marathi else None

    offering = Campaign.objects.filter(state="open", tasks__open_places__gt=0)
    for _ in range(tasks):
        if not offering.exists():
            sync()
        campaign = offering.first()
        judged = not campaign.open_link
        url = (
            f"{next(personal)}c/{campaign.code}/" if judged else f"{link}?lang={campaign.language}"
        )
        page = post(requests.get(url, timeout=60))
        assignment = Assignment.objects.get(state="started")
        assert "data-sent" in post(page, raters.inputs(assignment, write)).text


def finish(page, address, spend):
    page.goto(address)
    expect(page.locator("[data-spent]")).to_have_text(spend)
    expect(page.locator("[data-estimate]")).to_have_text(spend)
    assert sum(Payment.objects.values_list("amount", flat=True)) == Decimal(spend.split()[0])
    press(page, "Final report")
    expect(page.locator(".chart").first).to_be_visible()


def test_the_gif_paper_in_marathi_and_rupees(owner, tmp_path):
    upload(owner, file=builders.catalogue(tmp_path, 7), media=sorted(tmp_path.glob("*.gif")))
    terms = {"lang": "Marathi", "currency": "INR", "reward": "15, en=40", "budget": "400"}
    address, link, personal = lay_out(owner, "The GIF paper", 2, **terms, top="5", hold_out="2")
    # Marathi: GIFs, frames, translations and 2 raters. English: 2 sets of frames, and 3 more tasks.
    expect(owner.locator("[data-estimate]")).to_have_text("275.00 INR")
    says(owner, "Waits for: Select the pivots", "There are no Marathi–English controls")
    press(owner, "Terms", "mr-rate")
    send(owner, "Save", no_controls=True)
    press(owner, "Do it now", "select")
    press(owner, "Back to the study")
    press(owner, "Terms", "mr-gifs")
    send(owner, "Save", redundancy="2")
    press(owner, "Preview", "mr-gifs")
    press(owner, "Launch all for 30.00 INR")
    press(owner, "Back to the study")
    work(1, link, personal)

    owner.locator("[data-stage=mr-gifs] a", has_text="mr-gif").click()
    owner.once("dialog", lambda dialog: dialog.accept())
    press(owner, "Close")
    says(owner, "mr-gif is closed")
    press(owner, "Open its study")
    press(owner, "Budget and terms")
    send(owner, "Save", reward="20, en=40")
    says(owner, "Its campaign was closed")
    expect(owner.locator("[data-estimate]")).to_have_text("315.00 INR")
    press(owner, "Launch for 20.00 INR", "mr-gifs")
    press(owner, "Back to the study")
    press(owner, "Run it all, for at most 400.00 INR")
    says(owner, "runs itself")
    work(10, link, personal)

    finish(owner, address, "315.00 INR")
    tables = owner.locator(".card", has=owner.locator("table"))
    expect(tables.first.locator("tbody tr")).to_have_text(
        [
            "mr-en gif paired 10 0 0",
            "mr-en gif translated 0 0 1",
            "mr-en image paired 5 0 0",
            "mr-en image translated 0 0 1",
        ]
    )
    says(owner, "Sample pairs", "Rate the pairs (Marathi): 20 judgements of 10 items")
    frames = tables.filter(has_text="Sentence BLEU between writers").first
    expect(frames).to_contain_text("middle 5")
    expect(frames).not_to_contain_text("n/a")


def test_a_corpus_from_my_own_pictures(owner, tmp_path):
    for n in range(6):
        Image.effect_noise((32, 24), 40 + n).save(tmp_path / f"p{n}.png")
    upload(owner, media=sorted(tmp_path.glob("*.png")))
    words, meanings = (tokens(" ".join(chain(*builders.WORDS[tag]))) for tag in ("hi", "en"))
    rows = [("hi", "en"), *zip(dict.fromkeys(words), cycle(f"{each}s" for each in meanings))]
    import_file(owner, "A dictionary", tmp_path / "words.tsv", rows, pair="hi-en")
    address, link, personal = lay_out(owner, "my own pictures", 2, lang="Hindi")
    expect(owner.locator("[data-estimate]")).to_have_text("8.76 USD")
    press(owner, "Run it all")
    work(10, link, personal)
    sync()

    finish(owner, address, "8.76 USD")
    says(owner, "hi-en image rewritten 5", "Cost of a good pair")
    ranked = list(Pivot.objects.ranked().values_list("split", "overlap_f1"))
    assert [split for split, score in ranked if score is not None] == ["train"] * 5 + [""]
    owner.goto(address)
    says(owner, "5 selected", "1 not selected", "5 judged")
    owner.click("text=Browse and download the corpus")
    steps.every(owner, "[name=format]")[0].select_option("release")
    press(owner, "Download")
    says(owner, "Your file is ready")
    with owner.expect_download() as download:
        press(owner, "Download")
    with zipfile.ZipFile(download.value.path()) as release:
        assert release.read("data/image/train.jsonl").count(b'"rewritten"') == 5


def test_three_systems_are_ranked(owner, tmp_path):
    upload(owner, file=builders.catalogue(tmp_path, 5), media=sorted(tmp_path.glob("*.gif")))
    for system in ("old", "new", "newest"):
        rows = [(f"g00{n}.gif", builders.sentence("hi")) for n in range(5)]
        import_file(owner, "Sentences", tmp_path / f"{system}.tsv", rows, lang="hi", system=system)
    address, link, personal = lay_out(owner, "Compare systems", 3, lang="Hindi")
    press(owner, "Launch for 1.08 USD")
    work(9, link, personal)
    finish(owner, address, "1.08 USD")
    expect(owner.locator("table").first.locator("tbody th")).to_have_text(["newest", "new", "old"])
