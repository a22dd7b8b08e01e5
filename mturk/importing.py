"""Import a Batch_results.csv from MTurk's website as sentences or ratings."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings

from annotations.actions.content import ingest
from annotations.actions.content.ratings import import_ratings
from annotations.jobs.changes import Result
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.reading import Caption, Options, Row, Table
from annotations.lib.reading.captions import PIVOT, TEXT, one_by_one
from annotations.lib.reading.columns import in_language
from annotations.lib.reading.table import parse_cell, parse_cells
from annotations.lib.writing import csv_chunks
from annotations.models import Collection
from annotations.registry import KINDS
from mturk import batches


def import_batch(
    *,
    actor: str,
    file: Path,
    reading: dict[str, Any],
    task: str = settings.DEFAULT_KIND,
    collection: str = "",
    lang: str = "",
    pivot: str | None = None,
    skip_unknown: bool = False,
    trust_language: bool = False,
    name: str = "",
    label: Sequence[str] = (),
) -> Result:
    rubric = KINDS[task].rubric
    needed, given = ("name", name) if rubric else ("lang", lang)
    if not given:
        raise Refused(f"{option('task', task)} needs {option(needed)}.", field=needed)
    answer = rubric.values[0] if rubric else "sentence"
    table = batches.read(file, Options(**reading), answer)
    if rubric:
        labels = {
            line.rpartition("=")[0].strip(): line.rpartition("=")[2].strip() for line in label
        }
        batches.relabel(table, rubric.values, labels)
        return _ratings(table, file, kind=task, name=name, actor=actor)
    captions, found = _captions(table, lang), Collection.objects.named(collection)
    done = ingest.add_sentences(
        found,
        captions,
        language=lang,
        condition=pivot,
        skip_unknown=skip_unknown,
        trust_language=trust_language,
        actor=actor,
    )
    return {"lines": str(done).splitlines(), "collection": found.pk}


def _captions(table: Table[Row], lang: str) -> Table[Caption]:
    if "pivot" not in table.layout.columns:
        how = option("column", "pivot=HEADING")
        raise Refused(f"Say which input is the pivot, with {how}.", field="column")
    captions, problems, column = [], [], in_language(TEXT, lang)
    for row in table:
        try:
            key = parse_cell(PIVOT, row["pivot"]) or ""
            texts = [*filter(None, parse_cells(column, row["sentence"]))]
            captions += [Caption(row.line, key, text) for text in texts]
            if not texts:
                table.layout.note("left out {} blank", row.line)
        except ValueError as error:
            problems.append((row.line, str(error)))
    table.layout.refuse(problems)
    return Table(one_by_one(captions, table.layout), table.layout)


def _ratings(table: Table[Row], file: Path, **choices: Any) -> Result:
    header = [name for name in table.layout.columns if name != "status"]
    with TemporaryDirectory() as folder:
        plain = Path(folder, f"{file.stem[:100]} (an item a line).csv")
        rows = ([row[name] for name in header] for row in table)
        plain.write_bytes(b"".join(csv_chunks(header, rows)))
        try:
            ratings, _ = import_ratings(plain, options=Options(header=True), **choices)
        except Refused as error:
            if " is not " not in str(error):
                raise
            hint = f"Give the file's own labels values with {option('label')}."
            raise Refused(f"{error}\n{hint}", field="label") from None
    done = f"Imported {ratings.size:,} ratings as {ratings.name}."
    return {"lines": [str(table.layout), done], "report": ratings.name}
