"""What the pages need in which a worker speaks or listens."""

import json

from django import template
from django.forms import BoundField
from django.urls import reverse

from annotations.kinds import speaking
from annotations.models import Assignment, Campaign
from annotations.recruiters import link

register = template.Library()


@register.simple_tag
def listen_url(recording: int, assignment: Assignment | None) -> str:
    """A preview has no assignment, and plays only to signed-in staff."""
    if not assignment:
        return reverse("admin:recording", args=[recording])
    return reverse("listen", args=[link.listening_signer().sign(assignment.worker.code), recording])


@register.simple_tag
def kept_recording(field: BoundField, assignment: Assignment | None) -> dict[str, str]:
    """The good recording of a page that came back, so that it need not be made again."""
    take = getattr(field.form, "cleaned_data", {}).get(field.name)
    if take and assignment and (kept := assignment.recordings.filter(file=take.file).first()):
        return {"name": kept.file, "url": listen_url(kept.pk, assignment)}
    return {}


@register.filter
def problem(field: BoundField) -> str:
    return next((error.code or "" for error in field.errors.as_data()), "")


@register.simple_tag
def recording_rules() -> str:
    return json.dumps(speaking.rules_for_phone(), ensure_ascii=False)


@register.filter
def aloud(campaign: Campaign, part: str) -> str:
    """The address of the owner's recording of the instructions or the consent, if there is one."""
    name = campaign.aloud(part)
    return name and reverse("aloud", args=[name])
