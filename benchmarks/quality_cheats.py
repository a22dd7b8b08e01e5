"""The figures of benchmarks/quality.py on cheats. Work goes through the product's own actions."""

import csv
import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from django.db import transaction
from django.utils import timezone

from annotations.actions.quality import rescreening, screening
from annotations.actions.work import submitting
from annotations.lib.rules import Rules, script_share
from annotations.lib.text import clean
from annotations.lib.writing.rows import batches
from annotations.models import Answer, Assignment, Campaign, Collection, Item, Pivot, Task, Worker
from benchmarks.quality_pairs import multi30k, rows, show

CHEATS = ("english", "garbage", "lorum ipsum", "spam")
ALL_CHEATS = "the four kinds of cheating"
SYNC_EVERY = 20  # tasks


class Page(NamedTuple):
    worker: str
    seconds: float
    texts: Sequence[str]


@transaction.atomic
def replay(
    pages: Iterable[Page], tag: str, kind: str = "describe"
) -> tuple[list[set[str]], list[float]]:
    """Submit pages in turn, past the form's rules. Return each one's signals and screening time."""
    name, now = "replay", timezone.now()
    collection = Collection.objects.create(name=name)
    campaign = Campaign.objects.create(
        collection=collection, name=name, kind=kind, language=tag, recruiter="link", reward=0
    )
    pivot = Pivot.objects.create(collection=collection, key="any")
    screen, raised, seconds = screening.screen, [], []

    def timed(assignment: Assignment, answers: list[Answer]) -> screening.Screened:
        start = time.process_time()
        found = screen(assignment, answers)
        seconds.append(time.process_time() - start)
        return found

    for number, page in enumerate(pages):
        worker, _ = Worker.objects.get_or_create(recruiter="link", remote_id=page.worker)
        task = Task.objects.create(campaign=campaign, number=number, places=1, open_places=1)
        item = Item.objects.create(task=task, position=0, pivot=pivot)
        assignment = Assignment.objects.create(
            campaign=campaign,
            task=task,
            worker=worker,
            started_at=timezone.now() - timedelta(seconds=page.seconds),
            deadline=now,
            grace_until=now + timedelta(days=1),
        )
        answers = [
            Answer(position=n, item=item, value={"text": clean(text, tag)})
            for n, text in enumerate(page.texts)
        ]
        with patch.object(screening, "screen", timed):
            submitting.submit(assignment, answers)
        raised.append({flag["signal"] for flag in assignment.flags})
        if number % SYNC_EVERY == 0:
            rescreening.learn_spelling()
    transaction.set_rollback(True)
    return raised, seconds


def dutch_signals(data: Path, tag: str) -> dict[str, list[set[str]]]:
    """By their authors' label, the signals on each sentence's task."""
    tasks = defaultdict(list)
    with (data / "dutch-captions" / "answers.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            start, end = (
                datetime.strptime(row[name] + "Z", "%m/%d/%Y %H:%M:%S%z")
                for name in ("started", "submitted")
            )
            tasks[end, start, row["worker"]].append(row)
    order = sorted(tasks)
    pages = [
        Page(
            worker,
            (end - start).total_seconds(),
            [row["sentence"] for row in tasks[end, start, worker]],
        )
        for end, start, worker in order
    ]
    found = defaultdict(list)
    for key, signals in zip(order, replay(pages, tag)[0], strict=True):
        for row in tasks[key]:
            found[row["label"]].append(signals)
    return {**found, ALL_CHEATS: [signals for label in CHEATS for signals in found[label]]}


def share_held(sentences: list[set[str]]) -> float:
    return statistics.fmean(map(bool, sentences))


def dutch(data: Path) -> None:
    # "qaa" is a tag for private use, which no model can know.
    known, unknown = (dutch_signals(data, tag) for tag in ("nl", "qaa-Latn"))
    show(
        "Dutch captions in the order they came: % of sentences held, by their authors' label",
        [
            [
                label,
                len(sentences),
                *(f"{100 * share_held(found[label]):.1f}" for found in (known, unknown)),
                _listed(Counter(signal for signals in sentences for signal in signals)),
            ]
            for label, sentences in sorted(known.items())
        ],
        ["label", "sentences", "as Dutch", "as a language no model knows", "signals, as Dutch"],
    )


def honest(data: Path) -> None:
    """These sets name no writers, so their sentences are dealt at random to twenty."""

    def lines(name: str) -> list[str]:
        return (data / "parallel" / name).read_text(encoding="utf-8").splitlines()

    hindi = [text for _, text in rows(data / "hindi-captions" / "hi.tsv")]
    tgif = [text for _, text in rows(data / "tgif" / "three-descriptions.tsv")]
    raw = [text for row in rows(data / "tgif" / "raw-crowd-sentences.tsv") for text in row[2:]]
    sets = [
        # The form refuses the rest, which are in Latin letters.
        ("Hindi captions in Devanagari", "hi", "describe", [t for t in hindi if _devanagari(t)]),
        ("Tamil, Tatoeba", "ta", "describe", lines("tatoeba.tam-eng.tam")),
        ("Tamil, Wikipedia", "ta", "translate", lines("test.ta-en.ta")),
        ("English, TGIF", "en", "describe", tgif),
        ("English, TGIF before checking", "en", "describe", list(filter(None, raw))),
        ("English, crowd translations", "en", "translate", lines("test.hi-en.en.0")),
    ]
    table: list[list[object]] = []
    for name, tag, kind, texts in sets:
        random.Random(0).shuffle(texts)
        pages = [Page(str(n % 20), 300, page) for n, page in enumerate(batches(texts, 5))]
        raised, seconds = replay(pages, tag, kind)
        reasons = Counter(signal for signals in raised for signal in signals)
        table.append(
            [
                name,
                len(pages),
                sum(map(bool, raised)),
                _listed(reasons),
                f"{1000 * statistics.median(seconds):.1f}",
            ]
        )
    show("Honest work", table, ["set", "tasks", "held", "signals", "CPU ms to screen one"])


def growth(data: Path) -> None:
    pages = [
        Page(str(n % 20), 300, page) for n, page in enumerate(batches(multi30k(data, "de"), 5))
    ]
    raised, seconds = replay(pages, "de")
    show(
        f"Screening {len(pages):,} tasks of German Multi30k ({sum(map(bool, raised))} held)",
        [[f"{1000 * statistics.median(part):.1f}" for part in (seconds[200:400], seconds[-200:])]],
        ["CPU ms, tasks 201 to 400", "the last 200"],
    )


def _devanagari(text: str) -> bool:
    return script_share(text, "Deva") >= Rules.min_script_share


def _listed(signals: Counter[str]) -> str:
    return ", ".join(f"{name} {number}" for name, number in signals.most_common())
