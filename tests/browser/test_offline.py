"""Working without signal, on a phone that is switched off in between."""

import json
from contextlib import contextmanager

from playwright.sync_api import expect

from annotations.models import Assignment, Payment, Sentence
from annotations.recruiters import link as links
from annotations.reports.installation import integrity
from tests import builders
from tests.browser.conftest import PHONE
from tests.browser.link import link_to
from tests.browser.steps import fill, overflow, stocked, typed
from tests.processes import need


@contextmanager
def switched_on(browser, folder):
    """A browser process of its own, which keeps its data in the folder."""
    context = browser.browser_type.launch_persistent_context(
        folder, executable_path=need("chromium"), **PHONE
    )
    faults = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.pages[0]
    context.close()
    assert not faults


def finish(page, sentences="en"):
    task = page.get_attribute("[data-task]", "data-task")
    written = fill(page, sentences)
    page.click(".bar .button")
    expect(page.locator(f"[data-task='{task}']")).to_have_count(0)
    return written


def test_ten_tasks_are_done_offline_across_a_restart_and_paid_once(browser, site, crowd, tmp_path):
    collection = builders.collection(tmp_path / "gifs", 12)
    terms = {"per_task": 1, "offline": 10, "ignore_signals": "speed,pasted"}
    campaign = builders.publish(collection, "hi", **terms)
    own = links.personal_url(builders.worker("Asha"))
    with link_to(site) as link:
        address = link.url + own[own.index("/w/") :]
        with switched_on(browser, tmp_path / "phone") as page:
            page.goto(address)
            page.click("form .button")
            stocked(page)
            page.click("[data-take]")
            expect(page.locator("[data-status]")).to_contain_text("बिना नेटवर्क के")
            assert builders.open_places(campaign) == 2
            manifest = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
            assert manifest["installabilityErrors"] == []
            link.down = True
            written = finish(page, "hi") + finish(page, "hi")
            draft = fill(page, "hi")

        with switched_on(browser, tmp_path / "phone") as page:
            page.goto(address)
            assert typed(page) == draft
            page.wait_for_function("() => document.querySelector('video').readyState")
            fill(page, ["A dog is running."])
            page.click(".bar .button")
            expect(page.locator(".error")).to_contain_text("देवनागरी")
            # Only the server can tell that this one is no sentence.
            finish(page, [" ".join(["कुत्ता"] * 6)])
            for _ in range(7):
                written += finish(page, "hi")
            expect(page.locator("[data-state=waiting]")).to_have_count(10)
            assert overflow(page) == 0
            assert not Payment.objects.exists()

            link.faults, link.down = ["", "cut upload", "", "lose reply", "cut upload"], False
            page.evaluate("setInterval(() => dispatchEvent(new Event('online')), 300)")
            expect(page.locator("[data-state=sent]")).to_have_count(9)
            assert typed(page) == [" ".join(["कुत्ता"] * 6)]
            expect(page.locator(".error")).to_be_visible()
            written += finish(page, "hi")
            expect(page.locator("[data-state=sent]")).to_have_count(10)
            expect(page.locator(".total")).to_contain_text(str(10 * campaign.reward))
            assert not link.faults

    corpus, _ = crowd("export_corpus", "--lang", "hi", "--format", "jsonl")
    assert sorted(json.loads(line)["text"] for line in corpus.splitlines()) == sorted(written)
    assert Sentence.objects.filter(language="hi").count() == 10
    paid = Payment.objects.values_list("assignment", "state")
    assert sorted(paid) == [(each.pk, "owed") for each in Assignment.objects.order_by("pk")]
    assert integrity.faults() == []
