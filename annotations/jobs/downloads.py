"""Every file that can be downloaded. Each is written by a job, and fetched when it is whole."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from annotations.actions.content import frames as frame_files
from annotations.actions.content import splits
from annotations.actions.installation import job_files
from annotations.actions.studies import final_report
from annotations.corpora import dictionary_exports, evaluations, exports, frozen, speech_exports
from annotations.corpora.one_language import Sentences
from annotations.corpora.pairs import Pairs
from annotations.corpora.releases import About
from annotations.lib.writing import csv_chunks
from annotations.lib.writing.binary import zip_chunks
from annotations.models import Campaign, Collection, Corpus, Study
from annotations.recruiters import invitations
from annotations.reports.content import pivots, samples
from annotations.reports.results import judgements, statistics
from annotations.reports.work import answers, consents, profiles

Result = dict[str, Any]
SHOWN = 50  # of a sample's translations


def _file(name: str, chunks: Iterable[bytes]) -> Result:
    return {"file": job_files.keep(name, chunks)}


def ranking(*, actor: str, collection: int) -> Result:
    found = Collection.objects.get(pk=collection)
    return _file(f"{found}.pivots.csv", pivots.csv(found, details=True))


def frames(*, actor: str, collection: int) -> Result:
    found = Collection.objects.get(pk=collection)
    with TemporaryDirectory() as folder:
        for position in ("middle", "first"):
            frame_files.check_folder(Path(folder, position))
            frame_files.write(splits.in_use(found), position, Path(folder, position))
        paths = sorted(Path(folder).glob("*/*"))
        files = ((path.relative_to(folder).as_posix(), [path.read_bytes()]) for path in paths)
        lines = [f"Frames that have been prepared: {len(paths):,}."]
        return _file(f"{found}.frames.zip", zip_chunks(files)) | {"lines": lines}


def pairs_of(collection: int = 0, recipe: dict[str, Any] | None = None, **stored: Any) -> Pairs:
    """By a recipe, or else by `corpus` with its `split` and `pivot`."""
    if recipe:
        return Pairs(Collection.objects.get(pk=collection), frozen.stored_recipe(recipe))
    return frozen.Frozen(Corpus.objects.get(pk=stored.pop("corpus")), **stored)


def corpus(*, actor: str, format: str, about: list[Any], **which: Any) -> Result:
    pairs = pairs_of(**which)
    download = exports.download(pairs, format, About(*about))
    return _file(download.name, download.chunks) | {"lines": [pairs.summary()]}


def one_language(*, actor: str, collection: int, format: str, **which: Any) -> Result:
    sentences = Sentences(Collection.objects.get(pk=collection), **which)
    download = sentences.download(format)
    return _file(download.name, download.chunks) | {"lines": [sentences.summary()]}


def recordings(*, actor: str, collection: int, **which: Any) -> Result:
    export = speech_exports.Export(Collection.objects.get(pk=collection), **which)
    return _file(export.name, export.chunks()) | {"lines": [export.speech.summary()]}


def dictionary(*, actor: str, collection: int, **how: Any) -> Result:
    return _told(dictionary_exports.dictionary(Collection.objects.get(pk=collection), **how))


def glosses(*, actor: str, collection: int, pair: str) -> Result:
    return _told(dictionary_exports.glosses(Collection.objects.get(pk=collection), pair=pair))


def _told(export: dictionary_exports.Export) -> Result:
    return _file(export.file.name, export.file.chunks) | {"lines": export.lines()}


def built(name: str, evaluation: bool = False, study: bool = False, **options: Any) -> Any:
    if study:
        return final_report.build(Study.objects.named(name))
    return evaluations.report(name) if evaluation else statistics.build(name, **options)


def report(*, actor: str, format: str, name: str, **options: Any) -> Result:
    from annotations.lib.statistics import formats

    content = formats.render(built(name, **options), format)
    return _file(f"{name}.report.{formats.FORMATS[format][0].lstrip('.')}", [content])


def ratings(*, actor: str, name: str, format: str) -> Result:
    return _file(f"{name}.ratings.{format}", judgements.export(judgements.find(name), format))


def campaign_answers(*, actor: str, name: str) -> Result:
    rows = answers.listing(Campaign.objects.named(name))
    return _file(f"{name}.answers.csv", csv_chunks(answers.COLUMNS, rows))


def cards(*, actor: str, **which: Any) -> Result:
    lines = ["Open the file in a browser, and print it."]
    return _file(invitations.NAME, invitations.chosen(**which)) | {"private": True, "lines": lines}


def consent_record(*, actor: str, **which: str) -> Result:
    return _file("consents.csv", consents.csv(**which)) | {"private": True}


def worker_profiles(*, actor: str, **which: str) -> Result:
    return _file("profiles.csv", profiles.csv(**which)) | {"private": True}


def translations(*, actor: str, collection: int, lang: str, **draw: int) -> Result:
    rows = samples.translations(Collection.objects.get(pk=collection), lang, **draw)
    more = f" The first {SHOWN} are below, and the file has them all." if len(rows) > SHOWN else ""
    return _file(f"{lang}.sample.csv", csv_chunks(samples.COLUMNS, rows)) | {
        "lines": [f"Translations drawn: {len(rows):,}.{more}"],
        "table": [["Source", "Translation"], *(row[-2:] for row in rows[:SHOWN])],
        "quotes_workers": True,
    }
