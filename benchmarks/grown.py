"""Fill an empty installation with a study of so many answers, by SQL alone.

    python -m benchmarks.grown ANSWERS PASSWORD

There is a pivot for every 10 answers and a worker for every 200. Hindi descriptions by link make
half of the answers, Tamil ones by link a fifth, Tamil ones on MTurk a tenth, and ratings a fifth.
In every 100 tasks by link one is held, two are rejected and two were abandoned. The last fifth of
their rewards is owed.
"""

# ruff: noqa: E402
import sys
from datetime import timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

import django

from benchmarks import samples
from benchmarks.processes import HOST, free_port

django.setup()

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.utils import timezone

from annotations import models as app
from annotations.actions.campaigns import terms
from annotations.actions.content import storage
from annotations.actions.installation import accounts
from annotations.actions.quality import controls
from annotations.models.postings import Posting, Submission
from annotations.models.roles import Role

SIZE = 5  # items in a task
PAGE, TEXTS = f"(i / {SIZE})", 997
ON_SQLITE = connection.vendor == "sqlite"
NOW = timezone.now()


def fill(model: Any, count: int, where: str = "true", fixed: Any = None, **sql: object) -> int:
    """Add a row for each i below `count`, with SQL for some columns. Return the id where i is 0."""
    first = (model.objects.aggregate(last=models.Max("pk"))["last"] or 0) + 1
    sql["id"] = f"{first} + i"
    rest = [field for field in model._meta.concrete_fields if field.column not in sql]
    same = [
        f.get_db_prep_save((fixed or {}).get(f.name, f.get_default()), connection) for f in rest
    ]
    columns = ", ".join(f'"{name}"' for name in [*sql, *(field.column for field in rest)])
    chosen = ", ".join(
        [*(str(value).replace("%", "%%") for value in sql.values()), *["%s"] * len(rest)]
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {model._meta.db_table} ({columns}) WITH RECURSIVE numbers(i) AS "
            f"(SELECT 0 UNION ALL SELECT i + 1 FROM numbers WHERE i + 1 < {count}) "
            f"SELECT {chosen} FROM numbers WHERE {where.replace('%', '%%')}",
            same,
        )
    return first


def text(language: str) -> str:
    return f"(SELECT text FROM texts WHERE language = '{language}' AND n = i % {TEXTS})"


def as_json(sql: str) -> str:
    return sql if ON_SQLITE else f"CAST({sql} AS jsonb)"


def fate(turn: str, campaign: app.Campaign) -> str:
    if campaign.recruiter != "link":
        return "'counted'"
    return (
        f"(CASE WHEN {turn} % 100 = 7 THEN 'held' WHEN {turn} % 50 = 23 THEN 'excluded' "
        f"WHEN {turn} % 50 = 41 THEN 'expired' ELSE 'counted' END)"
    )


