"""The counted sentences of a campaign and its cover, in the shape that their statistics take."""

from collections.abc import Iterator

from annotations.lib.statistics.writing import Written
from annotations.lib.text import tokens
from annotations.models import Campaign, Sentence
from annotations.reports.campaigns import coverage, totals
from annotations.reports.results import judgements


def rows(campaign: Campaign) -> Iterator[Written]:
    def row(item: str, writer: str, condition: str, frame: str, key: str, text: str) -> Written:
        shown = frame if campaign.is_frame_study and frame else condition
        return Written(item, writer, shown, key or "", text, len(tokens(text)))

    items, conditions = coverage.reported_items(campaign), coverage.conditions(campaign)
    sentences = Sentence.objects.usable().filter(answer__item__in=items)
    found = sentences.order_by("pk").values_list(
        "answer__item",
        "answer__item__pivot",
        "answer__item__first",
        "answer__assignment__worker_id",
        "answer__item__condition",
        "answer__item__pivot__frame",
        "answer__item__scene__key",
        "text",
    )
    counted = totals.counted(campaign)
    steps = judgements.tracked(found.iterator(), counted * campaign.per_task, "sentences")
    for item, pivot, source, worker, condition, *rest in steps:
        yield row(f"{pivot} {source}", str(worker), conditions.get(item, condition), *rest)
    imported = campaign.cover.filter(sentence__current=True).order_by("sentence")
    for pivot, pk, *rest in imported.values_list(
        *("sentence__pivot", "sentence", "condition"),
        *("sentence__pivot__frame", "sentence__pivot__key", "sentence__text"),
    ):
        yield row(f"{pivot} None", f"imported {pk}", *rest)
