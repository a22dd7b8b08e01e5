"""Import pivots and sentences. Importing again adds only what is new."""

from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from annotations.actions import bulk
from annotations.actions.content import local_media, storage, undoing
from annotations.actions.content.descriptions import Incoming
from annotations.lib import garbled
from annotations.lib.advice import give, option
from annotations.lib.errors import Refused
from annotations.lib.judgements import NO_OUTPUT
from annotations.lib.languages import resolve
from annotations.lib.reading import Caption, Layout, Options, Table, keys, read_captions
from annotations.lib.reading.catalogue import read_catalogue
from annotations.lib.reading.options import DEFAULTS
from annotations.lib.reading.table import some
from annotations.models import Collection, Event, Import, Pivot

FIRST_COLLECTION = "default"
LONGEST_NAME = 100


@dataclass
class Imported:
    collection: Collection
    layout: Layout
    pivots: int | None = None  # added; None for an import of sentences
    known_pivots: int = 0
    sentences: int = 0  # added
    known_sentences: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        added, known = _count(self.sentences, "sentence"), _count(self.known_sentences, "sentence")
        if self.pivots is not None:
            added = f"{_count(self.pivots, 'pivot')} and {added}"
            known = f"{_count(self.known_pivots, 'pivot')} and {known}"
        return f"Added {added} to the collection {self.collection}; skipped {known} already there."

    def __str__(self) -> str:
        return "\n".join([str(self.layout), *self.notes, self.outcome])


def unpacked_zips() -> Path:
    return settings.CROWD_HOME / "imported"


def import_pivots(
    path: str | Path,
    *,
    collection: str | None = None,
    language: str | None = None,
    media: Path | None = None,
    beside: bool = True,
    kind: str | None = None,
    pivots: Path | None = None,
    only: Path | None = None,
    seed: int | None = None,
    trust_language: bool = False,
    options: Options = DEFAULTS,
    actor: str = "command",
) -> Imported:
    """Import a catalogue, folder or zip into the named collection, which is made if need be.

    For an upload, pass beside=False: what lies beside it is not its media. `kind` is gif, image or
    text, for keys whose ending does not tell.
    """
    target = _collection(collection, language, seed)
    tag = resolve(language).tag if language else target.language
    catalogue = read_catalogue(
        Path(path), unpacked_zips(), options,
        language=tag, media=media, beside=beside, pivots=pivots, only=only,
    )  # fmt: skip
    garbled.leave_out_captions(catalogue.captions)
    incoming = Incoming(catalogue.captions, tag, condition=Pivot.Type.GIF)
    if not trust_language:
        incoming.check_language(catalogue.captions.layout)
    if not target.pk and tag == target.language:  # before a collection is made for them
        incoming.check_counts()
    with bulk.importing():
        target, _ = Collection.objects.select_for_update(no_key=True).get_or_create(
            name=target.name, defaults={"language": target.language, "seed": target.seed}
        )
        before = undoing.highest_ids()
        incoming.run("CREATE TABLE listed AS SELECT key, min(rowid) AS first FROM said GROUP BY 1")
        incoming.load_pivots(target)
        result = _compare(target, catalogue.captions.layout, incoming)
        # Scores first: a second run looks only at pivots that still lack a sentence.
        incoming.update_scores()
        incoming.db.create_function("kind", 1, keys.kind)
        incoming.run(
            "CREATE TABLE fresh AS SELECT key, kind(key) AS type, score FROM listed LEFT JOIN "
            "scores USING (key) WHERE key NOT IN (SELECT key FROM pivots) ORDER BY first"
        )
        # Sentences that come with a list of ids, and with nothing to look at, are only text.
        kind = kind or (
            "text" if pivots and not catalogue.files and local_media.no_media(incoming) else "gif"
        )
        incoming.run("UPDATE fresh SET type = ? WHERE type = ''", [kind])
        fresh = incoming.rows("SELECT * FROM fresh ORDER BY rowid")
        result.pivots = bulk.insert(
            Pivot, ["key", "type", "overlap_f1"], fresh, collection_id=target.pk
        )
        result.known_pivots = incoming.count("SELECT 1 FROM listed") - result.pivots
        if result.pivots:
            incoming.load_pivots(target)
        if kind == Pivot.Type.TEXT:
            result.notes.append(local_media.mark_as_text(target, incoming))
        if catalogue.files:
            local_media.attach(target, incoming, catalogue)
            result.notes[:0] = local_media.media_note(incoming, catalogue.asked_for_media)
        _store(result, incoming, actor, before)
    storage.share_sources(target.pivots.all())
    return result


def import_sentences(
    collection: Collection,
    path: str | Path,
    *,
    language: str,
    system: str = "",
    condition: str | None = None,
    skip_unknown: bool = False,
    pivots: Path | None = None,
    trust_language: bool = False,
    options: Options = DEFAULTS,
    actor: str = "command",
) -> Imported:
    tag = resolve(language).tag
    table = read_captions(
        path, options, language=tag, pivots=pivots, bare=bool(system), split=not system
    )
    if not any(caption.text for caption in table):
        raise Refused(
            f"{table.layout} It has no sentences. Check {option('lang')} and the columns."
        )
    return add_sentences(
        collection, table,
        language=language, system=system, condition=condition, skip_unknown=skip_unknown,
        trust_language=trust_language, actor=actor,
    )  # fmt: skip


