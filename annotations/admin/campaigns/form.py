"""The fields of publish_hits as one form."""

from copy import deepcopy
from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings

from annotations.admin.forms import Form, WhichCollection
from annotations.forms.campaigns import Terms, all_fields, plugins

LABELS = {
    "lang": "Workers' language", "task": "Kind of task", "via": "Recruiter", "pivot": "Shown as",
    "limit": "Limit", "per_task": "Items a task", "position": "Frame", "access": "Who may enter",
    "live": "Live: hire real workers", "pair": "Language pair", "source": "Source language",
    "pay_failed": "Pay for failed tasks", "minutes": "Minutes a task", "split": "Pivots",
    "max_per_worker": "Most tasks for one worker", "offline": "Tasks to take offline",
    "answer": "Answers", "offline_days": "Days for offline tasks",
    "reject_failed": "Do not pay for failed tasks", "ask": "Questions, one a line",
}  # fmt: skip
CHOICES = {
    "gif": "GIFs", "image": "Frames and stills", "train": "The selected ones",
    "heldout": "The held-out ones", "open": "Anyone with the link",
    "personal": "Invited workers only", "text": "Typed", "speech": "Spoken",
}  # fmt: skip
WHO = ("collection", "task", "lang", "via")
PAY = ("reward", "currency", "minutes", "redundancy", "max_per_worker", "limit", "budget")
WORDS = ("instructions", "consent")
PEOPLE = ("pages_in", "scripts", "review", "ask")


def owners() -> dict[str, set[str]]:
    """The options of each kind and each recruiter."""
    return {owner.name: set(owner.Options.base_fields) for owner in plugins()}


class CampaignForm(Form):
    collection = WhichCollection()

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        labels = CHOICES | {plugin.name: plugin.label for plugin in plugins()}
        for name, shared in all_fields().items():
            field = self.fields[name] = deepcopy(shared)
            field.label = LABELS.get(name)
            if isinstance(field, forms.ChoiceField):
                listed: Any = field.choices
                values = [value for value, _ in listed if value]
                usual = [] if name in WHO else [("", "Default")]
                field.choices = usual + [(v, labels.get(v, v.capitalize())) for v in values]
            if name in WORDS:
                field.widget.attrs |= {"rows": 4, "dir": "auto"}
                field.help_text = "Leave it empty for the stock text in the workers' language."
        self.fields["task"].help_text = self.fields["via"].help_text = ""
        self.fields["via"].initial = settings.DEFAULT_RECRUITER
        for owner, names in owners().items():
            for name in names:
                attrs = self.fields[name].widget.attrs
                attrs["data-for"] = f"{attrs.get('data-for', '')} {owner}".strip()

    @property
    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        own = [name for name in self.fields if name not in Terms.base_fields]
        options = sorted(own[1:], key=lambda name: self[name].widget_type == "checkbox")
        rest = [name for name in Terms.base_fields if name not in WHO + PAY + WORDS + PEOPLE]
        named = {
            "What, and by whom": [*WHO, *options],
            "Pay and size": PAY,
            "What workers read": WORDS,
            "In the field": PEOPLE,
            "": rest,
        }
        return [(title, [self[name] for name in names]) for title, names in named.items()]


def given(data: dict[str, Any]) -> dict[str, Any]:
    """A valid form's terms as JSON, without the options of other kinds and recruiters."""
    options = owners()
    kind, via = data["task"] or settings.DEFAULT_KIND, data["via"] or settings.DEFAULT_RECRUITER
    applies = {*Terms.base_fields, *options[kind], *options[via]}
    return {
        name: str(value) if isinstance(value, Decimal) else value
        for name, value in data.items()
        if name in applies and value is not False and value not in (None, "", [])
    }
