from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

from annotations.lib.csp import policy

View = Callable[[HttpRequest], HttpResponseBase]
TEXT = ("text/", "application/json", "application/x-ndjson", "image/svg")


class CompressText(GZipMiddleware):
    """Video and images are compressed already, and gzip would break their range requests."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.status_code != 206 and response.get("Content-Type", "").startswith(TEXT):
            return super().process_response(request, response)
        return response


def content_security_policy(get_response: View) -> View:
    strict = policy()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", strict)
        return response

    return middleware
