"""Long work, queued in the database so that it outlives the process that asked for it."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotations.actions import locks, own_files
from annotations.lib import progress
from annotations.lib.errors import Refused
from annotations.models import Job

logger = logging.getLogger(__name__)
State = Job.State
ATTEMPTS = 3  # so that a job which kills its process is not run for ever
LOCKS = 256  # a fixed set, since on SQLite each is a file
TRAINING = "Models: "  # begins the title of a job that may take days
STOPPED = "The server stopped. Start it again to finish."


def start(title: str, function: Callable[..., Any], *, actor: str, **arguments: Any) -> Job:
    """Queue `function(actor=actor, **arguments)`. Its arguments and its result dict are JSON."""
    path = f"{function.__module__}.{function.__name__}"
    return Job.objects.create(title=title[:200], function=path, arguments=arguments, actor=actor)


def run_queued(titled: str = "") -> None:
    """Run every job that nobody else is running, those of a process that died among them."""
    unfinished = _unfinished().filter(title__startswith=titled).exclude(title__startswith=TRAINING)
    last = 0
    while last := unfinished.filter(pk__gt=last).values_list("pk", flat=True).first() or 0:
        with locks.held(f"job-{last % LOCKS}", wait=False) as mine:
            if mine and (job := unfinished.filter(pk=last).first()):
                _take(job)


def run_training() -> None:
    """One at a time, in a lane of their own, so that no launch or import waits for a model."""
    waiting = _unfinished().filter(title__startswith=TRAINING)
    if waiting.exists():
        with locks.held("training", wait=False) as mine:
            while mine and (job := waiting.first()):
                _take(job)


def _unfinished() -> QuerySet[Job]:
    return Job.objects.filter(state__in=[State.QUEUED, State.RUNNING]).order_by("pk")


def _take(job: Job) -> None:
    # Money that a person agreed to once is never committed a second time without them.
    if job.attempts >= (1 if "agreed" in job.arguments else ATTEMPTS):
        job.state, job.error = State.FAILED, STOPPED
        job.save()
        return
    own_files.pull()
    job.state, job.attempts, job.alive_at = State.RUNNING, job.attempts + 1, timezone.now()
    job.save()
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
    except (InterfaceError, OperationalError):
        raise  # The database is away or full. The job stays unfinished, so it is tried again.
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
        with suppress(InterfaceError, OperationalError):
            Job.objects.filter(pk=job.pk).update(
                step=job.step, done=job.done, total=job.total, alive_at=timezone.now()
            )
    connection.close()
