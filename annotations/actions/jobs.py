"""Long work, queued in the database so that it outlives the process that asked for it."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import OperationalError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from annotations.lib import progress
from annotations.lib.errors import Refused
from annotations.models import Job

logger = logging.getLogger(__name__)
State = Job.State
# Generous, because on SQLite a job's own long transaction holds back its heartbeat.
SILENCE = timedelta(minutes=5)


def start(title: str, function: Callable[..., Any], *, actor: str, **arguments: Any) -> Job:
    """Queue `function(actor=actor, **arguments)`. Its arguments and its result dict are JSON."""
    path = f"{function.__module__}.{function.__name__}"
    return Job.objects.create(title=title[:200], function=path, arguments=arguments, actor=actor)


def run_queued() -> None:
    """Run every queued job that nobody else has taken."""
    silent = Job.objects.filter(state=State.RUNNING, alive_at__lt=timezone.now() - SILENCE)
    if silent.exists():
        silent.update(state=State.FAILED, error="The server stopped. Start it again to finish.")
    while job := Job.objects.filter(state=State.QUEUED).order_by("pk").first():
        mine = Job.objects.filter(pk=job.pk, state=State.QUEUED)
        if mine.update(state=State.RUNNING, alive_at=timezone.now()):
            _run(job)


def _run(job: Job) -> None:
    def note(step: str, done: int, total: int) -> None:
        job.step, job.done, job.total = step[:200], done, total

    finished = threading.Event()
    heart = threading.Thread(target=_beat, args=(job, finished), daemon=True)
    heart.start()
    listening = progress.listener.set(note)
    try:
        job.result = import_string(job.function)(actor=job.actor, **job.arguments) or {}
        job.state = State.DONE
    except Refused as refusal:
        job.state, job.error = State.FAILED, str(refusal)
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        job.state = State.FAILED
        job.error = f"An unexpected {type(error).__name__} stopped it. The server's log has more."
    finally:
        progress.listener.reset(listening)
        finished.set()
        heart.join()
    job.alive_at = timezone.now()
    job.save()


def _beat(job: Job, finished: threading.Event) -> None:
    """On a connection of its own, so that progress shows while the job is in a transaction."""
    while not finished.wait(0.5):
        with suppress(OperationalError):
            Job.objects.filter(pk=job.pk).update(
                step=job.step, done=job.done, total=job.total, alive_at=timezone.now()
            )
    connection.close()
