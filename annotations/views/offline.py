"""What a phone keeps so that it can open its tasks without signal, and the pages' script."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

from annotations.kinds.task_form import TaskForm
from annotations.lib.languages import resolve
from annotations.models import Worker
from annotations.recruiters import link
from annotations.templatetags import scripts
from annotations.views import pages, tasks
from annotations.views.visitors import by_token, home_url, identity, may_enter


@by_token
def page(request: HttpRequest, visitor: Worker, code: str) -> HttpResponse:
    """The task page with no task. Its script shows those that the phone has."""
    campaign = link.campaign(code)
    if campaign is None or not may_enter(visitor, campaign):
        return pages.lost_link(request, visitor.language, **identity(visitor))
    context = identity(visitor) | tasks.phone(visitor, campaign)
    response = pages.task_page(campaign, TaskForm(campaign, []), **context)
    response["Content-Security-Policy"] = tasks.POLICY
    return response


@by_token
def manifest(request: HttpRequest, visitor: Worker, code: str) -> HttpResponse:
    """Lets a phone put that page on its home screen."""
    if not (campaign := link.campaign(code)):
        raise Http404
    name = resolve(campaign.language).native_name
    icons = [
        {"src": static(f"work/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
        for size in (192, 512)
    ]
    described = {
        "name": " · ".join(filter(None, [name, visitor.name, "PivotCrowd"])),
        "short_name": visitor.name or name,
        "start_url": reverse("offline", args=[link.token(visitor), code]),
        "scope": home_url(visitor),
        "display": "standalone",
        "background_color": "#f7f4ee",
        "theme_color": "#0b6b62",
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json", headers=pages.HEADERS)


@require_safe
def script(request: HttpRequest, name: str) -> HttpResponse:
    text, version = scripts.joined(name)
    lasting = request.GET.get("v") == version
    kept = "public, max-age=31536000, immutable" if lasting else "no-cache"
    return HttpResponse(text, "text/javascript; charset=utf-8", headers={"Cache-Control": kept})
