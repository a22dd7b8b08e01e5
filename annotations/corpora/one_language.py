"""One language's sentences, whether or not they have a partner."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from annotations.corpora import exports, pairing
from annotations.corpora.scenes import groups
from annotations.corpora.writers import pseudonyms
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.writing.parallel import line_chunks
from annotations.lib.writing.rows import batches
from annotations.lib.writing.tables import table_chunks
from annotations.models import Collection, Sentence
from annotations.models.fields import new_code
from annotations.reports.content import sandbox

FORMATS = ("csv", "jsonl", "xlsx", "excel-csv", "parquet", "text")


class Sentences:
    """Iterate for the rows; `summary` then says what was left out."""

    def __init__(
        self,
        collection: Collection,
        lang: str,
        pivot: str = "both",
        split: str = "train",
        include_held: bool = False,
        writers: bool = False,
    ) -> None:
        self.writers = writers
        self.collection, self.language = collection, resolve(lang).tag
        self.pivot, self.split, self.include_held = pivot, split, include_held
        self.sandbox = sandbox.work(collection, [self.language])
        self.tally: Counter[str] = Counter()

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        self.tally = Counter()
        # A translation still says what its source did, so it leaves with it.
        sources = Sentence.objects.filter(
            pivot__collection=self.collection, translations__language=self.language
        )
        usable = sources.usable(include_held=self.include_held)
        gone = set(sources.values_list("pk", flat=True)) - set(usable.values_list("pk", flat=True))
        languages = (self.language, self.language)
        kept = self.sandbox.kept
        for group in groups(self.collection, languages, kept, include_held=self.include_held):
            if self.pivot not in ("both", group.condition):
                continue
            texts = [text for text in group.first if text.source_id not in gone]
            if not group.split or self.split not in ("all", group.split):
                self.tally["other split" if group.split else "unselected"] += len(texts)
                continue
            self.tally["sentences"] += len(texts)
            for text in texts:
                method = pairing.method(text) if text.source_id else "described"
                yield text.id, group.key, group.condition, group.split, text.text, method

    def summary(self) -> str:
        lines = [f"{self.tally['sentences']:,} {resolve(self.language).name} sentences."]
        return "\n".join(lines + pairing.elsewhere(self.tally) + self.sandbox.notes)

    def download(self, format: str) -> exports.Download:
        if self.writers and format == "text":
            raise Refused("Line-aligned text has no place for writers.", field="writers")
        known = exports.FORMATS[format]
        content_type = "text/plain; charset=utf-8" if format == "text" else known.content_type
        name = f"{self.language}.{self.split}{known.suffix}"
        return exports.Download(name, content_type, self._chunks(format))

    def _chunks(self, format: str) -> Iterator[bytes]:
        if format == "text":
            return line_chunks(text for *_, text, _method in self)
        # Indonesian's tag is also the name of the first column.
        tag = "ind" if self.language == "id" else self.language
        column = "text" if format in ("jsonl", "parquet") else tag
        header = ["id", "pivot", "condition", "split", column, "method"] + ["writer"] * self.writers
        widths = [9, 24, 10, 7, 70, 11] + [15] * self.writers
        rows = self._named(new_code()) if self.writers else self
        return table_chunks(header, rows, format, numbers={"id": "int64"}, widths=widths)

    def _named(self, salt: str) -> Iterator[tuple[Any, ...]]:
        for batch in batches(self, 2_000):
            names = pseudonyms((row[0] for row in batch), salt)
            yield from ((*row, names.get(row[0])) for row in batch)
