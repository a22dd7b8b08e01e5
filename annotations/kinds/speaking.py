"""The input for a spoken answer, and what it says when a recording will not do."""

import hashlib
from typing import Any, NamedTuple

from django import forms
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.lib.media import sound
from annotations.models import Assignment, Recording

TITLE = gettext_lazy("Say what you see in one sentence")


class Take(NamedTuple):
    """A good recording."""

    file: str  # its name in storage
    sound: str
    seconds: float
    content: bytes = b""  # empty if it is stored already


class RecordingInput(forms.FileInput):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        """A new file, or else the name of the one that was kept when the page came back."""
        return files.get(name) or data.get(f"kept-{name}", "")


class RecordingField(forms.Field):
    """`earlier` holds the page's takes so far. TaskForm sets `assignment`, unless it previews."""

    widget = RecordingInput
    assignment: Assignment | None = None

    def __init__(self, earlier: list[Any]) -> None:
        self.earlier = earlier
        super().__init__()

    def clean(self, value: Any) -> Take:
        try:
            take = self._kept(value) if isinstance(value, str) else self._read(value)
            elsewhere = Recording.objects.filter(Q(sound=take.sound) | Q(copy=take.file))
            elsewhere = elsewhere.exclude(assignment=self.assignment)
            if any(take.sound == each.sound for each in self.earlier) or elsewhere.exists():
                raise sound.Unfit("repeat")
        except sound.Unfit as unfit:
            raise forms.ValidationError(messages()[unfit.code], unfit.code) from None
        self.earlier.append(take)
        return take

    def _kept(self, name: str) -> Take:
        theirs = self.assignment.recordings.exclude(file="") if self.assignment else []
        for kept in theirs:
            # A backup leaves out the recordings of tasks that were not yet accepted.
            if kept.file == name and kept.sound and default_storage.exists(name):
                return Take(name, kept.sound, kept.seconds)
        raise sound.Unfit("empty")

    def _read(self, upload: Any) -> Take:
        content = upload.read(sound.MAX_BYTES + 1)
        heard = sound.check(content)
        return Take(name_of(content, heard.suffix), heard.digest, heard.seconds, content)


def name_of(content: bytes, suffix: str) -> str:
    digest = hashlib.sha256(content).hexdigest()
    return f"recordings/{digest[:2]}/{digest}.{suffix}"


def messages() -> dict[str, str]:
    """In the active language."""
    return {
        "empty": _("Please record your sentence here."),
        "silent": _("We cannot hear you. Hold the phone closer and record again."),
        "short": _("Too short. Please record a full sentence."),
        "long": _("Too long. Speak for at most %(seconds)s seconds.")
        % {"seconds": sound.MAX_SECONDS},
        "large": _("This file is too large. Please make a shorter recording."),
        "unreadable": _("We cannot play this file. Please record again."),
        "repeat": _("This recording has been used already. Please make a new one."),
    }


def rules_for_phone() -> dict[str, Any]:
    """So that a phone with no signal refuses what the server would, in the same words."""
    names = (
        *("RATE", "MAX_BYTES", "MAX_TASK_BYTES", "MAX_SECONDS", "SHORTEST", "WINDOW", "SILENT"),
        *("LOUD_WINDOWS", "STEADY_RANGE", "STEADY_SILENT", "SPEECH_RANGE", "SHORTEST_SPEECH"),
    )
    return {name: getattr(sound, name) for name in names} | {"messages": messages()}
