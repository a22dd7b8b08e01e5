"""The calls that Turkle's admin pages make."""

import json
import sys
from pathlib import Path

import django
from stopwatch import stopwatch

django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402
from turkle.models import Batch, Project, Task, TaskAssignment  # noqa: E402


def load(catalogue: str, workers: str) -> None:
    call_command("migrate", verbosity=0)
    sessions = []
    for number in range(int(workers)):
        client = Client()
        client.force_login(User.objects.create(username=f"w{number}"))
        sessions.append(client.session.session_key)
    Path("sessions.json").write_text(json.dumps(sessions))
    page = '<img src="${gif}"><textarea name="text"></textarea>'
    project = Project.objects.create(name="bench", html_template=page)
    with stopwatch(), transaction.atomic(), Path(catalogue).open(encoding="utf-8") as file:
        Batch.objects.create(project=project, name="bench").create_tasks_from_csv(file)
    connection.cursor().execute("ANALYZE")


def fill(text: str) -> None:
    done = {"assigned_to": User.objects.last(), "answers": {"text": text}, "completed": True}
    answers = (TaskAssignment(task=task, **done) for task in Task.objects.all())
    TaskAssignment.objects.bulk_create(answers, batch_size=1000)
    Task.objects.update(completed=True)
    connection.cursor().execute("ANALYZE")


def export() -> None:
    with stopwatch(), Path("export.csv").open("w", encoding="utf-8", newline="") as file:
        Batch.objects.get().to_csv(file)


globals()[sys.argv[1]](*sys.argv[2:])
