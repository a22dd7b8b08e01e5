import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks import texts
from benchmarks.bench import Bench
from benchmarks.driver import Browser, Cycle, Failed, NoWork, drive
from benchmarks.tools.base import INSIDE, Pool

BOX = re.compile(r'<textarea name="([^"]+)"')
PASTED = re.compile(r'name="(pasted-[^"]+)"')


class PivotCrowd(Pool):
    name = "PivotCrowd"

    def __init__(self, bench: Bench, database: str, *, script: bool = True) -> None:
        super().__init__(bench, database)
        self.site = bench.install(database)
        self.terms = ["--per-task", "1"]
        self.script = script
        self.label += "" if script else ", no script"
        self.acknowledged: list[tuple[int, str]] = []  # each sentence, after its assignment's id

    def load(self, catalogue: Path, workers: int) -> float:
        crowd = self.site.crowd
        seconds = crowd("import_pivots", catalogue, "--collection", "bench").seconds
        # No tool's media is fetched in a cycle, so the videos need only their names.
        self.site.sql("UPDATE annotations_pivot SET preview = key, width = 320, height = 240")
        flags = ["--lang", "hi", "--name", "bench", "--reward", "0.10", *self.terms, "--yes"]
        self.publishing = crowd("publish_hits", *flags)
        names, links = (f"worker {n}" for n in range(workers)), self.folder / "links.csv"
        crowd("invite_workers", *names, "--campaign", "bench", "--cash", "--output", links)
        self.links = [urlsplit(row["url"]).path for row in texts.read(links)]
        return seconds

    @contextmanager
    def serving(self) -> Iterator[int]:
        with self.site.serving() as (port, _):
            # The first of its processes to start would otherwise get every connection.
            Browser(port).get("/")
            time.sleep(2)
            yield port

    def worker(self, number: int, browser: Browser) -> Cycle:
        """Sends what templates/static/work/tasks.js does, for a task done within a minute."""
        if not self.script:
            return self._plain_worker(number, browser)
        address, tasks = f"{self.links[number]}tasks/send/", {}

        def ask(**asked: str) -> dict[str, Any]:
            have = " ".join(f"{name}:{task['shape']}" for name, task in tasks.items())
            reply = json.loads(browser.post(address, asked | {"have": have, "more": "1"}).text)
            tasks.update({task["name"]: task for task in reply["tasks"]})
            for name in reply["gone"]:
                del tasks[name]
            return reply

        def cycle() -> None:
            if not tasks and browser.post(self.links[number], {}).location:
                ask(total="1")
            if not tasks:
                raise NoWork
            name, *following = tasks
            boxes = {box: texts.sentence() for box in BOX.findall(tasks[name]["html"])}
            hidden = dict.fromkeys(PASTED.findall(tasks[name]["html"]), "")
            hidden |= {"task": name.partition("-")[2], "answers": name, "seconds": "0.1"}
            showing = {"showing": following[0]} if following else {}
            if ask(**boxes, **hidden, **showing)["sent"]["state"] != "sent":
                raise Failed("not saved")
            self.acknowledged += [(int(name.partition("-")[0]), text) for text in boxes.values()]

        return cycle

    def _plain_worker(self, number: int, browser: Browser) -> Cycle:
        button = self.links[number]

        def cycle() -> None:
            nonlocal button
            if not (task := browser.post(button, {}).location):
                raise NoWork
            form = {box: texts.sentence() for box in BOX.findall(browser.get(task).text)}
            browser.get(f"{task}touch/")  # as the page's style does at the first tap
            if not form or browser.post(task, form).location != f"{task}?saved":
                raise Failed("not saved")
            self.acknowledged += [(int(task.split("/")[-2]), text) for text in form.values()]
            browser.get(f"{task}?saved")
            button = f"{task}next/"

        return cycle

    def settle(self, cycles: list[Cycle]) -> None:
        """Work this quick is held. Once some is approved the rest is paid too, which costs more."""
        drive(cycles, lambda turn, seconds: turn < 5)
        if held := self.site.sql("SELECT id FROM annotations_assignment WHERE state = 'held'"):
            self.site.crowd("review_work", "bench", "--approve", *(pk for (pk,) in held))

    def audit(self) -> str:
        """Compare what the workers were told with what is stored."""
        stored = self.site.sql(
            "SELECT assignment_id, text FROM annotations_sentence s "
            "JOIN annotations_answer a ON a.id = s.answer_id"
        )
        wrong = self.site.sql(
            "SELECT id FROM annotations_task t WHERE places - open_places != "
            "(SELECT count(*) FROM annotations_assignment WHERE task_id = t.id AND holds_place)"
        )
        told, kept = Counter(self.acknowledged), Counter(stored)
        faults = {
            "lost": (told - kept).total(),
            "unacknowledged": (kept - told).total(),
            "tasks whose places are off": len(wrong),
        }
        return ", ".join(f"{n} {fault}" for fault, n in faults.items() if n) or "exact"

    def fill(self) -> None:
        self.site.python(INSIDE / "pivotcrowd_fill.py")

    def export(self) -> tuple[float, int]:
        path = self.folder / "export.csv"
        flags = ["--collection", "bench", "--pair", "hi-en", "--include-held", "--output", path]
        flags += ["--pairing", "random"]  # the other tools do not score what they export
        return self.site.crowd("export_corpus", *flags).seconds, len(texts.read(path))
