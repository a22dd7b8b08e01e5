"""Import another project's sentence pairs, to be rated and trained on beside ours."""

from collections.abc import Sequence
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.validators import validate_slug
from django.db import IntegrityError, transaction

from annotations.actions import bulk
from annotations.corpora.recipes import language_pair
from annotations.lib import file_language, garbled
from annotations.lib.errors import Refused
from annotations.lib.progress import track
from annotations.lib.reading import Options, read_pairs
from annotations.lib.reading.options import DEFAULTS
from annotations.lib.reading.scratch import Scratch
from annotations.lib.statistics import phrases
from annotations.lib.text import clean
from annotations.lib.writing.rows import batches
from annotations.models import Collection, Corpus, Event, Import, Pair, Pivot, Sentence
from annotations.reports.quality.presets import preset

# A baseline's name is its condition in reports.
RESERVED = (Pivot.Type.GIF.value, Pivot.Type.IMAGE.value, "none", "paired", "rewritten")


def import_corpus(
    collection: Collection,
    paths: Sequence[Path],
    *,
    pair: str,
    name: str,
    trust_language: bool = False,
    options: Options = DEFAULTS,
    actor: str,
) -> str:
    """Store all of one table or two line-aligned files, or nothing. Returns a summary."""
    languages = language_pair(pair)
    try:
        validate_slug(name)
    except ValidationError:
        raise Refused("Name the corpus with letters, digits, hyphens and underscores.") from None
    if name in RESERVED or len(name) > 100:
        raise Refused(f"Choose a name of at most 100 characters other than {', '.join(RESERVED)}.")
    table = read_pairs(paths, languages, options)
    garbled.leave_out_pairs(table)
    if not trust_language:
        scripts = [preset(tag).rules.script for tag in languages]
        file_language.check_pairs(table, languages, scripts)
    cleaned = ((clean(row.source, languages[0]), clean(row.target, languages[1])) for row in table)
    scratch = Scratch()
    scratch.fill("pairs", "source, target", filter(all, cleaned))
    scratch.run("CREATE TABLE firsts AS SELECT min(rowid) FROM pairs GROUP BY source, target")
    pairs = scratch.rows("SELECT * FROM pairs WHERE rowid IN firsts ORDER BY rowid")
    size = len(pairs)
    outcome = f"Added the baseline {name}: {phrases.count(size, 'pair')}"
    outcome += (
        f", without {phrases.count(len(table) - size, 'repeat')}." if size < len(table) else "."
    )
    with transaction.atomic():
        try:
            corpus = collection.corpora.create(
                name=name, first_language=languages[0], second_language=languages[1]
            )
        except IntegrityError:
            raise Refused(f"There is already a corpus named {name}. Choose another name.") from None
        for batch in batches(track(pairs, "Adding pairs", size)):
            _store(corpus, batch, languages)
        Event.objects.create(actor=actor, action="corpus.imported", reason=outcome)
        Import.objects.create(corpus=corpus, file=table.layout.name, summary=outcome, actor=actor)
    return f"{table.layout}\n{outcome}"


def _store(corpus: Corpus, pairs: list[tuple[str, str]], languages: Sequence[str]) -> None:
    rows = [side for pair in pairs for side in zip(languages, pair, strict=True)]
    saved: list[int] = []
    bulk.insert(Sentence, ["language", "text"], rows, saved, origin=Sentence.Origin.IMPORT.value)
    ids = list(zip(saved[::2], saved[1::2], strict=True))
    same = {"corpus_id": corpus.pk, "condition": corpus.name, "split": "train"}
    bulk.insert(Pair, ["first_id", "second_id"], ids, None, **same)
