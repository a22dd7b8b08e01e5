"""Jobs that only read: a page's figures, a draft's cost, a file to download."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from annotations.actions import handover, jobs
from annotations.models import Job

PREFIX = "Working out: "  # of their titles


def start(what: str, function: Callable[..., Any], /, *, actor: str, **arguments: Any) -> Job:
    _all().filter(created_at__lt=timezone.now() - timedelta(seconds=handover.KEPT_SECONDS)).delete()
    return jobs.start(PREFIX + what, function, actor=actor, **arguments)


def run_queued() -> None:
    """A lane of their own, so that no page waits behind a long import or download."""
    jobs.run_queued(PREFIX)


def forget() -> None:
    """After an erasure: any of them, or any waiting download, may hold the worker's text."""
    for result in Job.objects.filter(result__has_key="file").values_list("result", flat=True):
        handover.discard(result["file"])
    _all().filter(state=Job.State.DONE).delete()
    Job.objects.filter(result__has_key="quotes_workers").delete()


def _all() -> QuerySet[Job]:
    return Job.objects.filter(title__startswith=PREFIX)
