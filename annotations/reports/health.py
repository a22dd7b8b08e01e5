"""Whether this machine can take answers, and whether background work is being done."""

import shutil
from datetime import timedelta

from django.conf import settings
from django.db import Error
from django.utils import timezone

from annotations.models import Assignment, Job

LEAST_FREE_BYTES = 10_000_000
LATE = timedelta(minutes=5)


def health() -> dict[str, str]:
    """Each part is "ok", or says what is wrong. Three indexed look-ups, whatever the size."""
    full = shutil.disk_usage(settings.CROWD_HOME).free < LEAST_FREE_BYTES
    parts = {"database": "ok", "disk": "full" if full else "ok"}
    try:
        return parts | {"background": "late" if _is_late() else "ok"}
    except Error:
        return parts | {"database": "unreachable", "background": "unknown"}


def _is_late() -> bool:
    now = timezone.now()
    since = now - LATE - timedelta(seconds=max(settings.SCHEDULE.values()))
    if Assignment.objects.filter(state=Assignment.State.STARTED, deadline__lt=since).exists():
        return True
    waiting = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])
    return waiting.exists() and not waiting.filter(alive_at__gt=now - LATE).exists()
