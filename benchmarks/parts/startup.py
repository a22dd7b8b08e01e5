"""`status` and `--help`, beside a new Django project's own commands."""

import sys
from statistics import median

from benchmarks.bench import Bench, show
from benchmarks.processes import timed


def run(bench: Bench) -> None:
    bare = bench.new_folder()
    timed([sys.executable, "-m", "django", "startproject", "bare", bare])
    manage = [sys.executable, bare / "manage.py"]
    rows = []
    for database in bench.databases:
        ours = bench.install(database)
        # `check` loads the project and does next to nothing else.
        for command, theirs in [("--help", "--help"), ("status", "check")]:
            turns = [
                (ours.crowd(command).seconds, timed([*manage, theirs]).seconds)
                for _ in range(2 if bench.quick else 7)
            ]
            seconds, floor = (median(times) for times in zip(*turns, strict=True))
            rows.append(
                {"command": command, "database": database, "seconds": seconds}
                | {"bare Django": floor, "ratio": seconds / floor}
            )
    show(rows)
