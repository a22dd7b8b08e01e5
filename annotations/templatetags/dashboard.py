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
    "success": ("open", "counted", "done", "ready", "confirmed", "train", "passed"),
    "warning": ("paused", "held", "unconfirmed", "owed", "unknown", "no payee", "sandbox"),
    "danger": ("excluded", "failed", "refused", "blocked", "erased", "changed", "dropped"),
    "info": ("started", "submitted", "running", "queued", "sent", "dev", "test", "control"),
}
# Actions name the command to run next. Here, a page does the same.
PAGES = {
    "import_pivots": "Upload pivots", "select_pivots": "Select pivots", "sync_hits": "Sync now",
    "publish_hits": "New campaign", "import_sentences": "Import sentences", "close_hits": "Close",
    "change_campaign": "Budget", "confirm_workers": "Confirm", "fetch_media": "Prepare media",
    "extract_frames": "Prepare media", "review_work": "Review", "resend_bonus": "Send again",
    "settle_submission": "Pay or Reject", "export_payouts": "Payouts", "invite_workers": "Invite",
    "import_ratings": "Import ratings", "import_controls": "Import controls",
    "import_corpus": "Import a baseline", "translate_pages": "Languages",
}  # fmt: skip
COMMAND = re.compile(rf"\b(?:([Rr])un )?({'|'.join(PAGES)})\b")
FLAG = re.compile(r"(?<![\w-])--([a-z]+(?:-[a-z]+)*)")
FIELDS = {"lang": "language", "via": "recruiter"}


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
def in_words(message: Any) -> str:
    """A message written for the terminal, as it should read on a page."""
    verbs = {"R": "Use ", "r": "use ", None: ""}
    text = COMMAND.sub(lambda found: f"{verbs[found[1]]}“{PAGES[found[2]]}”", str(message))
    return FLAG.sub(lambda found: f"“{FIELDS.get(found[1], found[1]).replace('-', ' ')}”", text)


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
