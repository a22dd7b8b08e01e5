import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import texts
from benchmarks.driver import Browser, Cycle, NoWork
from benchmarks.processes import HOST, free_port, server
from benchmarks.tools.base import Peer, Pool


class Pearmut(Peer, Pool):
    name = "Pearmut"
    packages = ("pearmut==1.1.6", "uvicorn[standard]")

    def load(self, catalogue: Path, workers: int) -> float:
        self.rows = texts.read(catalogue)
        users = [f"w{n}" for n in range(workers)]
        campaign = {
            "campaign_id": "bench",
            "info": {"assignment": "single-stream", "protocol": "DA", "users": users},
            "data": [[{"src": row["gif"], "tgt": {"a": row["description"]}}] for row in self.rows],
        }
        (self.folder / "campaign.json").write_text(json.dumps(campaign))
        return self.run("pearmut", "add", "campaign.json").seconds

    @contextmanager
    def serving(self) -> Iterator[int]:
        port = free_port()
        # `pearmut run` would listen on every address.
        command = [self.bin / "uvicorn", "pearmut.app:app", "--host", HOST, "--port", port]
        command += ["--no-access-log", "--timeout-keep-alive", 60]
        with server(command, port, self.folder / "log", **self.options):
            yield port

    def worker(self, number: int, browser: Browser) -> Cycle:
        who = {"campaign_id": "bench", "user_id": f"w{number}"}

        def cycle() -> None:
            reply = browser.post_json("/get-next-item", who).text
            # The reply also lists every item's progress, which the driver need not parse.
            if (at := reply.find('"item_i":')) < 0:
                raise NoWork
            item, _ = json.JSONDecoder().raw_decode(reply, at + len('"item_i":'))
            browser.post_json("/log-response", who | {"item_i": item, "payload": _answer()})

        return cycle

    def fill(self) -> None:
        answers = (_answer() | {"user_id": "w0", "item_i": n} for n in range(len(self.rows)))
        log = self.folder / "data/annotations/bench.jsonl"
        log.parent.mkdir(exist_ok=True)
        log.write_text("".join(f"{json.dumps(answer)}\n" for answer in answers))

    def export(self) -> tuple[float, int]:
        with self.serving() as port:
            began = time.perf_counter()
            reply = Browser(port).get("/download-annotations?campaign_id=bench")
            return time.perf_counter() - began, len(json.loads(reply.text)["bench"])


def _answer() -> dict[str, object]:
    return {"annotation": [{"a": {"textfield": texts.sentence()}}]}
