"""Store imported sentences once, and keep their pivots' overlap F1 up to date."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter

import regex

from annotations.actions import bulk
from annotations.lib import file_language, strays
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.judgements import NO_OUTPUT
from annotations.lib.languages import resolve, script_class
from annotations.lib.overlap import mean_overlap_f1
from annotations.lib.reading import Caption, Layout
from annotations.lib.reading.limits import MAX_DESCRIPTIONS
from annotations.lib.reading.scratch import Scratch
from annotations.lib.text import clean
from annotations.models import Collection, Pivot, Sentence
from annotations.models.content import SentenceQuerySet
from annotations.reports.quality.presets import preset

DESCRIPTIONS = "SELECT key, text FROM said WHERE text != '' AND NOT still"
WRITTEN = "FROM said WHERE text != ''"
FORGET = (
    "DELETE FROM said WHERE rowid = (SELECT rowid FROM said WHERE key = ?1 AND text = ?2 "
    "AND still = (?3 != '') AND (?3 = '' OR ?4 = (SELECT frame FROM pivots WHERE key = ?1)))"
)


class Incoming(Scratch):
    """A file's sentences beside what is stored, compared on disk before anything is written.

    `said` has the file's rows: `still` marks those about a GIF's frame, and a pivot with no
    description has an empty text. `pivots` has the collection's imported pivots.
    """

    def __init__(
        self, captions: Iterable[Caption], language: str, system: str = "", condition: str = ""
    ) -> None:
        super().__init__()
        self.language, self.system, image = language, system, Pivot.Type.IMAGE.value
        rows = (
            (line, key, clean(text, language), int((condition or own) == image))
            for line, key, text, own in captions
        )
        self.fill("said", "line, key, text, still", rows, "key, text, still")

    def load_pivots(self, collection: Collection) -> None:
        """With each one's frame, if the file speaks of frames."""
        stored = Pivot.objects.filter(collection=collection)
        rows = stored.filter(frame="").values_list("key", "pk").iterator(10_000)
        self.fill("pivots", "key, id", rows, "key, id")
        self.run("ALTER TABLE pivots ADD COLUMN frame")
        if self.run("SELECT 1 FROM said WHERE still").fetchone():
            # Ordered so that the middle frame wins where there are two.
            frames = stored.exclude(frame="").order_by("frame").values_list("pk", "key")
            self.db.executemany(
                "UPDATE pivots SET frame = ? WHERE key = ?", frames.iterator(10_000)
            )

    def compare(self, collection: Collection) -> int:
        """Keep only the new sentences, and score their pivots. Returns how many were not new.

        Two people may well write the same sentence, so repeats within the file all count. Dropped
        and corrected sentences count as there, or importing again would bring them back.
        """
        if self.run("SELECT 1 FROM said WHERE still").fetchone():  # a still is its own frame
            stills = collection.pivots.filter(frame="", type=Pivot.Type.IMAGE, frames=None)
            keys = stills.values_list("key").iterator(10_000)
            self.db.executemany("UPDATE said SET still = 0 WHERE key = ?", keys)
        stored = _imported(collection, self.language, self.system)
        rows = stored.values_list("pivot__key", "text", "pivot__frame", "pivot_id")
        known = max(self.db.executemany(FORGET, rows.iterator(10_000)).rowcount, 0)
        described: Iterable[tuple[str, str]] = ()
        scored = not self.system and self.language == collection.language
        if scored and self.run(DESCRIPTIONS).fetchone():
            current = stored.filter(current=True, pivot__frame="").values_list("pivot__key", "text")
            self.fill("there", "key, text", current.iterator(10_000), "key")
            texts = (
                f"{DESCRIPTIONS} UNION ALL SELECT key, text FROM there "
                f"WHERE EXISTS ({DESCRIPTIONS} AND key = there.key)"
            )
            described = self.run(f"{texts} ORDER BY key")
        self.fill("scores", "key, score", _scores(described), "key")
        return known

    def check_language(self, layout: Layout) -> None:
        """Refuse a file in another language, and empty the text of single such rows."""
        tag, some = self.language, self._sample(file_language.SAMPLE)
        file_language.check(layout.name, some, tag)
        if self.system or not some:  # A model may fail to write the language, and is judged for it.
            return
        scripts = preset(tag).rules.script
        file_language.check_script(layout.name, some, tag, scripts)
        stray = strays.finder(self._sample(strays.SAMPLE), tag, scripts)
        said = self.run(f"SELECT rowid, line, text {WRITTEN} ORDER BY rowid")
        for row, line, note in [(r, line, note) for r, line, text in said if (note := stray(text))]:
            self.run("UPDATE said SET text = '' WHERE rowid = ?", [row])
            layout.note(note, line)
        if not self.run(f"SELECT 1 {WRITTEN}").fetchone():
            raise file_language.nothing_left(layout)

    def _sample(self, size: int) -> list[str]:
        step = self.count(f"SELECT 1 {WRITTEN}") // size + 1
        said = self.run(f"SELECT text {WRITTEN} ORDER BY rowid")
        return [text for (text,) in islice(said, 0, None, step)]

    def in_other_scripts(self) -> list[int]:
        """The lines with a sentence that has no letter of the language's scripts."""
        scripts = f"{preset(self.language).rules.script} {resolve(self.language).script}"
        has_letter = regex.compile(script_class(scripts)).search
        said = self.run("SELECT line, text FROM said WHERE text NOT IN ('', ?)", [NO_OUTPUT])
        return sorted({line for line, text in said if not has_letter(text)})

    def check_counts(self) -> None:
        query = f"SELECT key, count(*) FROM ({DESCRIPTIONS}) GROUP BY 1 HAVING count(*) > ?"
        for key, count in self.run(query, [MAX_DESCRIPTIONS]):
            _check_count(key, count)

    def update_scores(self) -> None:
        scores = self.rows("SELECT id, score FROM scores CROSS JOIN pivots USING (key)")
        bulk.update(Pivot, "overlap_f1", scores)

    def add_sentences(self) -> int:
        rows = self.rows(
            "SELECT iif(still, frame, id), text FROM said CROSS JOIN pivots USING (key) "
            "WHERE text != '' ORDER BY said.rowid",  # CROSS fixes the order of the tables
            self.count("SELECT 1 FROM said WHERE text != ''"),
        )
        same = {"language": self.language, "origin": _origin(self.system), "system": self.system}
        return bulk.insert(Sentence, ["pivot_id", "text"], rows, None, **same)


