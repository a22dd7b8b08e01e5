"""Pivots' files, with the range requests that Safari needs before it plays a video."""

import re
from collections.abc import Iterator

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from annotations.actions.content import storage

TYPES = {
    **{name: f"image/{name}" for name in ("gif", "png", "webp", "avif", "heic", "bmp", "tiff")},
    **{name: f"video/{name}" for name in ("mp4", "webm")},
    "avi": "video/x-msvideo",
    "jpg": "image/jpeg",
    "mkv": "video/x-matroska",
    "mp3": "audio/mpeg",  # the owner's, who reads a campaign's texts aloud
}
# Only pivots are public, whatever else the storage holds.
NAME = re.compile(rf"pivots/[0-9a-f]{{2}}/(\w{{64,80}})\.({'|'.join(TYPES)})", re.ASCII)
RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")
BLOCK = 256 * 1024


@require_safe
def serve(request: HttpRequest, name: str) -> HttpResponseBase:
    match = NAME.fullmatch(name)
    if not match or not default_storage.exists(name):
        raise Http404
    etag = f'"{match[1]}"'
    response = get_conditional_response(request, etag) or _content(
        request, name, etag, TYPES[match[2]]
    )
    if response.status_code < 400:
        # The name is the content's checksum, so a copy never goes stale.
        response["Cache-Control"] = "public, max-age=31536000, immutable"
        response["ETag"] = etag
    response["Accept-Ranges"] = "bytes"
    return response


def private(request: HttpRequest, name: str, content_type: str) -> HttpResponseBase:
    """Any stored file, for someone who may have it. No cache keeps it."""
    if not default_storage.exists(name):
        raise Http404
    response = _content(request, name, "", content_type)
    response["Cache-Control"], response["Accept-Ranges"] = "private, no-store", "bytes"
    return response


def _content(request: HttpRequest, name: str, etag: str, content_type: str) -> HttpResponseBase:
    size = default_storage.size(name)
    current = request.headers.get("If-Range", etag) == etag
    part = _span(request.headers.get("Range", ""), size) if current else None
    start, stop = part or (0, size)
    if part and start >= stop:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    blocks = _blocks(name, start, stop) if request.method == "GET" else ()
    response = StreamingHttpResponse(blocks, content_type, status=206 if part else 200)
    response["Content-Length"] = stop - start
    if part:
        response["Content-Range"] = f"bytes {start}-{stop - 1}/{size}"
    return response


def _blocks(name: str, start: int, stop: int) -> Iterator[bytes]:
    """Each is fetched apart, so a slow phone keeps no file or connection to the bucket open."""
    for offset in range(start, stop, BLOCK):
        yield b"".join(storage.blocks(name, offset, min(stop, offset + BLOCK)))


def _span(header: str, size: int) -> tuple[int, int] | None:
    """None for several ranges or a malformed one, which get the whole file."""
    match = RANGE.fullmatch(header)
    first, last = match.groups() if match else ("", "")
    if not first:
        return (max(0, size - int(last)), size) if last else None
    if not last:
        return int(first), size
    return (int(first), min(size, int(last) + 1)) if int(first) <= int(last) else None
