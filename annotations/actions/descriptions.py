"""Store imported sentences once, and keep their pivots' overlap F1 up to date."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from annotations.actions import bulk
from annotations.lib.errors import Refused
from annotations.lib.overlap import mean_overlap_f1
from annotations.lib.reading.limits import MAX_DESCRIPTIONS
from annotations.models import Collection, Pivot, Sentence
from annotations.models.content import SentenceQuerySet

Said = list[tuple[int, str]]  # a pivot's id and a cleaned sentence


def missing(collection: Collection, said: Said, language: str, system: str) -> Said:
    """What is not there yet.

    Two people may well write the same sentence, so repeats within `said` all count. Dropped and
    corrected sentences count as there, or importing again would bring them back.
    """
    stored = _imported(collection, language, system).values_list("pivot_id", "text")
    there = Counter(stored.iterator(10_000))
    new = []
    for row in said:
        if there.get(row):
            there[row] -= 1
        else:
            new.append(row)
    return new


def scores_with(collection: Collection, new: Said, ids: Mapping[str, int]) -> dict[int, float]:
    """The scores that these descriptions will change. `ids` has the imported pivots, by key."""
    texts = defaultdict(list)
    for pk, text in new:
        texts[pk].append(text)
    if texts:
        stored = _imported(collection, collection.language).filter(current=True)
        for pk, text in stored.values_list("pivot_id", "text").iterator(10_000):
            if pk in texts:
                texts[pk].append(text)
    scores = {}
    for key, pk in ids.items():
        check_count(key, len(group := texts.get(pk, [])))
        if len(group) > 1 and (score := mean_overlap_f1(group)) is not None:
            scores[pk] = score
    return scores


def check_count(key: str, descriptions: int) -> None:
    if descriptions > MAX_DESCRIPTIONS:
        raise Refused(
            f"{key} would have {descriptions:,} descriptions, and the limit is "
            f"{MAX_DESCRIPTIONS}. Check the pivot column, or set it with --column."
        )


def add(new: Said, language: str, system: str) -> None:
    origin = _origin(system)
    bulk.insert(
        Sentence, ["pivot_id", "text"], new, language=language, origin=origin, system=system
    )


def rescore(collection: Collection, pivot_ids: set[int]) -> None:
    """Score a few pivots again, after a description was dropped or corrected."""
    stored = _imported(collection, collection.language).filter(current=True)
    for pk in pivot_ids:
        score = mean_overlap_f1(stored.filter(pivot=pk).values_list("text", flat=True))
        Pivot.objects.filter(pk=pk, frame="").update(overlap_f1=score)


def _origin(system: str) -> str:
    return (Sentence.Origin.MODEL if system else Sentence.Origin.IMPORT).value


def _imported(collection: Collection, language: str, system: str = "") -> SentenceQuerySet:
    return Sentence.objects.filter(
        pivot__collection=collection,
        language=language,
        origin=_origin(system),
        system=system,
    )