def _scores(rows: Iterable[tuple[str, str]]) -> Iterator[tuple[str, float | None]]:
    for key, group in groupby(rows, itemgetter(0)):
        if len(some := list(islice(group, MAX_DESCRIPTIONS + 1))) > 1:
            _check_count(key, len(some) + sum(1 for _ in group))
            yield key, mean_overlap_f1(text for _, text in some)


def _check_count(key: str, descriptions: int) -> None:
    if descriptions > MAX_DESCRIPTIONS:
        raise Refused(
            f"{key} would have {descriptions:,} descriptions, and the limit is "
            f"{MAX_DESCRIPTIONS}. Check the pivot column, or set it with {option('column')}.",
            field="column",
        )


def rescore(collection: Collection, pivot_ids: set[int]) -> None:
    """Score a few pivots again, after a description was dropped or corrected."""
    stored = _imported(collection, collection.language).filter(current=True)
    for pk in pivot_ids:
        score = mean_overlap_f1(stored.filter(pivot=pk).values_list("text", flat=True))
        Pivot.objects.filter(pk=pk, frame="").update(overlap_f1=score)


def score_written(collection: Collection) -> None:
    """Score the pivots that came with under two descriptions by what workers wrote of them."""
    said = Sentence.objects.usable().filter(
        pivot__collection=collection, pivot__frame="", language=collection.language, source=None
    )
    described = said.filter(origin=Sentence.Origin.WORKER).values("pivot")
    rows = said.filter(pivot__in=described).order_by("pivot").values_list("pivot", "origin", "text")
    scores = {}
    for pivot, group in groupby(rows, itemgetter(0)):
        _, origins, texts = zip(*group, strict=True)
        if origins.count(Sentence.Origin.IMPORT) < 2:
            scores[pivot] = mean_overlap_f1(texts)
    bulk.update(Pivot, "overlap_f1", scores)


def _origin(system: str) -> str:
    return (Sentence.Origin.MODEL if system else Sentence.Origin.IMPORT).value


def _imported(collection: Collection, language: str, system: str = "") -> SentenceQuerySet:
    return Sentence.objects.filter(
        pivot__collection=collection,
        language=language,
        origin=_origin(system),
        system=system,
    )
