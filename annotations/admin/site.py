"""The admin site, and how a page joins it. It registers no model, so no form edits a row."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.shortcuts import render as render_template
from django.urls import URLPattern, path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotations.lib import advice
from annotations.lib.errors import Refused
from annotations.models.roles import Role, languages_of, may, role_of

View = Callable[..., HttpResponseBase]


class Link(NamedTuple):
    """An entry in the sidebar. `icon` is a Material Symbols name."""

    label: str
    icon: str
    section: str = "Study"
    order: int = 50


class Page(NamedTuple):
    pattern: URLPattern
    see: Role | None
    change: Role | None
    link: Link | None
    limited: bool


class Answered(Exception):
    """Ends a view early with this response."""

    def __init__(self, response: HttpResponse) -> None:
        self.response = response


class Site(admin.AdminSite):
    site_title = site_header = "PivotCrowd"
    pages: dict[str, Page] = {}

    def get_urls(self) -> list[Any]:
        return [page.pattern for page in self.pages.values()]

    def has_permission(self, request: HttpRequest) -> bool:
        return may(request.user, Role.READ_ONLY)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        only = languages_of(request.user)
        links = sorted(
            (page.link.order, reverse(f"admin:{name}"), page.link)
            for name, page in self.pages.items()
            if page.link and page.see and may(request.user, page.see) and (page.limited or not only)
        )
        within = [url for _, url, _ in links if request.path.startswith(url)]
        here = max(within, key=len, default="")
        if here == reverse("admin:index") != request.path:
            here = ""
        return {
            "navigation": [
                {**link._asdict(), "url": url, "here": url == here} for _, url, link in links
            ],
            "role": role_of(request.user),
            "only_languages": only,
            "is_owner": may(request.user, Role.OWNER),
            "is_reviewer": may(request.user, Role.REVIEWER),
        }


site = Site()


def page(
    route: str,
    name: str,
    *,
    see: Role | None = Role.READ_ONLY,
    change: Role | None = Role.OWNER,
    link: Link | None = None,
    limited: bool = False,
) -> Callable[[View], View]:
    """Serve a view at /admin/<route> as admin:<name>. A GET needs `see`, and a POST `change`.

    A reviewer who is limited to languages reaches only the views that say they are `limited`.
    A Refused is shown to the person: after a POST, on the page that they came from.
    """

    def register(view: View) -> View:
        @never_cache
        @require_http_methods(["GET", "HEAD", "POST"])
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            least = change if request.method == "POST" else see
            if least and not site.has_permission(request):
                return redirect_to_login(request.get_full_path(), reverse("admin:login"))
            if least and not may(request.user, least):
                return notice(request, "Not for your role", f"This needs the {least} role.", 403)
            if least and not limited and languages_of(request.user):
                if name == "index":
                    return redirect("admin:review")
                return notice(request, "Not for your role", "You review your languages only.", 403)
            try:
                if "%00" in request.get_full_path():
                    raise Http404
                with advice.speaking_to("page"):
                    return view(request, **kwargs)
            except Answered as early:
                return early.response
            except Http404:
                return notice(request, "Not found", "There is nothing at this address.", 404)
            except Refused as refusal:
                if request.method != "POST":
                    return notice(
                        request, "That cannot be done yet", str(refusal), 400, **next_step(refusal)
                    )
                with advice.speaking_to("page"):
                    messages.error(request, advice.explain(refusal))
                return back(request)

        site.pages[name] = Page(path(route, guarded, name=name), see, change, link, limited)
        return view

    return register


def render(
    request: HttpRequest, template: str, title: str, status: int = 200, **context: Any
) -> HttpResponse:
    context = {**site.each_context(request), "title": title, **context}
    return render_template(request, template, context, status=status)


def notice(request: HttpRequest, title: str, text: str, status: int, **more: Any) -> HttpResponse:
    return render(request, "dashboard/notice.html", title, status, text=text, **more)


def next_step(refusal: Refused) -> dict[str, Any]:
    """The context of dashboard/next_step.html."""
    return {"next_step": advice.OPERATIONS.get(refusal.next)}


def back(request: HttpRequest, message: str = "") -> HttpResponse:
    """Return to the page that a form was on."""
    if message:
        messages.success(request, message)
    came_from = request.POST.get("back") or request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(came_from, {request.get_host()})
    return redirect(came_from if ours else "admin:index")


def actor(request: HttpRequest) -> str:
    return request.user.get_username()
