"""Import pivots and sentences. Importing again adds only what is new."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from annotations.actions import bulk, descriptions, storage
from annotations.actions.descriptions import Said
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.reading import Caption, Layout, Options, Table, keys, read_captions
from annotations.lib.reading.catalogue import Catalogue, read_catalogue
from annotations.lib.reading.options import DEFAULTS
from annotations.lib.reading.pairs import script_share
from annotations.lib.text import clean
from annotations.lib.writing.rows import batches
from annotations.models import Collection, Event, Pivot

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
    options: Options = DEFAULTS,
    actor: str = "command",
) -> Imported:
    """Import a catalogue, folder or zip into the named collection, which is made if need be.

    For an upload, pass beside=False: what lies beside it is not its media. `kind` is gif or image,
    for keys whose ending does not tell.
    """
    target = _collection(collection, language, seed)
    tag = resolve(language).tag if language else target.language
    catalogue = read_catalogue(
        Path(path), unpacked_zips(), options,
        language=tag, media=media, beside=beside, pivots=pivots, only=only,
    )  # fmt: skip
    listed = dict.fromkeys(caption.pivot for caption in catalogue.captions)
    captions = _cleaned(catalogue.captions, tag)
    if captions and tag == target.language:  # before a collection is made for them
        descriptions.check_count(*Counter(c.pivot for c in captions).most_common(1)[0])
    with bulk.importing():
        target, _ = Collection.objects.select_for_update(no_key=True).get_or_create(
            name=target.name, defaults={"language": target.language, "seed": target.seed}
        )
        ids = _ids(target)
        # Numbered below zero until they are saved, so that any refusal comes before any write.
        fresh = {key: -n for n, key in enumerate((key for key in listed if key not in ids), 1)}
        ids |= fresh
        said = [(ids[c.pivot], c.text) for c in captions]
        new, scores = _compare(target, said, tag, "", ids)
        rows = [
            (key, keys.kind(key) or kind or "gif", scores.pop(n, None)) for key, n in fresh.items()
        ]
        bulk.insert(Pivot, ["key", "type", "overlap_f1"], rows, collection_id=target.pk)
        if fresh:
            ids = _ids(target)
            saved = [ids[key] for key in fresh]
            new = [(pk if pk > 0 else saved[-pk - 1], text) for pk, text in new]
        result = Imported(target, catalogue.captions.layout, len(fresh), len(listed) - len(fresh))
        if catalogue.files:
            found = _attach(target, ids, catalogue) & listed.keys()
            if found or catalogue.asked_for_media:
                result.notes.append(_media_note(list(listed), found))
        _store(result, said, new, scores, tag, "", actor)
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
    options: Options = DEFAULTS,
    actor: str = "command",
) -> Imported:
    table = read_captions(path, options, language=resolve(language).tag, pivots=pivots)
    return add_sentences(
        collection, table,
        language=language, system=system, condition=condition, skip_unknown=skip_unknown,
        actor=actor,
    )  # fmt: skip


def add_sentences(
    collection: Collection,
    table: Table[Caption],
    *,
    language: str,
    system: str = "",
    condition: str | None = None,
    skip_unknown: bool = False,
    actor: str = "command",
) -> Imported:
    """With a `system` they are a model's. Under the image condition they describe a GIF's frame."""
    tag, system = resolve(language).tag, _name(system, "--system")
    captions = _cleaned(table, tag)
    with bulk.importing():
        Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)
        ids = _ids(collection)
        named = keys.match({caption.pivot for caption in captions}, ids, any_folder=False)
        result = Imported(collection, table.layout)
        if unknown := [caption for caption in captions if caption.pivot not in named]:
            if not skip_unknown:
                firsts: dict[str, int] = {}
                for caption in unknown:
                    firsts.setdefault(caption.pivot, caption.line)
                table.layout.refuse(
                    ((line, f"no pivot {key!r} in {collection}") for key, line in firsts.items()),
                    "Or import those pivots first, or pass --skip-unknown.",
                )
            result.notes.append(f"Skipped {_count(len(unknown), 'sentence')} of unknown pivots.")
        rows = [
            (ids[named[c.pivot]], c.text, (condition or c.condition) == Pivot.Type.IMAGE)
            for c in captions
            if c.pivot in named
        ]
        frames = _frames(collection, {pk for pk, _, still in rows if still})
        said = [(frames.get(pk, pk) if still else pk, text) for pk, text, still in rows]
        new, scores = _compare(collection, said, tag, system, ids)
        _store(result, said, _add_frames(collection, new, ids), scores, tag, system, actor)
    return result


def _collection(name: str | None, language: str | None, seed: int | None) -> Collection:
    """The one meant, or an unsaved new one."""
    name = _name(name or "", "--collection")
    others = Collection.objects.filter(name=name) if name else Collection.objects.all()
    if not others.exists():
        tag = resolve(language or "en").tag
        return Collection(name=name or FIRST_COLLECTION, language=tag, seed=seed or 0)
    collection = Collection.objects.named(name)
    if seed not in (None, collection.seed):
        raise Refused(f"{collection} already has the seed {collection.seed}. Leave out --seed.")
    return collection


def _name(name: str, flag: str) -> str:
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise Refused(f"Give {flag} a plain name of at most {LONGEST_NAME} characters.")
    return name.strip()


def _cleaned(table: Table[Caption], language: str) -> list[Caption]:
    texts = (clean(caption.text, language) for caption in table)
    return [
        caption if text == caption.text else caption._replace(text=text)
        for caption, text in zip(table, texts, strict=True)
        if text
    ]


def _ids(collection: Collection) -> dict[str, int]:
    imported = Pivot.objects.filter(collection=collection, frame="")
    return dict(imported.values_list("key", "pk").iterator(10_000))


def _attach(collection: Collection, ids: dict[str, int], catalogue: Catalogue) -> set[str]:
    """Point pivots at their local files, and return the keys that have one."""
    # All of the collection's keys compete for a file name, not only this catalogue's.
    found = keys.match(ids, catalogue.files, any_folder=True)
    waiting = collection.pivots.filter(frame="", file="")
    if not catalogue.asked_for_media:
        waiting = waiting.filter(source="")
    rows = waiting.values_list("key", "pk")
    sources = {pk: str(catalogue.files[found[key]]) for key, pk in rows if key in found}
    bulk.update(Pivot, "source", sources)
    troubled = collection.pivots.filter(excluded=False).exclude(problem="")
    for batch in batches(sources.keys() & troubled.values_list("pk", flat=True)):
        Pivot.objects.filter(pk__in=batch).update(problem="")
    return set(found)


def _media_note(listed: list[str], found: set[str]) -> str:
    note = f"Found local media for {len(found):,} of {_count(len(listed), 'pivot')}."
    if missing := next((key for key in listed if key not in found), None):
        note += f" No file, or no single file, matches {missing}, for example."
    return note


def _frames(collection: Collection, wanted: set[int]) -> dict[int, int]:
    """Each GIF's frame. One with no row yet is minus its GIF's id, so that nothing is written."""
    if not wanted:
        return {}
    gifs = collection.pivots.filter(frame="", type=Pivot.Type.GIF).values_list("pk", flat=True)
    # Ordered so that the middle frame wins where there are two.
    frames = collection.pivots.exclude(frame="").order_by("frame").values_list("parent_id", "pk")
    return {pk: -pk for pk in gifs if pk in wanted} | dict(frames)


def _add_frames(collection: Collection, new: Said, ids: dict[str, int]) -> Said:
    """Give the frames numbered below zero their rows. They get their pictures when needed."""
    lacking = {-pk for pk, _ in new if pk < 0}
    rows = sorted((pk, key) for key, pk in ids.items() if pk in lacking)
    bulk.insert(
        Pivot, ["parent_id", "key"], rows, collection_id=collection.pk, frame="middle", type="image"
    )
    frames = _frames(collection, lacking)
    return [(frames[-pk] if pk < 0 else pk, text) for pk, text in new]


def _compare(
    collection: Collection, said: Said, tag: str, system: str, ids: dict[str, int]
) -> tuple[Said, dict[int, float]]:
    """The sentences to add, and the scores that they change."""
    new = descriptions.missing(collection, said, tag, system)
    scored = not system and tag == collection.language
    return new, descriptions.scores_with(collection, new, ids) if scored else {}


def _store(
    result: Imported,
    said: Said,
    new: Said,
    scores: dict[int, float],
    tag: str,
    system: str,
    actor: str,
) -> None:
    # Scores first: a second run looks only at pivots that still lack a sentence.
    bulk.update(Pivot, "overlap_f1", scores)
    descriptions.add(new, tag, system)
    result.sentences = len(new)
    result.known_sentences = len(said) - result.sentences
    if script_share(" ".join(text for _, text in said[:200]), tag) < 0.5:
        result.notes.append(
            f"Warning: stored as {resolve(tag).name}, but most of the text is in another script."
        )
    if result.sentences or result.pivots:
        Event.objects.create(actor=actor, action="collection.imported", reason=result.outcome)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
