"""Command-line flags made from form fields, so that commands, pages and the API agree."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Mapping
from typing import Any

from django import forms


def add(parser: ArgumentParser, fields: Mapping[str, forms.Field]) -> None:
    """A flag that is not given is None. The form, not argparse, checks the values."""
    for name, field in fields.items():
        how: dict[str, Any] = {"help": str(field.help_text).replace("%", "%%"), "default": None}
        if isinstance(field, forms.NullBooleanField):
            how["action"] = BooleanOptionalAction
        elif isinstance(field, forms.BooleanField):
            how["action"] = "store_true"
        elif isinstance(field, forms.ChoiceField):
            choices: Any = field.choices
            how["metavar"] = "|".join(value for value, _ in choices if value)
        elif isinstance(field, forms.IntegerField):
            how["metavar"] = "N"
        parser.add_argument("--" + name.replace("_", "-"), required=field.required, **how)
