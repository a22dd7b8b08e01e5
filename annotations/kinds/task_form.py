"""The form on a task page, for any kind."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _

from annotations.kinds.base import Slot
from annotations.kinds.sentences import SentenceField
from annotations.kinds.speaking import RecordingField
from annotations.lib.signals import AT_ONCE
from annotations.models import Answer, Assignment, Campaign
from annotations.models.skips import Skip
from annotations.models.work import SKIPPED
from annotations.registry import KINDS

SKIP_REASONS = {
    Skip.Reason.NOT_SHOWN.value: _("It does not show on my phone"),
    Skip.Reason.UNCLEAR.value: _("I cannot tell what is happening"),
    Skip.Reason.UPSETTING.value: _("It upsets or offends me"),
    "": _("I will describe it after all"),
}


class Row(NamedTuple):
    number: int
    slot: Slot
    fields: dict[str, forms.BoundField]
    skip_name: str = ""  # of the input that says why it is not answered
    skipped: str = ""


class TaskForm(forms.Form):
    """Inputs are named by their place on the page, so no name tells a control from an item."""

    skip_reasons = tuple(SKIP_REASONS.items())

    def __init__(
        self,
        campaign: Campaign,
        slots: list[Slot],
        data: Mapping[str, Any] | None = None,
        files: Any = None,
        assignment: Assignment | None = None,
    ) -> None:
        super().__init__(data, None if data is None else files, auto_id="%s")
        self.assignment = assignment
        self.kind = KINDS[campaign.kind]
        self.earlier: list[Any] = []
        self.rows: list[Row] = []
        for number, slot in enumerate(slots, 1):
            if slot.erased:  # The other inputs keep their names.
                continue
            fields = self.kind.fields(campaign, slot, self.earlier)
            for name, field in fields.items():
                self.fields[f"{name}-{number}"] = field
                if isinstance(field, SentenceField):
                    setattr(self, f"clean_{name}-{number}", self._remember)
                elif isinstance(field, RecordingField):
                    field.assignment = assignment
            bound = {name: self[f"{name}-{number}"] for name in fields}
            reason = self.data.get(f"skip-{number}", "") if self.kind.describes else ""
            if skipped := reason if reason in SKIP_REASONS else "":
                for field_name in fields:  # They are still shown, but no longer cleaned.
                    del self.fields[f"{field_name}-{number}"]
            self.rows.append(Row(len(self.rows) + 1, slot, bound, f"skip-{number}", skipped))

    def _remember(self) -> Any:
        self.earlier.append(value := next(reversed(self.cleaned_data.values())))
        return value

    def answers(self) -> list[Answer]:
        """The valid form's answers, unsaved and with no assignment yet."""
        return [
            Answer(
                position=row.number,
                item=row.slot.item,
                control=row.slot.control,
                swapped=row.slot.swapped,
                value={SKIPPED: row.skipped} if row.skipped else self._value(row),
            )
            for row in self.rows
        ]

    def _value(self, row: Row) -> dict[str, Any]:
        cleaned = {name: self.cleaned_data[field.name] for name, field in row.fields.items()}
        mark = self.pasted(row.fields.get("text"))
        return self.kind.value(row.slot, cleaned) | ({"pasted": mark} if mark else {})

    def pasted(self, box: forms.BoundField | None) -> bool | str:
        """How work/paste.js has marked a sentence."""
        mark = None if box is None else self.data.get(box.name.replace("text", "pasted"))
        return AT_ONCE if mark == AT_ONCE else bool(mark)
