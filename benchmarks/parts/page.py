"""A task page with five real GIFs, on a phone with 3G and an empty cache. Needs --gifs."""

import shutil
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from benchmarks import texts
from benchmarks.bench import Bench, Installation, show
from benchmarks.driver import Browser
from benchmarks.processes import HOST

THREE_G = {
    "offline": False,
    "latency": 300,
    "downloadThroughput": 1_600_000 / 8,
    "uploadThroughput": 768_000 / 8,
}
# Runs in the page, and notes when each clip has arrived whole.
WATCH = """
window.arrived = {};
setInterval(() => document.querySelectorAll(".pivot video, .pivot img").forEach((clip, n) => {
  const loaded = clip.buffered?.length && clip.buffered.end(0) > clip.duration - 0.05;
  if (loaded || clip.naturalWidth && clip.complete) arrived[n] ??= performance.now() / 1000;
}), 20);
"""
SUBMIT = """() => new Promise((done) => {
  const [old, began] = [document.querySelector("[data-task]"), performance.now()];
  const check = () => {
    const clip = !old.isConnected && document.querySelector(".pivot video");
    if (clip && clip.readyState >= 2) done(performance.now() - began);
    else requestAnimationFrame(check);
  };
  old.querySelector(".bar .button").click();
  check();
})"""
TASKS = 8
READY = "performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd / 1000"


def run(bench: Bench) -> None:
    if not (bench.gifs and shutil.which("chromium")):
        print("Left out: it needs --gifs and Chromium.")
        return
    gifs = sorted(bench.gifs.glob("*.gif"))
    site, welcome = _publish(bench, gifs[:5])
    with site.serving() as (port, _):
        url = f"http://{HOST}:{port}{Browser(port).post(welcome, {}).location}"
        rows = [{"clips": "videos", **_visit(url)}]
        if not bench.quick:
            site.sql("UPDATE annotations_pivot SET preview = ''")  # so it shows the originals
            rows.append({"clips": "raw GIFs", **_visit(url)})
    show(rows)

    site, welcome = _publish(bench, list(islice(cycle(gifs), 5 * TASKS)))
    with site.serving() as (port, _):
        waits = _between_tasks(f"http://{HOST}:{port}{welcome}")
    show([{"Submit to the next task, ms": median(waits), "least": min(waits), "most": max(waits)}])


def _publish(bench: Bench, gifs: list[Path]) -> tuple[Installation, str]:
    """Also returns the path of a worker's welcome page."""
    folder, links = bench.new_folder(), bench.folder / "links.csv"
    for number, path in enumerate(gifs):
        shutil.copy(path, folder / f"{number:02}.gif")
    site = bench.install(bench.databases[0])
    site.crowd("import_pivots", folder)
    site.crowd("publish_hits", "--lang", "hi", "--name", "bench", "--yes")
    site.crowd("invite_workers", "worker", "--campaign", "bench", "--cash", "--output", links)
    return site, urlsplit(texts.read(links)[0]["url"]).path


def _between_tasks(welcome: str) -> list[float]:
    """Until the next task's boxes are there and its first clip shows."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 740}, is_mobile=True)
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", THREE_G)
        network.send("Network.setCacheDisabled", {"cacheDisabled": True})  # the GIFs repeat
        page.goto(welcome)
        page.click("form .button")
        waits = []
        for _ in range(TASKS - 1):
            page.locator("[data-stocked='2']").wait_for(state="attached")
            page.wait_for_timeout(3000)  # nobody writes five sentences sooner
            for box in page.locator("textarea").all():
                box.fill(texts.sentence())
            waits.append(page.evaluate(SUBMIT))
            page.locator("[data-receipt] .sent").wait_for()
    return waits


def _visit(url: str) -> dict[str, Any]:
    from playwright.sync_api import sync_playwright

    urls: dict[str, str] = {}
    sizes: Counter[bool] = Counter()  # of media and of the rest, with their headers

    def finished(event: dict[str, Any]) -> None:
        sizes["/media/" in urls[event["requestId"]]] += event["encodedDataLength"]

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 740}, is_mobile=True)
        network = page.context.new_cdp_session(page)
        network.on(
            "Network.requestWillBeSent",
            lambda e: urls.update({e["requestId"]: e["request"]["url"]}),
        )
        network.on("Network.loadingFinished", finished)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", THREE_G)
        page.add_init_script(WATCH)
        page.goto(url, wait_until="domcontentloaded", timeout=120_000)
        page.wait_for_function(
            "() => Object.keys(arrived).length == 5", timeout=300_000, polling=100
        )
        page.wait_for_timeout(500)  # for the last sizes
        arrived, ready = page.evaluate("arrived"), page.evaluate(READY)
    return {
        "requests": sum(each.startswith("http") for each in urls.values()),
        "kB besides media": sizes[False] / 1000,
        "kB of media": sizes[True] / 1000,
        "can type, s": ready,
        "usable, s": max(ready, arrived["0"]),
        "all five, s": max(arrived.values()),
    }
