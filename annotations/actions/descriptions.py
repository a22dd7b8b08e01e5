"""Store imported sentences once, and keep their pivots' overlap F1 up to date."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from annotations.actions import bulk
from annotations.lib.errors import Refused
from annotations.lib.overlap import mean_overlap_f1
from annotations.lib.reading.limits import MAX_DESCRIPTIONS
from annotations.lib.writing.rows import batches
from annotations.models import Collection, Pivot, Sentence

Said = list[tuple[int, str]]  # a pivot's id and a cleaned sentence


def store(collection: Collection, said: Said, language: str, system: str = "") -> int:
    """Add what is not there yet, and return how many that was.

    Two people may well write the same sentence, so repeats within `said` all count. Dropped and
    corrected sentences count as there, or importing again would bring them back.
    """
    origin = Sentence.Origin.MODEL if system else Sentence.Origin.IMPORT
    there = Counter(
        Sentence.objects.filter(
            pivot__collection=collection, language=language, origin=origin, system=system
        )
        .values_list("pivot_id", "text")
        .iterator(10_000)
    )
    new = []
    for row in said:
        if there.get(row):
            there[row] -= 1
        else:
            new.append(row)
    bulk.insert(
        Sentence, ["pivot_id", "text"], new, language=language, origin=origin.value, system=system
    )
    if not system and language == collection.language:
        rescore(collection, {pivot for pivot, _ in new})
    return len(new)


def rescore(collection: Collection, pivot_ids: set[int]) -> None:
    """Score these pivots by their imported descriptions in the collection's language."""
    scores = dict(_scores(collection, pivot_ids))
    bulk.update(Pivot, "overlap_f1", {pk: f1 for pk, f1 in scores.items() if f1 is not None})
    scored = Pivot.objects.filter(collection=collection, overlap_f1__isnull=False)
    stale = (pk for pk in scored.values_list("pk", flat=True) if pk in pivot_ids)
    for batch in batches([pk for pk in stale if scores.get(pk) is None]):
        Pivot.objects.filter(pk__in=batch).update(overlap_f1=None)


def _scores(collection: Collection, pivot_ids: set[int]) -> Iterator[tuple[int, float | None]]:
    descriptions = Sentence.objects.filter(
        language=collection.language, origin=Sentence.Origin.IMPORT, current=True, pivot__frame=""
    )
    for batch in batches(sorted(pivot_ids), 2_000):
        texts = defaultdict(list)
        for pk, text in descriptions.filter(pivot__in=batch).values_list("pivot_id", "text"):
            texts[pk].append(text)
        for pk, group in texts.items():
            if len(group) > MAX_DESCRIPTIONS:
                raise Refused(
                    f"{Pivot.objects.get(pk=pk)} would have {len(group):,} descriptions, and the "
                    f"limit is {MAX_DESCRIPTIONS}. Check the pivot column, or set it with --column."
                )
            if len(group) > 1:
                yield pk, mean_overlap_f1(group)
