"""Which pairs a corpus has, and how they are written."""

from typing import Any

from annotations.corpora import exports, one_language
from annotations.forms import fields
from annotations.forms.fields import Form, Many, one_of, text, tick, whole
from annotations.lib.advice import option

CONDITIONS = {"": "Default", "both": "GIFs and images", "gif": "GIFs", "image": "Images"}
SPLITS = {"": "Default", "train": "Train", "dev": "Dev", "test": "Test", "all": "All"}
PAIRINGS = {
    "": "Default",
    "words": "Best by words",
    "labse": "Best by LaBSE",
    "random": "Random, as in the paper",
}
REWRITES = {"all": "Use all", "sure": "Only sure ones", "none": "Use none"}
WRITERS = "add a pseudonym for each sentence's writer; they differ in every export"


class Part(Form):
    pivot = one_of("Condition", CONDITIONS, "default: both")
    split = one_of("Split", SPLITS, "default: train; all of a release or a stored corpus")


class Pairing(Part):
    """The keywords of corpora.recipes.make_recipe."""

    pair = fields.pair()
    pairing = one_of(
        "Pairing",
        PAIRINGS,
        "the best match by words learnt from the collection (the default) or by a pretrained "
        "model, or a description at random",
    )
    keep = fields.share("Keep", "only this best-scoring fraction, such as 0.75")
    best_only = tick("Best only", "one pair a pivot, its best")
    rewrites = one_of(
        "Rewrites",
        REWRITES,
        "all: a rewrite replaces its sentence's pair (the default); sure: only sure rewrites and "
        "translations; none: the pairs as they were before",
    )
    seed = whole("Seed", "for pairing (default: the collection's)")
    include_held = tick("Include held work", "also work that is held for review")
    field_order = ["pair"]


class CutOffs(Pairing):
    """For each cut-off: how many pairs stay, how many are good, and what a good one cost."""

    def clean_pairing(self) -> str:
        return self.cleaned_data["pairing"] or "words"


class OneLanguage(Part):
    """Write one language's sentences, paired or not."""

    lang = fields.language("write only this language's sentences, paired or not")
    include_held = Pairing.base_fields["include_held"]
    format = fields.by_default(
        "csv",
        one_of("Format", {name: exports.FORMATS[name].label for name in one_language.FORMATS}),
    )
    writers = tick("Writers", WRITERS)
    field_order = ["lang"]


class Naming(Form):
    name = text("Name", "for the frozen corpus", required=True)


class Freezing(Naming, Pairing):
    pass


class Deletion(Form):
    """Delete a frozen corpus, or a baseline that no campaign has shown."""


class Format(Form):
    """All but the format come out under `about`, as the arguments of corpora.releases.About."""

    format = fields.by_default(
        "csv",
        one_of(
            "Format",
            {name: format.label for name, format in exports.FORMATS.items()},
            "text, tmx and release are several files",
        ),
    )
    license = text("License", "for a release's card, such as cc-by-4.0")
    pivot_terms = text(
        "Pivots' terms", "for a release's card: their source and its terms", max_length=2000
    )
    ratings = Many(
        "Ratings to quote",
        "for a release's card (default: this pair's campaigns)",
        text(""),
        most=20,
    )
    writers = tick("Writers", WRITERS)
    speakers_apart = tick(
        "Speakers apart", "cut recordings into train, dev and test with no speaker in two"
    )
    seldom: tuple[str, ...] = ("license", "pivot_terms", "ratings", "writers", "speakers_apart")

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if (writers := values.pop("writers", False)) and values.get("format") == "text":
            self.add_error("writers", "Line-aligned text has no place for writers.")
        if values.get("format") != "release":
            for name in sorted(values.keys() & Format.seldom):
                self.add_error(name, f"This can only go with {option('format', 'release')}.")
        about = [
            values.pop("license", ""),
            values.pop("pivot_terms", ""),
            values.pop("ratings", []),
            writers,
            values.pop("speakers_apart", False),
        ]
        return values | {"about": about}


class Export(Format, Pairing):
    """Write the sentence pairs of two languages."""


class StoredExport(Format, Part):
    pass
