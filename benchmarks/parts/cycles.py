"""Take, load and submit one-item tasks: 16 workers, as the pool of open tasks grows."""

import sys
from contextlib import ExitStack
from statistics import median
from typing import Any

from benchmarks import texts
from benchmarks.bench import Bench, show
from benchmarks.driver import Browser, Cycle, Run, drive
from benchmarks.tools.base import Pool
from benchmarks.tools.pearmut import Pearmut
from benchmarks.tools.pivotcrowd import PivotCrowd
from benchmarks.tools.potato import SerialPotato
from benchmarks.tools.turkle import Turkle

WORKERS, ROUNDS, SECONDS = 16, 5, 2
PLACES = 160  # of a pool that is worked until it is empty
SHARED, OURS_ONLY = (2_500, 25_000), 250_000


def run(bench: Bench) -> None:
    rows = []
    for size in (*SHARED, OURS_ONLY):
        tools = _tools(bench, peers=size in SHARED)
        if size == SHARED[0]:
            tools += [PivotCrowd(bench, database, script=False) for database in bench.databases]
        rows += _compare(tools, max(bench.size(size), 4 * PLACES))
    show(rows)

    rows = []
    for tool in _tools(bench, peers=True):
        with ExitStack() as stack:
            done = drive(_workers(tool, PLACES, stack), lambda turn, seconds: seconds < 60)
        rows.append({"tool": tool.label, "places": PLACES, "answers": tool.export()[1]})
        rows[-1]["errors"] = done.figures()["errors"]
    show(rows)


def _tools(bench: Bench, *, peers: bool) -> list[Pool]:
    tools: list[Pool] = [PivotCrowd(bench, database) for database in bench.databases]
    if peers and bench.peers:
        tools += [Pearmut(bench), SerialPotato(bench)]  # Potato is slower with threads.
        # On SQLite, Turkle refuses most claims as "database is busy".
        tools += [Turkle(bench, "postgresql")] if "postgresql" in bench.databases else []
    return tools


def _workers(tool: Pool, size: int, stack: ExitStack) -> list[Cycle]:
    tool.load(texts.catalogue(tool.folder / "catalogue.csv", size), WORKERS)
    port = stack.enter_context(tool.serving())
    return [tool.worker(number, Browser(port)) for number in range(WORKERS)]


def _compare(tools: list[Pool], size: int) -> list[dict[str, Any]]:
    """The tools take turns, so that a slow minute of the machine falls on all of them."""
    most = size * 0.9 / ROUNDS // WORKERS  # so that no pool runs dry
    runs: dict[Pool, list[Run]] = {tool: [] for tool in tools}
    with ExitStack() as stack:
        workers = {tool: _workers(tool, size, stack) for tool in tools}
        for tool, cycles in workers.items():
            tool.settle(cycles)
        for _ in range(ROUNDS):
            for tool, cycles in workers.items():
                runs[tool].append(drive(cycles, lambda turn, time: turn < most and time < SECONDS))
    return [_row(tool, size, done) for tool, done in runs.items()]


def _row(tool: Pool, size: int, runs: list[Run]) -> dict[str, Any]:
    whole, rates = Run(), [each.rate for each in runs]
    for each in runs:
        whole.add(each)
    row = {"open": size, "tool": tool.label, **whole.figures(), "cycles/s": median(rates)}
    row["range"] = f"{min(rates):.0f} to {max(rates):.0f}"
    if isinstance(tool, PivotCrowd):
        row |= {"audit": tool.audit(), "publish s": tool.publishing.seconds}
    print(row, file=sys.stderr)
    return row
