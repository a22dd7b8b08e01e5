import time
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from storages.backends.s3 import S3Storage


class Bucket(S3Storage):
    """A private bucket. Media goes through our own view, so the pages need no other origin."""

    def url(self, name: str, *args: Any, **kwargs: Any) -> str:
        return settings.MEDIA_URL + name

    def read_range(self, name: str, start: int, stop: int, block: int) -> Iterator[bytes]:
        """`open` would fetch the whole file for any part of it."""
        if start == stop:
            return
        stored = self.bucket.Object(self._normalize_name(name))
        with stored.get(Range=f"bytes={start}-{stop - 1}")["Body"] as body:
            yield from iter(lambda: body.read(block), b"")

    def delete_older(self, prefix: str, seconds: float) -> None:
        for stored in self.bucket.objects.filter(Prefix=prefix):
            # With no age given, a difference between the clocks must not spare a file.
            if not seconds or stored.last_modified.timestamp() <= time.time() - seconds:
                stored.delete()
