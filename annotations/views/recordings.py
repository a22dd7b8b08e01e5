"""A voice is personal data. Here it is played to its speaker and its transcribers only."""

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from annotations.actions.work import recordings
from annotations.models import Item, Recording, Worker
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
    given = Item.objects.filter(recording=pk, withdrawn=False, task__assignments__worker=worker)
    if recording.assignment.worker_id != worker.pk and not given.exists():
        raise Http404
    return play(request, recording)


def play(request: HttpRequest, recording: Recording) -> HttpResponseBase:
    """For someone who may hear it."""
    if not (name := recordings.playable(recording)):
        raise Http404
    return media.private(request, name, "audio/mpeg")
