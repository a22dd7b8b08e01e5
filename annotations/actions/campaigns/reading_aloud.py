"""A campaign's instructions and consent, spoken by its owner for workers who cannot read."""

from pathlib import Path
from typing import Any

from django.db import transaction

from annotations.actions.content import storage
from annotations.actions.money import funding
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.media import sound
from annotations.models import Campaign, Event
from annotations.reports.campaigns import coverage

MOST_SECONDS = 300
MOST_BYTES = sound.MAX_BYTES * MOST_SECONDS // sound.MAX_SECONDS
PROBLEMS = {
    "unreadable": f"This is no recording that can be read. Give {sound.NAMES}.",
    "large": f"This file is over the limit of {MOST_BYTES // 10**6} MB. Save it as MP3.",
    "long": f"This is over the limit of {MOST_SECONDS // 60} minutes. Record a shorter one.",
    "short": "This is too short to be speech. Record it again.",
    "silent": "This is silent. Check the microphone, and record it again.",
}


def record(campaign: Campaign, *, actor: str, **files: Any) -> dict[str, Any]:
    """`files` are the paths or uploads of `instructions`, `consent` or both."""
    if not files:
        raise Refused(f"Give {option('instructions')}, {option('consent')} or both.")
    copies = {part: _copy(part, file) for part, file in files.items()}
    names = {part: storage.keep(copy, ".mp3") for part, copy in copies.items()}
    with transaction.atomic():
        funding.lock(campaign)
        campaign.refresh_from_db(fields=["read_aloud"])
        stored = campaign.read_aloud or {}
        for part, name in names.items():
            # Earlier ones stay, since the consent record names what was played.
            stored[part] = [each for each in stored.get(part, []) if each != name] + [name]
        campaign.read_aloud = stored
        campaign.save(update_fields=["read_aloud"])
        parts = " and ".join(names)
        Event.objects.create(
            actor=actor, action="campaign.read_aloud", reason=parts, campaign=campaign
        )
    return {"lines": [f"Workers in {campaign} can now listen to its {parts}."]}


def inherit(campaign: Campaign) -> list[str]:
    """Give an unsaved campaign the voice of the one before it, for each text that is the same.

    Other pay makes a new campaign, and those who cannot read would be left with only its text.
    """
    earlier = coverage.family(campaign).filter(read_aloud__isnull=False).order_by("pk").last()
    if not earlier or earlier.pages_language != campaign.pages_language:
        return []
    kept = {
        part: [earlier.aloud(part)]
        for part in ("instructions", "consent")
        if earlier.aloud(part) and getattr(earlier, part) == getattr(campaign, part)
    }
    campaign.read_aloud = kept or None
    told = f"Workers will hear the {' and '.join(kept)} that you recorded for {earlier}."
    return [f"{told} Record again if you named terms that have changed."] if kept else []


def _copy(part: str, file: Any) -> bytes:
    try:
        with file.open("rb") if isinstance(file, Path) else file as opened:
            samples = sound.decode(opened.read(MOST_BYTES + 1), MOST_SECONDS)
        sound.require_speech(samples)
    except OSError as error:
        raise Refused(f"Cannot read {file}: {error.strerror}.", field=part) from None
    except sound.Unfit as unfit:
        raise Refused(PROBLEMS[unfit.code], field=part) from None
    return sound.mp3(samples)
