import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import texts
from benchmarks.driver import Browser, Cycle, Failed, NoWork
from benchmarks.processes import HOST, free_port, server
from benchmarks.tools.base import Peer, Pool


class Turkle(Peer, Pool):
    name = "Turkle"
    packages = ("turkle==3.1.0", "gunicorn", "psycopg2-binary")

    def load(self, catalogue: Path, workers: int) -> float:
        url = self.bench.new_database(self.database)
        self.variables = {"DJANGO_SETTINGS_MODULE": "turkle_site", "DATABASE_URL": url}
        return self.inside("turkle_steps.py", "load", catalogue, workers)

    @contextmanager
    def serving(self) -> Iterator[int]:
        port = free_port()
        command = [self.bin / "gunicorn", "--bind", f"{HOST}:{port}", "--workers", 4, "--preload"]
        command += ["--timeout", 180, "django.core.wsgi:get_wsgi_application()"]
        with server(command, port, self.folder / "log", **self.options):
            yield port

    def worker(self, number: int, browser: Browser) -> Cycle:
        sessions = json.loads((self.folder / "sessions.json").read_text())
        browser.cookies["sessionid"] = sessions[number]

        def cycle() -> None:
            browser.cookies.pop("messages", None)
            taken = browser.get("/batch/1/accept_next_task/")
            if "/assignment/" not in taken.location:
                if "No more Tasks" in browser.get(taken.location).text:
                    raise NoWork
                raise Failed("claim refused")
            browser.get(taken.location)
            browser.get(taken.location.replace("/assignment/", "/assignment/iframe/"))
            token = browser.cookies["csrftoken"]
            browser.post(taken.location, {"text": texts.sentence(), "csrfmiddlewaretoken": token})

        return cycle

    def fill(self) -> None:
        self.inside("turkle_steps.py", "fill", texts.sentence())

    def export(self) -> tuple[float, int]:
        seconds = self.inside("turkle_steps.py", "export")
        return seconds, len(texts.read(self.folder / "export.csv"))
