from collections.abc import Callable
from typing import Any

from django.core.handlers.base import BaseHandler
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponseBase
from django.middleware.clickjacking import XFrameOptionsMiddleware
from django.middleware.common import CommonMiddleware
from django.middleware.gzip import GZipMiddleware

from annotations.lib.csp import policy

View = Callable[[HttpRequest], HttpResponseBase]
WORKERS = ("/w/", "/c/", "/s/", "/m/", "/media/")
TEXT = ("text/", "application/json", "application/x-ndjson", "image/svg")


class CompressText(GZipMiddleware):
    """Video and images are compressed already, and gzip would break their range requests."""

    def process_request(self, request: HttpRequest) -> None:
        # Compressing makes an ETag weak. WhiteNoise would not know it again, and resend the file.
        if tag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = tag.removeprefix("W/")

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.status_code != 206 and response.get("Content-Type", "").startswith(TEXT):
            return super().process_response(request, response)
        return response


def worker_routes(get_response: View) -> View:
    """Workers have no session, account or messages, so they skip the middleware that follows."""
    views: Any = BaseHandler()
    views._view_middleware = views._template_response_middleware = views._exception_middleware = []
    guarded: Any = convert_exception_to_response
    short: Any = XFrameOptionsMiddleware(guarded(CommonMiddleware(guarded(views._get_response))))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return (short if request.path_info.startswith(WORKERS) else get_response)(request)

    return middleware


def content_security_policy(get_response: View) -> View:
    strict = policy()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", strict)
        return response

    return middleware
