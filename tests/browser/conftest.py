import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.steps import WATCH_WRITING
from tests.processes import need, serving

PHONE = {
    "viewport": {"width": 360, "height": 740},
    "is_mobile": True,
    "has_touch": True,
    "reduced_motion": "reduce",  # decoration is slow to paint without a GPU
}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """Chromium, for one module: Playwright's event loop must not outlive the tests that use it."""
    with pytest.MonkeyPatch.context() as patch:
        # Django mistakes that loop for an async caller.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        # The shell has no windows or tabs to draw, so it takes less time.
        path = shutil.which("chromium-headless-shell") or need("chromium")
        with sync_playwright() as playwright:
            yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def phone(browser):
    """Opens a page on a fresh 360 px phone. A script error or CSP breach fails the test."""
    contexts, faults = [], []

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(**PHONE | options))
        contexts[-1].add_init_script(WATCH_WRITING)
        contexts[-1].on("weberror", lambda error: faults.append(str(error.error)))
        contexts[-1].on("console", on_console)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def site(transactional_db):
    """The address of the real server, on this test's database."""
    with serving() as server:
        yield server.url
