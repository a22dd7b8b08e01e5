from typing import Any

from django.conf import settings
from django.core import signing
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import FileUploadHandler

from annotations.lib.media.sound import MAX_TASK_BYTES
from annotations.models import Assignment
from annotations.recruiters import link

FORM_BYTES = 1_000_000  # the rest of a task's form, beside its recordings


def allowance(path: str) -> int:
    """The most that a request may bring with no account: more for a worker who has to speak."""
    _, area, token, *_ = [*path.split("/"), "", ""]
    spoken = Assignment.objects.filter(campaign__options__answer="speech", worker__erased_at=None)
    if area == "w" and spoken.filter(**_signed(token)).exists():
        return MAX_TASK_BYTES + FORM_BYTES
    return settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def _signed(token: str) -> dict[str, Any]:
    """A filter for the assignments that a link or a marketplace's turn stands for."""
    if holder := link.holder(token):
        return {"worker": holder.person}
    try:
        return {"pk": link.turn_signer().unsign(token).partition("-")[2]}
    except signing.BadSignature:
        return {"pk": None}


class Gate(FileUploadHandler):
    """Refuses an upload before a byte of it is stored, if it is too large or a stranger's."""

    def handle_raw_input(self, input_data: Any, META: Any, length: int, *args: Any) -> None:
        known = getattr(getattr(self.request, "user", None), "is_authenticated", False)
        usual = settings.LARGEST_UPLOAD if known else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length > usual and (known or length > allowance(META["PATH_INFO"])):
            raise RequestDataTooBig("The upload is too large.")

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        return None
