"""The box in which a worker types a sentence, and what it says when the rules refuse one."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotations.lib import phone_rules
from annotations.lib.languages import resolve
from annotations.lib.mixed_scripts import mixed_words
from annotations.lib.rules import Problem, Rules, check
from annotations.lib.text import clean


class SentenceBox(forms.Textarea):
    """The page names the words that the worker was asked about, so nothing need be stored."""

    questioned: tuple[str, ...] = ()

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        self.questioned = self.questioned or tuple(str(data.get(f"mixed-{name}", "")).split())
        return super().value_from_datadict(data, files, name)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        """Django's template for it takes as long as the rest of the task."""
        attributes = _flat(tuple(self.build_attrs(self.attrs, attrs).items()))
        box = format_html('<textarea name="{}"{}>\n{}</textarea>', name, attributes, value or "")
        if not self.questioned:
            return box
        mark = '{}<input type="hidden" name="mixed-{}" value="{}">'
        return format_html(mark, box, name, " ".join(self.questioned))


@lru_cache(maxsize=1024)
def _flat(attributes: tuple[tuple[str, Any], ...]) -> SafeString:
    return flatatt(dict(attributes))


class SentenceField(forms.Field):
    """Cleans the text as it will be stored and applies the rules.

    `earlier` is the task's other sentences. It is read when the field is cleaned, so the fields
    of one page can share a list that grows.
    """

    def __init__(
        self, rules: Rules, language: str, earlier: Iterable[str] = (), **options: Any
    ) -> None:
        self.rules, self.language, self.earlier = rules, resolve(language), earlier
        attributes = {
            "rows": 2,
            "lang": self.language.tag,
            "dir": self.language.direction if rules.script == self.language.script else "auto",
            "autocomplete": "off",
            "enterkeyhint": "next",
        }
        attributes["data-rules"] = _for_phone(rules)
        super().__init__(widget=SentenceBox(attributes), **options)

    def to_python(self, value: Any) -> str:
        return clean(str(value or ""), self.language.tag)

    def validate(self, value: str) -> None:
        if problems := check(value, self.rules, self.earlier):
            raise forms.ValidationError(
                [forms.ValidationError(problem_message(p), code=p.code) for p in problems]
            )
        mixed = mixed_words(value, self.rules.script)
        if not set(mixed) <= set(self.widget.questioned):
            self.widget.questioned = tuple(mixed)
            question = _(
                "%(words)s mixes the letters of two alphabets. Please correct it. If it is right, "
                "just press Submit again."
            )
            quoted = ", ".join(f"“{word}”" for word in mixed)
            raise forms.ValidationError(question % {"words": quoted}, code="question")


@lru_cache(maxsize=1024)
def _for_phone(rules: Rules) -> str:
    return json.dumps([rules.allow_repeats, *phone_rules.limits(rules)], separators=(",", ":"))


def rules_for_phone(rules: Rules) -> dict[str, Any]:
    """What every box's `data-rules` refers to, in the active language."""
    sized = [f"{code} {unit}" for code in ("short", "long") for unit in ("words", "characters")]
    messages = {}
    for name in ("empty", "script", "sentences", "digits", "repeat", *sized):
        code, _gap, unit = name.partition(" ")
        messages[name] = problem_message(Problem(code, {"unit": unit, "limit": "{limit}"}))
    return {"patterns": phone_rules.patterns(rules), "messages": messages}


def problem_message(problem: Problem) -> str:
    """Say what to change, in the active language."""
    in_words = problem.params.get("unit") == "words"
    match problem.code:
        case "empty":
            return _("Please write a sentence here.")
        case "script":
            return _("Please write in the language of this task, using its own letters.")
        case "short" if in_words:
            return (
                _("Too short. Write a full sentence of at least %(limit)s words.") % problem.params
            )
        case "short":
            return (
                _("Too short. Write a full sentence of at least %(limit)s letters.")
                % problem.params
            )
        case "long" if in_words:
            return _("Too long. Use at most %(limit)s words.") % problem.params
        case "long":
            return _("Too long. Use at most %(limit)s letters.") % problem.params
        case "sentences":
            return _("Please write only one sentence.")
        case "digits":
            return _("Please write numbers as words, not digits.")
        case "repetitive":
            return _("Please write a real sentence instead of repeating the same thing.")
        case "repeat":
            return _("You have already used this sentence on this page. Please write a new one.")
    raise ValueError(f"No message for the problem {problem.code!r}.")
