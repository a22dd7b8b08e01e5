"""Every admin page, API list and report, and the commands, at 10,000 and 1,000,000 answers."""

import re
import secrets
import time
from statistics import median
from typing import Any

import requests

from benchmarks.bench import Bench, Installation, show
from benchmarks.processes import HOST, LONGEST

SIZES = (10_000, 1_000_000)
ADMIN = """
. campaigns/ campaigns/1/ campaigns/2/ campaigns/3/ campaigns/4/ campaigns/new/ campaigns/1/bonus/
pivots/1/ pivots/1/?view=train pivots/1/?view=heldout pivots/1/?view=problems pivots/1/?q=77
pivots/1/select/ pivots/1/media/ pivots/one/1/ pivots/upload/ import/
review/ review/?state=counted review/?state=excluded review/?state=surplus review/?campaign=1
review/?campaign=1&state=counted review/?worker=1 review/sentence/1/
workers/ workers/?q=w7 workers/1/ workers/1/bonus/ workers/1/erase/ workers/invite/ payouts/paid/
results/ tools/ tools/sample-size/ tools/check-sentences/ tools/translations/ tools/release/
jobs/ log/ log/?campaign=1 log/?worker=1 log/?by=command team/ account/ languages/
tools/controls/ payouts/ pivots/1/scores/ campaigns/1/bonus/?hourly=5 results/report/hi-en-rate/
results/report/ta-gif/ results/pairs/?pair=ta-en
"""
API = """
collections/ pivots/ pivots/?collection=1 pivots/?split=test pivots/?key=77.gif
sentences/ sentences/?language=ta sentences/?collection=1 sentences/?origin=model controls/
campaigns/ campaigns/1/progress/ campaigns/2/progress/ campaigns/3/progress/
assignments/ assignments/?campaign=4 assignments/?state=held assignments/?state=counted
assignments/?worker=1 workers/ workers/?blocked=true workers/1/earnings/
payments/ payments/?state=owed payments/?campaign=4 submissions/ corpora/ reports/ jobs/
events/ events/?campaign=4 events/?action=account.created
payouts/ controls/export/ reports/hi-en-rate/ reports/ta-gif/
"""
PAGES = [f"admin/{path}" for path in ADMIN.split()] + [f"api/{path}" for path in API.split()]
COMMANDS = [
    "status",
    "sync_hits",
    "report hi-en-rate",
    "report hi-gif",
    "export_ratings hi-en-rate --output ratings.csv",
    "export_corpus --pair hi-en --pairing random --output pairs.csv",
    "export_pivots --output pivots.csv",
    "export_payouts --output sheet.csv",
    "mark_paid sheet.csv",
    "review_work hi-gif --state held",
    "review_controls",
    "publish_hits --lang hi --dry-run",
    "publish_hits --task rate --lang ta --dry-run",
    "publish_hits --lang fr --reward 0.10 --yes",
    "pay_bonus hi-gif --hourly 5 --dry-run",
    "block_worker w1 --exclude-work",
    "invite_workers Asha",
    "close_hits hi-gif",
    "check_data",
    "backup --output backup.zip",
]


def run(bench: Bench) -> None:
    for database in bench.databases:
        small, large = (measure(bench, database, max(bench.size(size), 1000)) for size in SIZES)
        print(f"On {database}:\n")
        show(
            [
                {"what": what, "small, ms": small[what][0] * 1000, "large, ms": seconds * 1000}
                | {"ratio": seconds / small[what][0], "note": note}
                for what, (seconds, note) in large.items()
            ]
        )


def measure(bench: Bench, database: str, answers: int) -> dict[str, tuple[float, str]]:
    ours, password = bench.install(database), secrets.token_hex()
    ours.python("-m", "benchmarks.grown", answers, password)
    ours.crowd("sync_hits")  # the first has work to do
    found = pages(ours, password)
    for command in COMMANDS:
        cost = ours.silently(command)
        found[f"crowd {command}"] = cost.seconds, f"{cost.megabytes:.0f} MB"
    return found


def pages(ours: Installation, password: str) -> dict[str, tuple[float, str]]:
    token = ours.token()
    with ours.serving() as (port, _), requests.Session() as browser:
        site, browser.trust_env = f"http://{HOST}:{port}", False
        browser.get(f"{site}/admin/login/")
        form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"], "username": "owner"}
        browser.post(f"{site}/admin/login/", form | {"password": password})
        browser.headers["Authorization"] = f"Bearer {token}"
        time.sleep(3)  # for the server's first sync
        return {path: visit(browser, f"{site}/{path}") for path in PAGES}


def visit(browser: requests.Session, url: str) -> tuple[float, str]:
    """The median of five visits. For a page that a job fills, the time until its bar shows."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 3:
        began = time.perf_counter()
        reply = get(browser, url)
        times.append(time.perf_counter() - began)
        if reply.status_code == 202 or "job=" in reply.url:
            job = reply.headers.get("Location", reply.url)
            while busy(get(browser, job)) and time.perf_counter() - began < LONGEST:
                time.sleep(0.2)
            return times[-1], f"in the background for {time.perf_counter() - began:.1f} s"
    return median(times), ""


def get(browser: requests.Session, url: str) -> Any:
    reply = browser.get(url, timeout=LONGEST)
    if not reply.ok or "/login/" in reply.url or re.search('"state":"failed"', reply.text):
        raise SystemExit(f"{url} answered {reply.status_code} from {reply.url}: {reply.text[:300]}")
    return reply


def busy(reply: requests.Response) -> bool:
    return reply.status_code == 202 or bool(re.search('"state":"(queued|running)"', reply.text))
