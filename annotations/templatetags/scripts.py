"""The worker pages' scripts, joined so that a phone fetches one file and never mixes versions."""

import hashlib
from functools import cache
from pathlib import Path

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse

FOLDER = settings.BASE_DIR / "templates/static/work"
# The files of one script share a scope.
FIRST = ("common", "store", "sending", "people", "media", "form", "rules")
LAST = ("market", "time", "tasks", "task_list", "offline", "start")
PARTS = {
    "work": (*FIRST, "paste", "typing_switch", *LAST),
    "judging": (*FIRST, "judge", *LAST),
    "speaking": (*FIRST, *LAST),
    # Beside one of those, on a page that records or plays a voice.
    "sound": ("common", "takes", "recorder", "listening"),
    "service-worker": ("common", "store", "sending", "service_worker"),
}

register = template.Library()


@cache
def joined(name: str) -> tuple[str, str]:
    """A script and its version."""
    import rjsmin

    parts = "\n".join((FOLDER / f"{part}.js").read_text("utf-8") for part in PARTS[name])
    text = rjsmin.jsmin(f"(() => {{\n{parts}\n}})();")
    return text, _version(text.encode())


@register.simple_tag
@cache
def script_url(name: str) -> str:
    return f"{reverse(f'{name}-script')}?v={joined(name)[1]}"


@register.simple_tag
@cache
def versioned(name: str) -> str:
    """The address of a file in static/work/, which changes when the file does."""
    version = _version(Path(f"{FOLDER}/{name}").read_bytes())
    return f"{static(f'work/{name}')}?v={version}"


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]
