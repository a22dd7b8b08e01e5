"""A collection as a captioner sees it: pictures, examples and references."""

from collections import defaultdict
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import Q

from annotations.corpora.pairs import Pairs
from annotations.corpora.recipes import Recipe
from annotations.lib.advice import operation
from annotations.lib.errors import Refused
from annotations.lib.writing import write
from annotations.models import Collection, Sentence
from annotations.reports.content import frame_studies, sandbox
from annotations.training import records
from annotations.training.examples import Example, paired_languages
from annotations.training.recipes import Captioning


def model_folder(name: str) -> Path:
    """Of a captioner that was trained in the browser."""
    return settings.CROWD_HOME / "training" / "captioners" / name


def models() -> list[str]:
    return sorted(file.parent.name for file in model_folder("").glob(f"*/{records.FILE}"))


def media(collection: Collection, split: str | None = None) -> dict[str, Path]:
    """The pivots that have a local or stored file, best first. No link is fetched."""
    pivots = collection.scenes(split) if split else collection.pivots.filter(problem="").ranked()
    found = {
        key: _local(file) if file else Path(source)
        for key, file, source in pivots.values_list("key", "file", "source").iterator()
        if file or source
    }
    if not found:
        raise Refused(
            f"No pivot of {collection}{f' in the {split} split' if split else ''} has its media on "
            f"this machine. Import it with {operation('import_pivots', media=None)}, or check the "
            "split."
        )
    return found


def _local(name: str) -> Path:
    if not settings.S3_BUCKET:
        return Path(default_storage.path(name))
    copy = settings.CROWD_HOME / "cache" / name
    if not copy.exists():
        with default_storage.open(name) as stored:
            write(stored.chunks(), copy)
    return copy


def examples(collection: Collection, recipe: Captioning) -> list[Example]:
    """People's sentences: paired as in the corpus, or only those in the pivot language."""
    first = recipe.pivot_language
    if others := paired_languages(recipe):
        return [
            Example(row.pivot, row.second, tag, row.first, row.split)
            for tag in others
            for row in Pairs(collection, Recipe((tag, first), split="all", seed=collection.seed))
        ]
    said = references(collection, first)
    return [
        Example(key, text, first, text, split)
        for split in ("train", "dev")
        for key in collection.scenes(split).values_list("key", flat=True)
        for text in said.get(key, ())
    ]


def references(collection: Collection, language: str) -> dict[str, list[str]]:
    """What people wrote about each pivot or its frame."""
    sentences = Sentence.objects.usable().filter(pivot__collection=collection, language=language)
    sentences = sentences.filter(
        sandbox.work(collection, [language]).kept, frame_studies.left_out(collection)
    )
    # Not what was written from a collected sentence, nor from one that has been erased.
    of_catalogue = Q(source__language=collection.language, certainty="") & ~Q(source__text="")
    sentences = sentences.filter(Q(source=None) | of_catalogue)
    said = defaultdict(list)
    for key, text in sentences.order_by("pk").values_list("pivot__key", "text").iterator():
        said[key].append(text)
    return dict(said)
