"""200 workers on five-item tasks, while an import, a sync and an export run again and again."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count

from benchmarks import texts
from benchmarks.bench import Bench, show
from benchmarks.driver import Browser, Run, drive
from benchmarks.tools.pivotcrowd import PivotCrowd

WORKERS, PIVOTS, REDUNDANCY = 200, 2_500, 3
IMPORTED = 25_000
LONGEST = 300


def run(bench: Bench) -> None:
    show([_measure(bench, PivotCrowd(bench, database)) for database in bench.databases])


def _measure(bench: Bench, tool: PivotCrowd) -> dict[str, object]:
    pivots = bench.size(PIVOTS)
    tool.terms = ["--redundancy", str(REDUNDANCY)]
    tool.load(texts.catalogue(tool.folder / "catalogue.csv", pivots), WORKERS)
    more = texts.catalogue(tool.folder / "more.csv", bench.size(IMPORTED))
    crowd, names = tool.site.crowd, map("more-{}".format, count())
    chores = {
        "imports": lambda: crowd("import_pivots", more, "--collection", next(names)),
        "syncs": partial(crowd, "sync_hits"),
        "exports": tool.export,
    }
    with tool.serving() as port, ThreadPoolExecutor(1 + len(chores)) as pool:
        cycles = [tool.worker(number, Browser(port)) for number in range(WORKERS)]
        cycles[0]()  # so that there is something to export
        work = pool.submit(drive, cycles, lambda turn, seconds: seconds < LONGEST)
        turns = {name: pool.submit(_repeat, chore, work) for name, chore in chores.items()}
    row = {"tool": tool.label, **work.result().figures(), "audit": tool.audit()}
    row["answers"] = f"{len(tool.acknowledged):,} of {pivots * REDUNDANCY:,}"
    return row | {name: done.result() for name, done in turns.items()}


def _repeat(chore: Callable[[], object], work: Future[Run]) -> int:
    turns = 0
    while not work.done():
        chore()
        turns += 1
    return turns
