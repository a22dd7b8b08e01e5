"""Keep ratings that were gathered elsewhere."""

from collections.abc import Sequence
from pathlib import Path

from django.db import IntegrityError, transaction

from annotations.lib import rating_files
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.judgements import COMPARISON
from annotations.lib.reading import Layout, Options
from annotations.lib.reading.options import DEFAULTS
from annotations.lib.statistics import phrases
from annotations.lib.writing.rows import batches
from annotations.models import Campaign, Event, Import
from annotations.models.ratings import RatingSet
from annotations.reports.results.judgements import rubric_of

BLOCK = 5_000


def import_ratings(
    path: Path,
    *,
    kind: str,
    name: str,
    actor: str,
    systems: Sequence[str] = (),
    replace: bool = False,
    options: Options = DEFAULTS,
) -> tuple[RatingSet, Layout]:
    """Store a whole file or nothing. Raters' own ids are not kept."""
    for given in (name, *systems):
        _check_name(given)
    if "/" in name or not name.strip("."):
        raise Refused(f"The name {name} cannot be part of an address. Choose one without a slash.")
    rubric = rubric_of(kind)
    if systems and (rubric is not COMPARISON or len(set(systems)) != 2):
        raise Refused("Systems are two different names, A then B, and only a comparison has them.")
    if Campaign.objects.filter(name=name).exists():
        raise Refused(f"A campaign is already named {name}. Choose another name.")
    taken = Refused(
        f"Ratings named {name} are already here. Choose another name, or use {option('replace')}.",
        field="name",
    )
    if not replace and RatingSet.objects.filter(name=name).exists():
        raise taken

    judgements, systems, layout = rating_files.read(path, rubric, options, systems)
    try:
        with transaction.atomic():
            if replace:
                RatingSet.objects.filter(name=name).delete()
            ratings = RatingSet.objects.create(
                name=name, kind=kind, systems=systems, size=len(judgements)
            )
            for rows in batches(judgements, BLOCK):
                ratings.blocks.create(rows=rows)
            reason = f"{name}: {phrases.count(ratings.size, 'judgement')}"
            Event.objects.create(actor=actor, action="ratings.imported", reason=reason)
            Import.objects.create(ratings=ratings, file=layout.name, summary=reason, actor=actor)
    except IntegrityError:
        raise taken from None
    return ratings, layout


def _check_name(name: str) -> None:
    longest = rating_files.LONGEST_NAME
    printable = name.replace("\u200c", "").replace("\u200d", "").isprintable()
    if not (0 < len(name) <= longest and name == name.strip() and printable):
        raise Refused(
            f"{name[:longest]!r} cannot be a name. "
            f"Give 1 to {longest} printable characters, with no space at either end."
        )
