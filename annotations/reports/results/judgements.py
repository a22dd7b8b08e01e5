"""What counts as data in a campaign or an imported set, in one shape for both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from django.db.models import QuerySet

from annotations.lib import rating_files
from annotations.lib.advice import operation
from annotations.lib.errors import Refused
from annotations.lib.judgements import COMPARISON, HUMAN, SCALES, Judgement, Rubric
from annotations.lib.progress import track
from annotations.lib.writing import csv_chunks, jsonl_chunks
from annotations.models import Answer, Assignment, Campaign, Item
from annotations.models.ratings import RatingSet
from annotations.registry import KINDS
from annotations.reports.campaigns import coverage, erased_items, totals
from annotations.reports.results.assessments import DirectAssessment

if TYPE_CHECKING:
    from annotations.kinds.base import Kind

T = TypeVar("T")
Source = Campaign | RatingSet

FORMATS = ("csv", "jsonl")
# Shorter work is over before a progress bar could be read.
WORTH_A_BAR = 50_000


def find(name: str) -> Source:
    """The campaign or the imported set of that name."""
    found = Campaign.objects.filter(name=name).first()
    if source := found or RatingSet.objects.filter(name=name).first():
        return source
    known = ", ".join(each.name for each in sources()) or "none yet"
    raise Refused(f"There is no campaign or set of ratings named {name}. Choose one of: {known}.")


def sources() -> list[Source]:
    """Everything that can be reported on, newest first."""
    found: list[Source] = [*Campaign.objects.all(), *RatingSet.objects.all()]
    return sorted(found, key=lambda each: each.created_at, reverse=True)


def kind_of(name: str) -> "Kind | DirectAssessment":
    return DirectAssessment() if name == DirectAssessment.name else KINDS[name]


def importable() -> dict[str, Rubric]:
    kinds = map(kind_of, [*KINDS, DirectAssessment.name])
    return {kind.name: kind.rubric for kind in kinds if kind.rubric}


def kinds_using(rubric: Rubric) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.rubric is rubric]


def rubric_of(kind: str) -> Rubric:
    if rubric := importable().get(kind):
        return rubric
    known = ", ".join(importable())
    raise Refused(f"There are no ratings of kind {kind}. Choose one of: {known}.", field="task")


def systems(source: Source) -> list[str]:
    return source.systems if isinstance(source, RatingSet) else source.options.get("systems") or []


def unfinished(source: Source) -> str:
    """A warning while a campaign may still gain counted work."""
    if isinstance(source, RatingSet) or source.state == Campaign.State.CLOSED:
        return ""
    counted, places = totals.filled(source)
    if counted >= places:
        return ""
    return (
        f"{source.name} is unfinished: {counted:,} of its {places:,} assignments are counted. "
        "Stopping as soon as a difference looks significant makes false findings more likely."
    )


def rows(
    source: Source, *, texts: bool = False, apart: Iterable[Campaign] = ()
) -> Iterator[Judgement]:
    """Counted judgements, without controls. `texts` also fetches the sentences that were shown.

    A campaign's cover is included, except that of the campaigns which are read `apart`.
    """
    if kind_of(source.kind).writes:
        raise Refused(
            f"{source.name} collects sentences, not ratings. Get them with "
            f"{operation('export_corpus')}."
        )
    if not kind_of(source.kind).rubric:
        raise Refused(f"{source.name} has a scale of its own. Download its answers instead.")
    if isinstance(source, Campaign):
        return _answers(source, texts, apart)
    blocks = source.blocks.order_by("pk").values_list("rows", flat=True)
    found = (Judgement(*row) for block in blocks.iterator(chunk_size=1) for row in block)
    return tracked(found, source.size)


def joined(sources: list[Source]) -> Iterator[Judgement]:
    """Their rows as one set, in which each condition is named after its source."""
    if len(sources) == 1:
        yield from rows(sources[0])
        return
    for source in sources:
        row = None
        for row in rows(source, apart=[each for each in sources if isinstance(each, Campaign)]):
            condition = f"{source.name}: {row.condition}" if row.condition else source.name
            yield row._replace(condition=condition)
        if row is None:
            raise Refused(f"{source.name} has no counted judgements yet. Leave it out for now.")


def _answers(campaign: Campaign, texts: bool, apart: Iterable[Campaign]) -> Iterator[Judgement]:
    shown = ["first__text", "second__text"] if texts else []
    reported, conditions = coverage.reported_items(campaign, apart), coverage.conditions(campaign)
    listed = reported.filter(~erased_items.ERASED).order_by("pk")
    columns = ("pk", "pivot", "first", "second", "condition", "scene__key", *shown)
    items, names = {}, dict[tuple, str]()
    for pk, pivot, first, second, condition, *cells in listed.values_list(*columns).iterator():
        condition = conditions.get(pk, condition)
        # An item that was published again for more answers is still one item.
        name = names.setdefault((pivot, first, second, condition), str(pk))
        items[pk] = [name, condition, *(cell or "" for cell in cells)]
    many = KINDS[campaign.kind].rubric is COMPARISON and len(systems(campaign)) > 2
    pairs = _pairs(listed, systems(campaign)) if many else {}
    answers = Answer.objects.filter(
        item__in=reported,
        assignment__state=Assignment.State.COUNTED,
        dropped=False,
    ).order_by("item_id", "pk")
    found = answers.values_list("item_id", "assignment__worker_id", "value").iterator()
    for item, worker, value in tracked(found, len(items) * campaign.redundancy):
        if item not in items:
            continue
        name, condition, scene, *sentences = items[item]
        values = map(value.get, SCALES)
        row = Judgement(name, f"w{worker}", condition, scene, *values, *sentences)
        yield row._replace(**pairs[item]) if many else row


def _pairs(items: QuerySet[Item], compared: list[str]) -> dict[int, dict[str, Any]]:
    """Whose captions each item shows: a model's, a campaign's, or else people's."""
    pairs: dict[int, dict[str, Any]] = defaultdict(dict)
    for side, key in (("first", "system_a"), ("second", "system_b")):
        origins = f"{side}__system", f"{side}__answer__assignment__campaign__name"
        for pk, model, campaign in items.values_list("pk", *origins).iterator():
            pairs[pk][key] = model or (campaign if campaign in compared else HUMAN)
    return pairs


def tracked(steps: Iterator[T], most: int, what: str = "judgements") -> Iterator[T]:
    return track(steps, f"Reading {what}", most) if most >= WORTH_A_BAR else steps


def export(source: Source, format: str = "csv", *, spreadsheet: bool = False) -> Iterator[bytes]:
    """Every counted judgement, as `import_ratings` reads it. Raters appear under pseudonyms."""
    if format not in FORMATS:
        raise Refused(f"Ratings are not written as {format}. Choose {' or '.join(FORMATS)}.")
    judgements = rows(source, texts=True)
    rubric = rubric_of(source.kind)
    header = rating_files.header(rubric)
    cells = rating_files.rows(rubric, judgements, systems(source))
    if format == "csv":
        return csv_chunks(header, cells, spreadsheet=spreadsheet)
    return jsonl_chunks(dict(zip(header, row, strict=True)) for row in cells)
