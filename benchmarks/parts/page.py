"""A task page with five real GIFs, on a phone with 3G and an empty cache. Needs --gifs."""

import shutil
from collections import Counter
from itertools import cycle
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from benchmarks import texts
from benchmarks.bench import Bench, show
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
TASKS = 9
READY = "performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd / 1000"


def run(bench: Bench) -> None:
    if not (bench.gifs and shutil.which("chromium")):
        print("Left out: it needs --gifs and Chromium.")
        return
    folder, links = bench.new_folder(), bench.folder / "links.csv"
    gifs = cycle(sorted(bench.gifs.glob("*.gif"))[:5])
    for number in range(5 * (TASKS + 1)):
        (folder / f"{number:02}.gif").write_bytes(next(gifs).read_bytes() + bytes(number))
    site = bench.install(bench.databases[0])
    site.crowd("import_pivots", folder)
    site.crowd("publish_hits", "--lang", "hi", "--name", "bench", "--yes")
    site.crowd(
        "invite_workers", "first", "next", "--campaign", "bench", "--cash", "--output", links
    )
    with site.serving() as (port, _):
        task = Browser(port).post(urlsplit(texts.read(links)[0]["url"]).path, {}).location
        url = f"http://{HOST}:{port}{task}"
        rows = [{"clips": "videos", **_visit(url)}]
        second = urlsplit(texts.read(links)[1]["url"]).path
        waits = _between_tasks(f"http://{HOST}:{port}{second}")
        if not bench.quick:
            site.sql("UPDATE annotations_pivot SET preview = ''")  # so it shows the originals
            rows.append({"clips": "raw GIFs", **_visit(url)})
    show(rows)
    show([{"Submit to the next task, ms": median(waits), "least": min(waits), "most": max(waits)}])


def _between_tasks(welcome: str) -> list[float]:
    """Until the next task's boxes are there and its first clip shows."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 740}, is_mobile=True)
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", THREE_G)
        page.goto(welcome)
        page.click("form .button")
        waits = []
        for _ in range(TASKS - 2):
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
        page.route("**/send/", lambda route: route.abort())  # or the next task would be weighed too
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
