"""Bytes on disk for a pivot and an answer, and the cost of check_data, backup and restore."""

import secrets

from benchmarks import samples
from benchmarks.bench import Bench, Installation, show


def run(bench: Bench) -> None:
    show([row_sizes(bench, database) for database in bench.databases])
    show([row for database in bench.databases for row in upkeep(bench, database)])


def size(ours: Installation) -> int:
    """With indexes, and whatever updates have left behind."""
    if ours.database_url:
        return ours.sql("SELECT pg_database_size(current_database())")[0][0]
    return ours.sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]


def row_sizes(bench: Bench, database: str) -> dict[str, object]:
    ours, pivots = bench.install(database), bench.size(2000)
    empty = size(ours)
    ours.crowd("import_pivots", samples.catalogue(ours.home / "all.tsv", "en", pivots))
    imported = size(ours)
    ours.python("-m", "benchmarks.worked")
    [(answers,)] = ours.sql("SELECT COUNT(*) FROM annotations_answer")
    ours.crowd("backup", "--output", backup := ours.home / "backup.zip")
    return {
        "database": database,
        "answers": answers,
        "bytes a pivot": (imported - empty) // pivots,
        "bytes an answer": (size(ours) - imported) // answers,
        "in a backup": backup.stat().st_size // answers,
    }


def upkeep(bench: Bench, database: str) -> list[dict[str, object]]:
    ours, answers = bench.install(database), bench.size(100_000)
    ours.python("-m", "benchmarks.grown", answers, secrets.token_hex())
    backup = ours.home / "backup.zip"
    costs = {"backup": ours.crowd("backup", "--output", backup)}
    costs["restore"] = (restored := bench.install(database)).crowd("restore", backup)
    costs["check_data"] = restored.crowd("check_data")
    return [
        {"command": command, "database": database, "answers": answers, "seconds": cost.seconds}
        | {"CPU seconds": cost.cpu, "peak MB": cost.megabytes}
        for command, cost in costs.items()
    ]
