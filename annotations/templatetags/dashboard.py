"""The theme's components under short names, and the wording of figures."""

import re
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.urls import reverse

from annotations.lib.errors import Refused
from annotations.lib.languages import resolve

register = template.Library()

TONES = {
    "success": (
        "open",
        "counted",
        "done",
        "ready",
        "confirmed",
        "train",
        "passed",
        "yours",
        "paid",
        "marked",
    ),
    "warning": (
        "waiting",
        "paused",
        "held",
        "unconfirmed",
        "owed",
        "unknown",
        "no payee",
        "paid elsewhere",
        "sandbox",
        "unmarked",
    ),
    "danger": (
        "excluded",
        "failed",
        "refused",
        "blocked",
        "erased",
        "changed",
        "dropped",
        "not marked",
    ),
    "info": ("started", "submitted", "running", "queued", "sent", "dev", "test", "control"),
}


@register.simple_block_tag
def card(content: str, title: str = "", css: str = "") -> str:
    context = {"children": content, "title": title, "class": f"card {css}"}
    return render_to_string("unfold/components/card.html", context)


@register.inclusion_tag("unfold/components/button.html")
def button(text: str, variant: str = "default", **options: Any) -> dict[str, Any]:
    """A link if it has an href. Also takes icon, size, name, value and form."""
    return {"children": text, "variant": variant, "class": "button", **options}


@register.inclusion_tag("unfold/helpers/label.html")
def badge(text: str) -> dict[str, Any]:
    tone = next((tone for tone, words in TONES.items() if text in words), "")
    return {"text": text, "type": tone, "variant": tone}


@register.simple_tag
def address(name: str, **query: Any) -> str:
    return reverse(name, query=query)


@register.filter
def words(name: str) -> str:
    return re.sub(r"[._]", " ", name)


@register.filter
def language_name(tag: str) -> str:
    try:
        return resolve(tag).name
    except Refused:
        return tag


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


@register.filter
def figure(number: Any) -> str:
    return "–" if number in (None, "") else f"{number:,}"
