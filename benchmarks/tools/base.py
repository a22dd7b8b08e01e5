import os
import shutil
import sys
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Any

import platformdirs

from benchmarks.bench import Bench
from benchmarks.driver import Browser, Cycle, drive
from benchmarks.processes import Cost, timed

CACHE = platformdirs.user_cache_path("pivotcrowd-benchmarks")
INSIDE = Path(__file__).resolve().parent / "inside"


class Tool(ABC):
    """A new installation, whose study asks for one sentence about each row of a catalogue."""

    name: str

    def __init__(self, bench: Bench, database: str = "") -> None:
        self.bench, self.database, self.folder = bench, database, bench.new_folder()
        self.label = f"{self.name}, {database}" if database else self.name

    @abstractmethod
    def load(self, catalogue: Path, workers: int) -> float:
        """Import the rows; return the seconds that took."""

    @abstractmethod
    def fill(self) -> None:
        """Store an answer to every row, by the shortest way."""

    @abstractmethod
    def export(self) -> tuple[float, int]:
        """Write all answers to a file; return the seconds that took and how many it holds."""


class Pool(Tool):
    """A tool whose workers are also timed, taking tasks from one shared pool."""

    @abstractmethod
    def serving(self) -> AbstractContextManager[int]:
        """Run its server, and give the port."""

    @abstractmethod
    def worker(self, number: int, browser: Browser) -> Cycle:
        """Sign a worker in."""

    def settle(self, cycles: list[Cycle]) -> None:
        """Get ready to be timed: a server's first requests load templates and fill caches."""
        drive(cycles, lambda turn, seconds: turn < 1)


class Peer(Tool):
    """Installed once, in a virtual environment of its own."""

    packages: tuple[str, ...]
    variables: dict[str, str] = {}

    @cached_property
    def bin(self) -> Path:
        home = CACHE / self.packages[0].replace("==", "-")
        if not (home / "installed").exists():
            if not (
                uv := shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
            ):
                raise SystemExit("The peers are installed with uv. Run `pip install uv`.")
            print(f"Installing {self.name} in {home}", file=sys.stderr)
            # Pearmut needs 3.12. UV_PYTHON names an interpreter that uv does not find.
            python = os.environ.get("UV_PYTHON", ">=3.12")
            timed([uv, "venv", "--clear", "--no-python-downloads", "--python", python, home])
            install = [uv, "pip", "install", "--compile-bytecode", "--python", home / "bin/python"]
            timed([*install, *self.packages])
            (home / "installed").touch()
        return home / "bin"

    @property
    def options(self) -> dict[str, Any]:
        """For its processes, which see none of the user's settings and keep their files here."""
        own = {"PATH": os.defpath, "HOME": str(self.folder), "PYTHONPATH": str(INSIDE)}
        return {"cwd": self.folder, "env": own | {"LANG": "C.UTF-8"} | self.variables}

    def run(self, program: str, *words: object) -> Cost:
        return timed([self.bin / program, *words], **self.options)

    def inside(self, script: str, *words: object) -> float:
        """Run a step that its users do on a running server, so timed without start-up."""
        self.run("python", INSIDE / script, *words)
        return float((self.folder / "seconds").read_text())
