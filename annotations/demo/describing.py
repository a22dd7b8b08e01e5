"""Scripted workers who describe what they are shown with the sample sentences."""

import csv
from itertools import count
from pathlib import Path

from annotations.demo import worker
from annotations.demo.page import Row
from annotations.models import Pivot

TASKS_EACH = 2


def describe_all(link: str, language: str, samples: Path) -> tuple[int, int]:
    """Send workers until one finds nothing to do. Returns how many workers and tasks that was."""
    sentences: dict[str, str] = {}
    for path in samples.glob(f"{language}-*.tsv"):
        shown = Pivot.objects.filter(type=path.stem.partition("-")[2])
        with path.open(encoding="utf-8", newline="") as file:
            texts = dict(csv.reader(file, delimiter="\t"))
        # A page never names its pivots, so the script knows them by their media's address.
        sentences |= {pivot.preview_url: texts[pivot.key] for pivot in shown}

    def answer(row: Row) -> dict[str, str]:
        return {next(iter(row.fields)): sentences[row.media[0]]}

    done = []
    for number in count(1):
        payee = f"scripted-{language}-{number}@example.org"
        if not (tasks := worker.work(link, answer, payee=payee, most=TASKS_EACH)):
            break
        done.append(tasks)
    return len(done), sum(done)
