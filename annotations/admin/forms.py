"""What the pages' forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest

from annotations.admin.site import Answered, render
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.models import Collection

LIMITS = (
    f"At most {settings.LARGEST_UPLOAD // 2**30} GB and "
    f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES} files at a time."
)


class Form(forms.Form):
    seldom: tuple[str, ...] = ()  # fields that stay folded under "More options"


def whole(label: str, help_text: str = "", least: int = 0, **options: Any) -> forms.IntegerField:
    options.setdefault("required", False)
    return forms.IntegerField(
        label=label, help_text=help_text, min_value=least, max_value=10**9, **options
    )


def text(label: str, help_text: str = "", **options: Any) -> forms.CharField:
    options = {"required": False, "max_length": 100} | options
    return forms.CharField(label=label, help_text=help_text, **options)


def tick(label: str, help_text: str = "", initial: bool = False) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, initial=initial, required=False)


def choice(label: str, choices: dict[str, str], help_text: str = "") -> forms.ChoiceField:
    """Left out, it is the first."""
    return FirstByDefault(label=label, choices=choices, help_text=help_text, required=False)


def amount(label: str, help_text: str = "") -> forms.DecimalField:
    return forms.DecimalField(
        label=label, help_text=help_text, min_value=0, max_value=10**9, decimal_places=2
    )


class FirstByDefault(forms.ChoiceField):
    def to_python(self, value: Any) -> Any:
        choices: Any = self.choices
        return super().to_python(value) or choices[0][0]


class Language(forms.CharField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("help_text", "A name or a tag, such as Hindi or ta.")
        options.setdefault("label", "Language")
        super().__init__(max_length=100, **options)

    def clean(self, value: Any) -> str:
        try:
            return (name := super().clean(value)) and resolve(name).tag
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class WhichCollection(forms.ModelChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(Collection.objects.order_by("-pk"), empty_label=None, **options)


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class Files(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        if not data and not self.required:
            return []
        return [forms.FileField.clean(self, file) for file in data or [None]]


@contextmanager
def asking(
    request: HttpRequest,
    form_class: type[forms.BaseForm],
    title: str,
    submit: str,
    *,
    template: str = "dashboard/form.html",
    arguments: dict[str, Any] | None = None,
    **context: Any,
) -> Iterator[dict[str, Any]]:
    """Run the block with a valid form's data. Until then, and on a refusal, show the form."""
    posted = request.method == "POST"
    sent: dict[str, Any] = {"data": request.POST, "files": request.FILES} if posted else {}
    form = form_class(**sent, **{"initial": request.GET.dict(), **(arguments or {})})
    if form.is_valid():
        try:
            yield form.cleaned_data
            return
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context |= {"form": form, "submit": submit, "limits": LIMITS}
    context |= {"largest": settings.LARGEST_UPLOAD, "most": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
    raise Answered(render(request, template, title, 400 if posted else 200, **context))


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """For a form that has no page of its own to show errors on."""
    for name, errors in form.errors.items():
        raise Refused(f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0]))
    return form.cleaned_data
