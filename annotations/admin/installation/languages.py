"""Translating the worker pages in the browser."""

from io import BytesIO
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpRequest, HttpResponseBase

from annotations.actions.installation import job_files, translations
from annotations.admin.site import Link, actor, back, page, render
from annotations.forms import fields
from annotations.lib.languages import Language, resolve
from annotations.models.roles import Role
from annotations.reports.installation import page_texts
from annotations.reports.installation.translations import (
    FORMATS,
    in_use,
    section_of,
    sections,
    untranslated,
)


class WhichLanguage(fields.Form):
    lang = fields.language("such as Urdu, sw or pa-Arab", label="A language's name or tag")


class Editor(forms.Form):
    def __init__(self, language: Language, data: Any = None) -> None:
        super().__init__(data, auto_id="%s")
        self.language, self.phrases = language, page_texts.phrases(language.tag)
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

    @classmethod
    def with_texts(cls, language: Language, texts: dict[str, str]) -> "Editor":
        """As if they had been typed in and not saved yet."""
        now = {phrase.key: phrase.text for phrase in page_texts.phrases(language.tag)}
        return cls(language, now | texts | {f"initial-{key}": text for key, text in now.items()})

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
        for title in sections():
            keys = [phrase.key for phrase in self.phrases if section_of(phrase) == title]
            found.append((title, [self[key] for key in keys], len(left.intersection(keys))))
        return found


@page(
    "languages/", "translations", see=Role.OWNER, link=Link("Languages", "translate", "Setup", 70)
)
def languages(request: HttpRequest) -> HttpResponseBase:
    which = WhichLanguage(request.GET if request.GET.get("lang") else None)
    if not which.is_valid():
        rows = [(language, len(untranslated(language.tag))) for language in in_use()]
        return render(
            request,
            "dashboard/languages.html",
            "Languages",
            400 if which.errors else 200,
            rows=rows,
            form=which,
        )
    language = resolve(which.cleaned_data["lang"])
    if (suffix := "." + request.GET.get("download", "")) in FORMATS:
        data = BytesIO(b"".join(FORMATS[suffix](language.tag)))
        return FileResponse(data, as_attachment=True, filename=language.tag + suffix)

    form, previewed = Editor(language, request.POST if request.method == "POST" else None), None
    changed = None
    if isinstance(upload := request.FILES.get("file"), UploadedFile):
        path = job_files.path(job_files.keep(upload.name or "", upload.chunks()))
        if "preview" in request.POST:
            form = Editor.with_texts(language, translations.read_file(language.tag, path))
            previewed = [form[key] for key in form.changed_data]
        else:
            changed = translations.import_file(language.tag, path, actor=actor(request))
    elif "undo" in request.POST:
        changed = translations.undo(language.tag, actor=actor(request))
    elif form.is_valid():
        changed = translations.save(language.tag, form.changes(), actor=actor(request))
    if changed is not None:
        return back(request, f"Changed {changed} of the texts. Workers see them at once.")
    return render(
        request,
        "dashboard/translations.html",
        f"{language.name} worker pages",
        form=form,
        language=language,
        previewed=previewed,
        undoable=len(translations.before_last_change(language.tag)),
    )
