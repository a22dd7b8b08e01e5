"""The files that come with an import of pivots, and pivots that have none."""

from annotations.actions import bulk
from annotations.actions.content.descriptions import Incoming
from annotations.lib.reading import keys
from annotations.lib.reading.catalogue import Catalogue
from annotations.lib.statistics.phrases import count
from annotations.lib.writing.rows import batches
from annotations.models import Collection, Pivot


def attach(collection: Collection, incoming: Incoming, catalogue: Catalogue) -> None:
    """Point pivots at their local files. `found` gets the keys that have one."""
    incoming.fill("files", "key, path", catalogue.files.items(), "key")
    # All of the collection's keys compete for a file name, not only this catalogue's.
    incoming.match("pivots", "files", any_folder=True)
    incoming.run(
        "CREATE TABLE found AS SELECT key, id, path FROM pivots LEFT JOIN renamed USING (key) "
        "JOIN (SELECT key AS file, path FROM files) ON file = coalesce(name, key)"
    )
    waiting = collection.pivots.filter(frame="", file="")
    if not catalogue.asked_for_media:
        waiting = waiting.filter(source="")
    incoming.fill("waiting", "id", waiting.values_list("pk").iterator(10_000))
    troubled = waiting.filter(excluded=False).exclude(problem="")
    incoming.fill("troubled", "id", troubled.values_list("pk").iterator(10_000))
    bulk.update(Pivot, "source", incoming.rows("SELECT id, path FROM found WHERE id IN waiting"))
    texts = waiting.filter(type=Pivot.Type.TEXT).exclude(source="")
    texts.filter(test_condition=Pivot.Type.TEXT).update(test_condition=Pivot.Type.GIF)
    texts.update(type=Pivot.Type.GIF)  # a guess, until the file is prepared
    bulk.update(Pivot, "problem", incoming.rows("SELECT id, '' FROM found WHERE id IN troubled"))


def no_media(incoming: Incoming) -> bool:
    return not any(keys.is_media(key) for (key,) in incoming.run("SELECT key FROM listed"))


def mark_as_text(collection: Collection, incoming: Incoming) -> str:
    """Also those that an earlier import took for GIFs."""
    listed = incoming.run("SELECT id FROM pivots JOIN listed USING (key)")
    for ids in batches(pk for (pk,) in listed):
        bare = collection.pivots.filter(pk__in=ids, type=Pivot.Type.GIF, source="", file="")
        bare.exclude(test_condition="").update(test_condition=Pivot.Type.TEXT)
        bare.update(type=Pivot.Type.TEXT)
    return "These are stored as text to translate, with nothing to look at."


def media_note(incoming: Incoming, asked: bool) -> list[str]:
    listed = incoming.count("SELECT 1 FROM listed")
    missing, example, _ = incoming.run(
        "SELECT count(*), key, min(first) FROM listed WHERE key NOT IN (SELECT key FROM found)"
    ).fetchone()
    note = f"Found local media for {listed - missing:,} of {count(listed, 'pivot')}."
    if missing:
        note += f" No file, or no single file, matches {example}, for example."
    return [note] if asked or missing < listed else []
