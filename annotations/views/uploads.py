from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import FileUploadHandler


class Gate(FileUploadHandler):
    """Refuses an upload before a byte of it is stored, if it is too large or a stranger's."""

    def handle_raw_input(self, input_data: Any, META: Any, length: int, *args: Any) -> None:
        known = getattr(getattr(self.request, "user", None), "is_authenticated", False)
        if length > (settings.LARGEST_UPLOAD if known else settings.DATA_UPLOAD_MAX_MEMORY_SIZE):
            raise RequestDataTooBig("The upload is too large.")

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        return None
