"""The counts that phonetic typing fetches once, apart from any task."""

import json

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from annotations.models import Campaign
from annotations.reports.content.common_words import common_words

FRESH_FOR = 600  # seconds


@require_safe
def serve(request: HttpRequest, code: str) -> HttpResponse:
    def count() -> str:
        return json.dumps(common_words(campaign), ensure_ascii=False, separators=(",", ":"))

    campaign = get_object_or_404(Campaign, code=code)
    headers = {"Cache-Control": f"private, max-age={FRESH_FOR}", "X-Robots-Tag": "noindex"}
    text = cache.get_or_set(f"common-words:{campaign.code}", count, FRESH_FOR)
    return HttpResponse(text, "application/json", headers=headers)
