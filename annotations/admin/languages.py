"""Translating the worker pages in the browser."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from annotations.actions import translations
from annotations.admin.site import Link, actor, back, page, render
from annotations.lib.errors import Refused
from annotations.lib.languages import Language, resolve
from annotations.models.roles import Role
from annotations.reports import wording
from annotations.reports.translations import FORMATS, SECTIONS, in_use, section_of, untranslated


class Editor(forms.Form):
    def __init__(self, language: Language, data: Any = None) -> None:
        super().__init__(data, auto_id="%s")
        self.language, self.phrases = language, wording.phrases(language.tag)
        for phrase in self.phrases:
            box = {
                "rows": 1 + len(phrase.english) // 55,
                "lang": language.tag,
                "dir": language.direction,
            }
            self.fields[phrase.key] = forms.CharField(
                label=phrase.english,
                help_text=phrase.note,
                initial=phrase.text,
                required=False,
                widget=forms.Textarea(box),
                # Only what this person changed is saved, so two can translate at once.
                show_hidden_initial=True,
            )

    def changes(self) -> dict[str, str]:
        return {
            key: self.cleaned_data[key] for key in self.changed_data if key in self.cleaned_data
        }

    def clean(self) -> None:
        for key, fault in translations.faults(self.language.tag, self.changes()).items():
            self.add_error(key, fault)

    def sections(self) -> list[tuple[str, list[forms.BoundField], int]]:
        """Each section's title, its fields, and how many of them are still in English."""
        left = {phrase.key for phrase in untranslated(self.language.tag)}
        found = []
        for title in SECTIONS:
            keys = [phrase.key for phrase in self.phrases if section_of(phrase) == title]
            found.append((title, [self[key] for key in keys], len(left.intersection(keys))))
        return found


@page(
    "languages/", "translations", see=Role.OWNER, link=Link("Languages", "translate", "Setup", 70)
)
def languages(request: HttpRequest) -> HttpResponse:
    if not request.GET.get("lang"):
        rows = [(language, len(untranslated(language.tag))) for language in in_use()]
        return render(request, "dashboard/languages.html", "Languages", rows=rows)
    language = resolve(request.GET["lang"])
    if (suffix := "." + request.GET.get("download", "")) in FORMATS:
        response = HttpResponse(
            FORMATS[suffix](language.tag), content_type="application/octet-stream"
        )
        response["Content-Disposition"] = content_disposition_header(True, language.tag + suffix)
        return response

    form = Editor(language, request.POST if request.method == "POST" else None)
    if upload := request.FILES.get("file"):
        changed = _import(upload, language, actor(request))
    elif form.is_valid():
        changed = translations.save(language.tag, form.changes(), actor=actor(request))
    else:
        title = f"{language.name} worker pages"
        return render(request, "dashboard/translations.html", title, form=form, language=language)
    return back(request, f"Changed {changed} of the texts. Workers see them at once.")


def _import(upload: Any, language: Language, who: str) -> int:
    if upload.size > translations.LARGEST_FILE:
        raise Refused(f"{upload.name} is too large to be a file of translations.")
    with TemporaryDirectory() as folder:
        path = Path(folder) / upload.name
        path.write_bytes(upload.read())
        return translations.import_file(language.tag, path, actor=who)
