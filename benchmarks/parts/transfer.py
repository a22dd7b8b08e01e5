"""Import 25,000 rows and export 25,000 answers, beside the peers."""

from benchmarks import texts
from benchmarks.bench import Bench, show
from benchmarks.tools.base import Tool
from benchmarks.tools.label_studio import LabelStudio
from benchmarks.tools.pearmut import Pearmut
from benchmarks.tools.pivotcrowd import PivotCrowd
from benchmarks.tools.potato import Potato
from benchmarks.tools.turkle import Turkle


def run(bench: Bench) -> None:
    catalogue = texts.catalogue(bench.folder / "catalogue.csv", bench.size(25_000))
    tools: list[Tool] = [PivotCrowd(bench, database) for database in bench.databases]
    if bench.peers:
        tools += [Pearmut(bench), Potato(bench)]
        if "postgresql" in bench.databases:
            tools += [Turkle(bench, "postgresql"), LabelStudio(bench, "postgresql")]
    rows = []
    for tool in tools:
        row = {"tool": tool.label, "import s": tool.load(catalogue, workers=16)}
        tool.fill()
        row["export s"], row["answers exported"] = tool.export()
        if isinstance(tool, PivotCrowd):
            row["publish s"] = tool.publishing.seconds
        rows.append(row)
    show(rows)