def add_sentences(
    collection: Collection,
    table: Table[Caption],
    *,
    language: str,
    system: str = "",
    condition: str | None = None,
    skip_unknown: bool = False,
    trust_language: bool = False,
    actor: str = "command",
) -> Imported:
    """With a `system` they are a model's. Under the image condition they describe a GIF's frame."""
    tag, system = resolve(language).tag, _name(system, "system")
    garbled.leave_out_captions(table, keep=bool(system))
    incoming = Incoming(table, tag, system, condition or "")
    empty = _keep_empty_outputs(incoming) if system else 0
    if not trust_language:
        incoming.check_language(table.layout)
    incoming.run("DELETE FROM said WHERE text = ''")
    with bulk.importing():
        Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)
        before = undoing.highest_ids()
        incoming.load_pivots(collection)
        incoming.match("said", "pivots", any_folder=False)
        incoming.run("UPDATE said SET key = name FROM renamed WHERE said.key = renamed.key")
        unknown = "FROM said WHERE key NOT IN (SELECT key FROM pivots)"
        if not skip_unknown:
            firsts = incoming.run(f"SELECT min(line), key {unknown} GROUP BY key ORDER BY 1")
            table.layout.refuse(
                ((line, f"no pivot {key!r} in {collection}") for line, key in firsts),
                f"Or import those pivots first. {give('skip_unknown', True)} to pass over them.",
            )
        skipped = skip_unknown and incoming.run(f"DELETE {unknown}").rowcount
        result = _compare(collection, table.layout, incoming)
        if skipped:
            result.notes.insert(0, f"Skipped {_count(skipped, 'sentence')} of unknown pivots.")
        if empty:
            result.notes.append(
                f"{system} wrote nothing for {_count(empty, 'pivot')}. Raters are shown that, so "
                "it counts against the system."
            )
        incoming.update_scores()
        _add_frames(collection, incoming)
        _store(result, incoming, actor, before)
    return result


def _keep_empty_outputs(incoming: Incoming) -> int:
    """Skipping the pivots on which a system failed would flatter it."""
    silent = "SELECT min(rowid) FROM said GROUP BY key HAVING max(text) = ''"
    return incoming.run(f"UPDATE said SET text = ? WHERE rowid IN ({silent})", [NO_OUTPUT]).rowcount


def _collection(name: str | None, language: str | None, seed: int | None) -> Collection:
    """The one meant, or an unsaved new one."""
    name = _name(name or "", "collection")
    others = Collection.objects.filter(name=name) if name else Collection.objects.all()
    if not others.exists():
        tag = resolve(language or "en").tag
        return Collection(name=name or FIRST_COLLECTION, language=tag, seed=seed or 0)
    collection = Collection.objects.named(name)
    if seed not in (None, collection.seed):
        raise Refused(
            f"{collection} already has the seed {collection.seed}. Leave out {option('seed')}.",
            field="seed",
        )
    return collection


def _name(name: str, field: str) -> str:
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise Refused(
            f"Give {option(field)} a plain name of at most {LONGEST_NAME} characters.", field=field
        )
    return name.strip()


def _add_frames(collection: Collection, incoming: Incoming) -> None:
    """Give rows to the frames that are described. They get their pictures when needed."""
    lacking = incoming.rows(
        "SELECT id, key FROM pivots WHERE key IN (SELECT key FROM said WHERE still) "
        "AND frame IS NULL ORDER BY id"
    )
    same = {"collection_id": collection.pk, "frame": "middle", "type": "image"}
    if bulk.insert(Pivot, ["parent_id", "key"], lacking, None, **same):
        incoming.load_pivots(collection)


def _compare(collection: Collection, layout: Layout, incoming: Incoming) -> Imported:
    result, tag = Imported(collection, layout), incoming.language
    if lines := incoming.in_other_scripts():
        named = some([*map(str, lines[:10])], 10, len(lines))
        result.notes.append(
            f"Warning: stored as {resolve(tag).name}, but in another script or with no letters: "
            f"{layout.unit}{'s' * (len(lines) > 1)} {named}."
        )
    result.known_sentences = incoming.compare(collection)
    return result


def _store(result: Imported, incoming: Incoming, actor: str, before: tuple[int, int]) -> None:
    result.sentences = incoming.add_sentences()
    if result.sentences or result.pivots:
        Event.objects.create(actor=actor, action="collection.imported", reason=result.outcome)
        pivots, sentences = zip(before, undoing.highest_ids(), strict=True)
        Import.objects.create(
            collection=result.collection,
            pivots=pivots,
            sentences=sentences,
            file=result.layout.name,
            summary=f"{resolve(incoming.language).name}: {result.outcome}",
            actor=actor,
        )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