def add_work(campaign: app.Campaign, tasks: int, pivots: int) -> None:
    state, cents, by_link = fate("i", campaign), 10, campaign.recruiter == "link"
    holds, people = f"{state} IN ('held', 'counted')", max(tasks // 40, 1)
    code = f"'{campaign.pk}-' || i"
    who = {"recruiter": campaign.recruiter, "confirmed_at": NOW, "language": campaign.language}
    worker = fill(
        app.Worker, people, fixed=who, remote_id=code, code=code, payee=code, payee_key=code
    )
    ours = {"campaign_id": campaign.pk}
    free = f"CAST(NOT {holds} AS integer)"
    task = fill(app.Task, tasks, **ours, number="i + 1", places=1, open_places=free)
    times = dict.fromkeys(["deadline", "grace_until", "submitted_at"], NOW)
    turn = fill(
        app.Assignment,
        tasks,
        fixed=times
        | {"started_at": NOW - timedelta(minutes=5), "time_worked": timedelta(minutes=5)},
        **ours,
        task_id=f"{task} + i",
        worker_id=f"{worker} + i % {people}",
        state=state,
        holds_place=holds,
        reserved=f"CAST({holds} AS integer) * {cents}",
    )
    about = {"assignment_id": f"{turn} + i"}
    logged = {"worker_id": f"{worker} + i % {people}", "action": f"'assignment.' || {state}"}
    fill(app.Event, tasks, fixed={"actor": "system"}, **ours, **about, **logged)
    token = f"substr('{0:032}' || ({turn} + i), length('' || ({turn} + i)) + 1)"
    fill(
        app.Payment,
        tasks,
        f"{state} IN ('counted', 'excluded')",
        {"currency": campaign.currency, "reference": "sheet" * by_link},
        **about,
        amount=cents,
        token=token if ON_SQLITE else f"CAST({token} AS uuid)",
        state=f"CASE WHEN {state} = 'excluded' THEN 'refused' "
        f"WHEN i < {tasks * (0.8 if by_link else 1)} THEN 'confirmed' ELSE 'owed' END",
    )
    if not by_link:
        over = {"places": 1, "remote_places": 1, "state": "stopped", "finished": True}
        ids = {"token": code, "remote_id": code, "task_id": f"{task} + i"}
        posting = fill(Posting, tasks, fixed=over, **ours, **ids)
        paid = {"status": "approved", "verdict": "approved", "fills_place": True}
        fill(Submission, tasks, fixed=paid, **about, posting_id=f"{posting} + i", remote_id=code)
    add_answers(campaign, tasks * SIZE, pivots, task, turn)
    campaign.budget = Decimal(tasks)
    campaign.committed = campaign.assignments.aggregate(sum=models.Sum("reserved"))["sum"]
    campaign.save()


def add_answers(campaign: app.Campaign, count: int, pivots: int, task: int, turn: int) -> None:
    rating, pivot, state = campaign.kind == "rate", f"1 + i % {pivots}", fate(PAGE, campaign)
    shown = {"pivot_id": pivot}
    if rating:
        shown = {"first_id": pivot, "second_id": f"{pivots} + {pivot}"}
    place = {"task_id": f"{task} + {PAGE}", "position": f"i % {SIZE}", "scene_id": pivot}
    item = fill(app.Item, count, condition="'gif'", **place, **shown)
    given = f"{state} <> 'expired'"
    sentence = text(campaign.language)
    value = (
        """'{"score": ' || (1 + i % 7 % 5) || '}'"""
        if rating
        else (f"""'{{"text": "' || {sentence} || '"}}'""")
    )
    theirs = {"assignment_id": f"{turn} + {PAGE}"}
    slot = {"position": f"1 + i % {SIZE}", "item_id": f"{item} + i"}
    answer = fill(app.Answer, count, given, **theirs, **slot, value=as_json(value))
    if rating:
        pool = app.Control.objects.aggregate(first=models.Min("pk"), size=models.Count("pk"))
        state = fate("i", campaign)
        fill(
            app.Answer,
            count // SIZE,
            f"{state} <> 'expired'",
            assignment_id=f"{turn} + i",
            position=SIZE + 1,
            control_id=f"{pool['first']} + i % 997 % {pool['size']}",
            value=as_json(
                f"""CASE {state} WHEN 'excluded' THEN '{{"score": 1}}' ELSE '{{"score": 5}}' END"""
            ),
        )
    else:
        kind = {"language": campaign.language, "origin": "worker"}
        fill(
            app.Sentence,
            count,
            given,
            kind,
            pivot_id=pivot,
            answer_id=f"{answer} + i",
            text=sentence,
        )


@transaction.atomic
def grow(answers: int) -> None:
    if not ON_SQLITE:  # checking each foreign key takes minutes; check_data is run afterwards
        connection.cursor().execute("SET LOCAL session_replication_role = replica")
    accounts.create("owner", sys.argv[2], Role.OWNER, actor="command")
    collection, pivots = app.Collection.objects.create(name="default"), answers // 10
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE TEMP TABLE texts (language text, n integer, text text, UNIQUE (language, n))"
        )
        for tag in samples.PARTS:
            rows = [(tag, *row) for row in enumerate(islice(samples.sentences(tag), TEXTS))]
            cursor.executemany("INSERT INTO texts VALUES (%s, %s, %s)", rows)
    ready = {
        "split": "train",
        "published": True,
        "preview": storage.keep(b"", ".mp4"),
        "width": 32,
        "height": 24,
    }
    score = "i % 9973 * 7919 % 9973 / 9973.0"
    fill(
        app.Pivot,
        pivots,
        fixed=ready,
        collection_id=collection.pk,
        key="i || '.gif'",
        overlap_f1=score,
    )
    english = {"language": "en", "origin": "import"}
    fill(app.Sentence, 3 * pivots, fixed=english, pivot_id=f"1 + i % {pivots}", text=text("en"))
    for share, asked in (
        (0.5, {"lang": "hi"}),
        (0.2, {"lang": "hi", "task": "rate"}),
        (0.1, {"lang": "ta", "name": "ta-mturk"}),
        (0.2, {"lang": "ta"}),
    ):
        campaign, _ = terms.draft(collection, asked | {"reward": "0.10"})
        if campaign.name == "ta-mturk":
            # It is at rest, so nothing should call its marketplace, and nothing answers there.
            campaign.recruiter = "mturk"
            campaign.options["endpoint"] = f"http://{HOST}:{free_port()}"
        campaign.save()
        controls.stock(campaign)
        add_work(campaign, int(answers * share) // SIZE, pivots)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)


if __name__ == "__main__":
    grow(int(sys.argv[1]))
    if not ON_SQLITE:
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would have
