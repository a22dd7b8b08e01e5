"""A campaign's counted recordings or transcripts, in the shape that their statistics take."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from annotations.lib.statistics.speech import Spoken, Transcript
from annotations.models import Answer, Campaign, Recording, Sentence
from annotations.reports.campaigns import coverage


def recordings(campaign: Campaign) -> Iterator[Spoken]:
    found = Recording.objects.usable().filter(answer__item__in=coverage.reported_items(campaign))
    transcribed = Exists(Sentence.objects.usable().filter(recording=OuterRef("pk")))
    columns = ("answer__item__condition", "assignment__worker", "seconds", transcribed)
    return map(Spoken._make, found.values_list(*columns).iterator())


def transcripts(campaign: Campaign) -> Iterator[Transcript]:
    """As they were typed. Held work is in, or the worst disagreements would not be counted."""
    answers = Answer.objects.filter(
        item__in=coverage.reported_items(campaign),
        item__recording__in=Recording.objects.usable(include_held=True),
        assignment__state__in=["counted", "held"],
    )
    columns = ("item__recording", "item__condition", "item__scene", "assignment__worker", "value")
    for *about, value in answers.order_by("pk").values_list(*columns).iterator():
        yield Transcript._make([*about, value["text"]])
