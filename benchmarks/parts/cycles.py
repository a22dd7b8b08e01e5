"""Take, load and submit one-item tasks: 16 workers, as the pool of open tasks grows."""

import sys
from typing import Any

from benchmarks import texts
from benchmarks.bench import Bench, show
from benchmarks.driver import Browser, Run, drive
from benchmarks.tools.base import Pool
from benchmarks.tools.pearmut import Pearmut
from benchmarks.tools.pivotcrowd import PivotCrowd
from benchmarks.tools.potato import Potato, SerialPotato
from benchmarks.tools.turkle import Turkle

WORKERS, SECONDS = 16, 8
PLACES = 160  # of a pool that is worked until it is empty
SHARED, OURS_ONLY = (2_500, 25_000), 250_000


def run(bench: Bench) -> None:
    seconds = 1 if bench.quick else SECONDS
    rows = []
    for size in (*SHARED, OURS_ONLY):
        for tool in _tools(bench, peers=size in SHARED):
            done = _work(tool, max(bench.size(size), 2 * PLACES), seconds)
            rows.append({"open": size, "tool": tool.label, **done.figures(), **_ours(tool)})
    for database in bench.databases:
        tool = PivotCrowd(bench, database)
        tool.reads_receipts, tool.label = True, f"{tool.label}, with receipts"
        done = _work(tool, SHARED[0], seconds)
        rows.append({"open": SHARED[0], "tool": tool.label, **done.figures(), **_ours(tool)})
    show(rows)

    rows = []
    for tool in _tools(bench, peers=True):
        errors = _work(tool, PLACES, 60).figures()["errors"]
        rows.append({"tool": tool.label, "places": PLACES, "answers": tool.export()[1]})
        rows[-1]["errors"] = errors
    show(rows)


def _tools(bench: Bench, *, peers: bool) -> list[Pool]:
    tools: list[Pool] = [PivotCrowd(bench, database) for database in bench.databases]
    if peers and bench.peers:
        tools += [Pearmut(bench), Potato(bench), SerialPotato(bench)]
        # On SQLite, Turkle refuses most claims as "database is busy".
        tools += [Turkle(bench, "postgresql")] if "postgresql" in bench.databases else []
    return tools


def _work(tool: Pool, size: int, seconds: float) -> Run:
    tool.load(texts.catalogue(tool.folder / "catalogue.csv", size), WORKERS)
    with tool.serving() as port:
        cycles = [tool.worker(number, Browser(port)) for number in range(WORKERS)]
        if size > PLACES:
            tool.settle(cycles)
        done = drive(cycles, lambda turn, so_far: so_far < seconds)
    print(f"{tool.label}, {size:,} open: {done.rate:.1f} a second", file=sys.stderr)
    return done


def _ours(tool: Pool) -> dict[str, Any]:
    if not isinstance(tool, PivotCrowd):
        return {}
    return {"audit": tool.audit(), "publish s": tool.publishing.seconds}
