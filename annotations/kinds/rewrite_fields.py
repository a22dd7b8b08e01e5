"""The inputs of one rewrite: how sure the writer is, and their sentence."""

from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from annotations.kinds.sentences import SentenceBox, SentenceField
from annotations.lib import glossing
from annotations.models import Sentence
from annotations.models.work import CANT_TELL

LONGEST_ATTEMPT = 2000  # characters kept beside "Can't tell", to which no rules apply
CERTAINTIES = {
    Sentence.Certainty.SURE.value: pgettext_lazy("how sure", "Sure"),
    Sentence.Certainty.PROBABLY.value: pgettext_lazy("how sure", "Probably"),
    CANT_TELL: pgettext_lazy("how sure", "Can't tell"),
}


class CertaintyField(forms.ChoiceField):
    chosen = ""

    def __init__(self) -> None:
        messages = dict.fromkeys(["required", "invalid_choice"], _("Please choose an answer."))
        super().__init__(choices=CERTAINTIES, widget=forms.RadioSelect, error_messages=messages)

    def clean(self, value: Any) -> str:
        self.chosen = super().clean(value)
        return self.chosen


class AskedBox(SentenceBox):
    asked = False  # about a word that was left out. The page says so, so nothing need be stored.

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        self.asked = self.asked or bool(data.get(f"asked-{name}"))
        return super().value_from_datadict(data, files, name)


class RewriteField(SentenceField):
    """Put it after its `certainty`, which must be cleaned first."""

    def __init__(self, gloss: glossing.Gloss, certainty: CertaintyField, *args: Any) -> None:
        super().__init__(*args)
        self.gloss, self.certainty = gloss, certainty
        self.widget = AskedBox(self.widget.attrs)

    def to_python(self, value: Any) -> str:
        text = super().to_python(value)
        return text[:LONGEST_ATTEMPT] if self.certainty.chosen == CANT_TELL else text

    def validate(self, value: str) -> None:
        if self.certainty.chosen == CANT_TELL:
            return
        super().validate(value)
        if not self.widget.asked and (words := glossing.left_out(self.gloss, value)):
            self.widget.asked = True
            question = gettext(
                "The writer seems to say %(words)s. Does your sentence say that too? If it does, "
                "or the word is wrong, just press Submit again."
            )
            quoted = ", ".join(f"“{word}”" for word in words)
            raise forms.ValidationError(question % {"words": quoted}, code="question")
