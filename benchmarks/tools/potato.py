import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import texts
from benchmarks.driver import Browser, Cycle, Failed, NoWork, Reply
from benchmarks.processes import HOST, free_port, server
from benchmarks.tools.base import Peer, Pool

CONFIG = {
    "annotation_task_name": "bench",
    "task_dir": ".",
    "output_annotation_dir": "out",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "gif"},
    "user_config": {"allow_all_users": True},
    "require_password": False,
    "secret_key": "only for this benchmark",
    # Its quickest strategy. With the usual quota, the first worker would get the whole pool.
    "assignment_strategy": "fixed_order",
    "max_annotations_per_user": -1,
    "num_annotators_per_item": 1,
    "annotation_schemes": [{"annotation_type": "text", "name": "text", "description": "Describe"}],
}
SHOWN = re.compile(r'id="instance_id"[^>]*value="(\d+)"')


class Potato(Peer, Pool):
    name = "Potato"
    packages = ("potato-annotation==2.12.1", "gunicorn")
    threads = 8

    def load(self, catalogue: Path, workers: int) -> float:
        """It reads its items when it starts, so its import lasts until it first answers."""
        self.rows, self.workers = texts.read(catalogue), workers
        items = (json.dumps(row | {"id": str(n)}) for n, row in enumerate(self.rows))
        (self.folder / "items.jsonl").write_text("\n".join(items))
        (self.folder / "config.yaml").write_text(json.dumps(CONFIG))
        self.run("python", "-V")  # installing is not timed
        began = time.perf_counter()
        with self.serving():
            return time.perf_counter() - began

    @contextmanager
    def serving(self) -> Iterator[int]:
        port = free_port()
        # One process, since it keeps its state in memory.
        command = [self.bin / "gunicorn", "--bind", f"{HOST}:{port}", "--threads", self.threads]
        command += ["--timeout", 180, "--keep-alive", 60]
        command += ["potato.flask_server:create_app('config.yaml')"]
        with server(command, port, self.folder / "log", **self.options):
            Browser(port).get("/")
            yield port

    def worker(self, number: int, browser: Browser) -> Cycle:
        browser.post("/auth", {"email": f"w{number}", "pass": "x", "action": "login"})
        page: Reply | None = None

        def cycle() -> None:
            nonlocal page
            # Its Next button both takes a task and loads it.
            current, page = page or browser.get("/annotate"), None
            if not (shown := SHOWN.search(current.text)):
                raise NoWork
            item = {"instance_id": shown[1]}
            answer = {"annotations": {"text:text_box": texts.sentence()}, "span_annotations": []}
            if '"success"' not in browser.post_json("/updateinstance", item | answer).text:
                raise Failed("not saved")
            page = browser.post_json("/annotate", item | {"action": "next_instance"})

        return cycle

    def fill(self) -> None:
        label = {"schema": "text", "name": "text_box"}
        for number in range(self.workers):
            items = [str(n) for n in range(number, len(self.rows), self.workers)]
            state = {
                "user_id": f"w{number}",
                "instance_id_ordering": items,
                "instance_id_to_label_to_value": {n: [[label, texts.sentence()]] for n in items},
            }
            folder = self.folder / f"out/w{number}"
            folder.mkdir(parents=True)
            (folder / "user_state.json").write_text(json.dumps(state))

    def export(self) -> tuple[float, int]:
        flags = ["--config", "config.yaml", "--format", "csv", "--output", "export"]
        cost = self.run("python", "-m", "potato.export", *flags)
        return cost.seconds, len(texts.read(self.folder / "export/annotations.csv"))


class SerialPotato(Potato):
    """Spared the races between its threads, which fail some requests."""

    name = "Potato, one thread"
    threads = 1
