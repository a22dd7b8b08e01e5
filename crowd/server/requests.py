"""Reading a request to its end before Django sees it."""

import asyncio
import io
import sys
from contextlib import suppress
from functools import partial
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.exceptions import RequestDataTooBig
from django.core.handlers.wsgi import WSGIRequest
from django.db import close_old_connections
from django.http import HttpResponse
from rest_framework.exceptions import APIException
from uvicorn._types import ASGIReceiveCallable, HTTPScope

from annotations.api.access import Bearer
from annotations.views import uploads
from crowd import proxies
from crowd.server.threads import Pool

Environ = dict[str, Any]
IN_MEMORY = 256 * 1024  # of a body or a reply; a larger one goes to a temporary file


class TooLarge(io.RawIOBase):
    """In place of a body that was not taken, so that each interface refuses in its own way."""

    def readinto(self, buffer: Any) -> int:
        raise RequestDataTooBig("The request is too large.")


def environ_of(scope: HTTPScope) -> Environ:
    host, port = scope["server"] or ("localhost", 80)
    environ: Environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.url_scheme": "http",
        "wsgi.input": TooLarge(),
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope["headers"]:
        # X_Forwarded_For would pass for X-Forwarded-For. Chunks are joined before Django reads.
        if b"_" in name or name == b"transfer-encoding":
            continue
        key, text = name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
        key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
        joint = "; " if key == "HTTP_COOKIE" else ","
        environ[key] = environ[key] + joint + text if key in environ else text
    return environ


async def read_body(
    environ: Environ, receive: ASGIReceiveCallable, body: IO[bytes], pool: Pool
) -> bool:
    """Put the body in `environ`, unless it is too large. False if the client left first."""
    declared, size, more = int(environ.get("CONTENT_LENGTH", 0)), 0, True
    limit, asked = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, False
    while True:
        if max(declared, size) > limit and not asked:
            asked = True
            limit = await pool.run(partial(_limit, environ))
        if max(declared, size) > limit:
            environ["CONTENT_LENGTH"] = str(max(declared, size))
            return True
        if not more:
            body.seek(0)
            environ.update({"wsgi.input": body, "CONTENT_LENGTH": str(size)})
            return True
        message = await receive()
        if message["type"] != "http.request":
            return False
        size, more = size + len(message["body"]), message["more_body"]
        if size <= IN_MEMORY:
            body.write(message["body"])
        else:
            await asyncio.to_thread(body.write, message["body"])


def _limit(environ: Environ) -> int:
    """Asked before a large body is stored, or any stranger could fill the disk."""
    close_old_connections()
    if _has_account(environ):
        return settings.LARGEST_UPLOAD
    return uploads.allowance(environ["PATH_INFO"])


def _has_account(environ: Environ) -> bool:
    request = WSGIRequest(environ.copy())
    proxies.resolve(request)
    with suppress(APIException):
        if Bearer().authenticate(request):
            return True
    SessionMiddleware(lambda _: HttpResponse()).process_request(request)
    return auth.get_user(request).is_authenticated
