"""Bringing in sentences, ratings, baselines, controls and MTurk batches."""

from django.http import HttpRequest, HttpResponse

from annotations.admin import forms, jobs, paging
from annotations.admin.site import Link, page, render
from annotations.forms import imports
from annotations.forms.dictionary import DictionaryUpload
from annotations.lib.errors import Refused
from annotations.models import Import
from annotations.models.roles import Role

KINDS = {
    "sentences": ("Sentences", imports.SentencesUpload),
    "ratings": ("Ratings", imports.RatingsUpload),
    "corpus": ("A baseline", imports.CorpusUpload),
    "controls": ("Controls", imports.ControlsUpload),
    "dictionary": ("A dictionary", DictionaryUpload),
    "batch": ("An MTurk batch", imports.BatchUpload),
}


@page("import/", "import", see=Role.OWNER, link=Link("Import", "upload_file", "Setup", 60))
def import_file(request: HttpRequest) -> HttpResponse:
    what = request.GET.get("what", "sentences")
    if what not in KINDS:
        raise Refused(f"Choose what to import: {', '.join(KINDS)}.")
    label, form = KINDS[what]
    tabs = {name: label for name, (label, _) in KINDS.items()}
    with forms.asking(
        request, form, "Import", "Import", template="dashboard/import.html",
        tabs=tabs, what=what, about=form.__doc__,
    ) as values:  # fmt: skip
        title = f"Import {label[0].lower()}{label[1:]} from {values['file'].name}"
        return jobs.start(request, title, f"import_{what}", **values)


@page("import/earlier/", "imports", see=Role.OWNER)
def earlier(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        values = forms.cleaned(imports.Undoing(request.POST))
        return jobs.start(request, "Undo an import", "undo_import", **values)
    found = paging.newest(request, Import.objects.all())
    return render(request, "dashboard/imports.html", "Earlier imports", page=found)
