"""Bringing in pivots, sentences, baselines, controls, ratings and MTurk batches."""

from typing import Any

from django import forms
from django.conf import settings

from annotations.forms import fields, reading
from annotations.forms.fields import File, Folder, Many, language, one_of, text, tick, whole
from annotations.forms.reading import Reading, Upload
from annotations.registry import KINDS
from annotations.reports.results import judgements


def rubrics() -> dict[str, str]:
    """The kinds whose judgements can be planned, or imported from an MTurk batch."""
    return {name: kind.rubric.label for name, kind in KINDS.items() if kind.rubric}


def trust_language() -> forms.BooleanField:
    return tick("Trust the language", "import the text even if it reads as another language")


class PivotsUpload(Reading):
    """Import a catalogue of pivots and descriptions, or a folder or zip of GIFs or images."""

    file = File("Catalogue", "pivots with their descriptions, as a table; or their media alone")
    media: Any = Folder(
        "GIFs or images",
        "the pivots' files, or one zip of them. Without them, a catalogue's links are downloaded "
        "for the pivots that you select",
    )
    collection = text("Collection", "it is made if it is new; needed when there are several")
    lang = language(
        "default: the collection's, at first en",
        label="Language of the descriptions",
        required=False,
    )
    pivot = one_of(
        "Kind of pivot",
        {"": "Default", "gif": "GIFs", "image": "Images", "text": "Only text, to translate"},
        "what they are, where their keys do not show it (default: gif; text for a pivot list with "
        "no media)",
    )
    seed = whole("Seed", "of a new collection (default: 0)")
    only = File("Keep only", "a list of the pivots to keep")
    pivot_list = reading.pivot_list()
    trust_language = trust_language()
    seldom = (*Reading.seldom, "pivot", "seed", "only", "pivot_list", "trust_language")

    def clean(self) -> dict[str, Any]:
        if not (self.errors or self.cleaned_data["file"] or self.cleaned_data["media"]):
            self.add_error("file", "Choose a catalogue, some GIFs or a zip.")
        return super().clean()


class AboutPivots(Upload):
    pivot = one_of(
        "They describe",
        {"": "As the file says, else as imported", "gif": "The GIFs", "image": "Their frames"},
        "image: the GIFs' frames (default: the file's condition column, else as imported)",
    )
    skip_unknown = tick("Skip unknown pivots", "pass over pivots that are not in the collection")
    trust_language = trust_language()


class SentencesUpload(AboutPivots):
    """Import sentences about known pivots: an earlier collection, or a model's captions."""

    collection = fields.collection()
    lang = language()
    system = text(
        "System", "the model that wrote them, which keeps them out of corpora and overlap F1"
    )
    pivot_list = reading.pivot_list()
    seldom = (*Reading.seldom, "pivot_list", "trust_language")


class PairsUpload(Upload):
    second = File("Second file", "if each language has its own file, line by line")
    pair = fields.pair()
    trust_language = trust_language()
    seldom = (*Reading.seldom, "trust_language")


class CorpusUpload(PairsUpload):
    """Import sentence pairs from elsewhere as a baseline, which rating rounds then include."""

    collection = fields.collection()
    name = text("Name", "its condition in reports (default: the file's name)")


class ControlsUpload(PairsUpload):
    """Import perfect translations, which rating rounds hide among their pairs as checks."""

    at_least = whole(
        "Lowest rating",
        "the lowest that passes (default: the file's at_least column, else 5 for hi-en and 4 for "
        "other pairs)",
        least=1,
    )


class RatingsUpload(Upload):
    """Import ratings gathered elsewhere: rows of item, worker, and score, preference or grade."""

    task = one_of(
        "Task",
        lambda: {name: rubric.label for name, rubric in judgements.importable().items()},
        "what raters did; da is direct assessment, from 0 to 100",
        required=True,
    )
    name = text("Name", "for its report", required=True)
    systems = Many("Systems", "the two that were compared, A then B", text(""), most=2)
    replace = tick("Replace", "overwrite a set of that name")


class BatchUpload(AboutPivots):
    """Import a Batch_results.csv from MTurk's website as sentences or ratings."""

    task = one_of(
        "Task",
        lambda: {settings.DEFAULT_KIND: "Sentences", **rubrics()},
        "name the columns: pivot and sentence to describe (the default), score to rate, "
        "preference to compare, grade to grade",
    )
    collection = fields.collection(needed=False)
    lang = language("of the sentences", required=False)
    name = text("Name", "for the report on ratings")
    label = Many(
        "Labels",
        "what each of the file's own labels means, as very good=5",
        reading.assignment("LABEL=VALUE, as in very good=5"),
        most=100,
        separator="\n",
    )
    field_order = ["file", "task", "column"]
    seldom = ("encoding", "delimiter", "header", "sheet", "trust_language")


class Undoing(fields.Form):
    """Take out the pivots, sentences, baseline or ratings of an import that nothing depends on."""

    number = whole("Import", "its number", least=1, required=True)
