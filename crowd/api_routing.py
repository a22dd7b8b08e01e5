from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers

from crowd.middleware import View


def middleware(get_response: View) -> View:
    """Give /api/ its own routes: any command that prints a link imports all of crowd.urls."""

    def route(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/"):
            return get_response(request)
        request.urlconf = "crowd.api_urls"  # type: ignore[attr-defined]
        response = get_response(request)
        add_never_cache_headers(response)
        return response

    return route
