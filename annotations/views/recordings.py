"""A voice is personal data. Here it is played to its speaker and its transcribers only."""

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import timezone
from django.views.decorators.http import require_safe

from annotations.actions.work import offers, recordings
from annotations.actions.work.transitions import UNANSWERED, State
from annotations.models import Recording, Worker
from annotations.recruiters import link
from annotations.views import media


@require_safe
def listen(request: HttpRequest, token: str, pk: int) -> HttpResponseBase:
    try:
        code = link.listening_signer().unsign(token)
    except signing.BadSignature:
        raise Http404 from None
    worker = Worker.objects.filter(code=code, erased_at=None, blocked=False).first()
    recording = Recording.objects.select_related("assignment").filter(pk=pk).first()
    if not (worker and recording):
        raise Http404
    if recording.assignment.worker_id != worker.pk and not _is_transcribing(worker, recording):
        raise Http404
    return play(request, recording)


def _is_transcribing(worker: Worker, recording: Recording) -> bool:
    """Until they have sent the task, or can no longer be paid for it."""
    theirs = worker.assignments.filter(
        state__in=UNANSWERED, task__items__recording=recording, task__items__withdrawn=False
    )
    return any(
        # A marketplace keeps its own time, and its late work cannot be renewed.
        each.state == State.STARTED or timezone.now() < each.grace_until
        if each.campaign.via.marketplace
        else offers.promise(each).name != "gone"
        for each in theirs
    )


def play(request: HttpRequest, recording: Recording) -> HttpResponseBase:
    """For someone who may hear it."""
    if not (name := recordings.playable(recording)):
        raise Http404
    return media.private(request, name, "audio/mpeg")
