"""The figures that pages show about pivots."""

from typing import Any

from django.db.models import Count, F, Min, Q
from django.db.models.functions import Floor

from annotations.actions.content import ingest
from annotations.lib.reading import Options
from annotations.lib.reading.catalogue import read_catalogue
from annotations.models import Collection, Pivot

BINS = 40


SHOWN = 10


def tally(*, actor: str, collection: int) -> dict[str, Any]:
    pivots = Pivot.objects.filter(collection=collection, frame="")
    chosen = Q(split="train", problem="")
    scored = pivots.exclude(overlap_f1=None).values_list(Floor(F("overlap_f1") * BINS))
    bins = [[0, 0] for _ in range(BINS)]
    for at, every, selected in scored.annotate(a=Count("pk"), b=Count("pk", filter=chosen)):
        both = bins[min(int(at), BINS - 1)]
        both[:] = both[0] + every, both[1] + selected
    return {"bins": bins} | pivots.aggregate(
        total=Count("pk"),
        selected=Count("pk", filter=chosen),
        held_out=Count("pk", filter=Q(split__in=["dev", "test"], problem="")),
        problems=Count("pk", filter=~Q(problem="")),
        ready=Count("pk", filter=~Q(preview="")),
        cut_off=Min("overlap_f1", filter=chosen),
    )


def look(*, reading: dict[str, Any], **values: Any) -> dict[str, Any]:
    """How an upload would be read. Nothing is imported."""
    file, media = values.get("file"), values.get("media")
    name = values.get("collection")
    collections = Collection.objects.filter(name=name) if name else Collection.objects.all()
    own = collections.values_list("language", flat=True).first()
    catalogue = read_catalogue(
        file or values["media"],
        ingest.unpacked_zips(),
        Options(**reading),
        language=values.get("lang") or own or "en",
        media=file and media,
        beside=False,
        pivots=values.get("pivot_list"),
        only=values.get("only"),
    )
    rows = catalogue.captions.rows
    return {
        "layout": str(catalogue.captions.layout),
        "pivots": len({row.pivot for row in rows}),
        "descriptions": sum(bool(row.text) for row in rows),
        "media": len(catalogue.files),
        "rows": [(row.line, row.pivot, row.text) for row in rows[:SHOWN]],
    }
