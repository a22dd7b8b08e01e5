"""What transcribing brings to light: two transcripts far apart, and a recording nobody can hear."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from annotations.actions.quality import screening
from annotations.lib.signals import Flag, transcripts
from annotations.models import Answer, Assignment, Campaign, Recording, Sentence
from annotations.models.work import CANT_TELL
from annotations.registry import KINDS

State = Assignment.State


def doubts(campaigns: list[Campaign], news: QuerySet[Assignment]) -> Iterator[tuple[int, Flag]]:
    """Assignments that a person should look at, now that `news` has come or been decided."""
    for campaign in campaigns:
        if not KINDS[campaign.kind].listens:
            continue
        heard = Answer.objects.filter(assignment__in=news, assignment__campaign=campaign)
        recordings = Recording.objects.usable().filter(pk__in=heard.values("item__recording"))
        if "transcripts" in screening.applying(campaign):
            yield from _far_apart(recordings)
        if "unheard" in screening.applying(campaign):
            yield from _unheard(recordings)


def _typed() -> QuerySet[Sentence]:
    states = [State.COUNTED, State.HELD]
    return Sentence.objects.filter(current=True, answer__assignment__state__in=states)


def _far_apart(recordings: QuerySet[Recording]) -> Iterator[tuple[int, Flag]]:
    """Either may be the right one, so both are held."""
    found: dict[int, list[Any]] = defaultdict(list)
    typed = _typed().filter(recording__in=recordings)
    for recording, *rest in typed.values_list(
        "recording", "answer__assignment", "answer__position", "text"
    ):
        found[recording].append(rest)
    for pair in (pair for some in found.values() for pair in combinations(some, 2)):
        alike = transcripts.by_characters(pair[0][2], pair[1][2])
        if alike < transcripts.LEAST_AGREEMENT:
            for assignment, position, _ in pair:
                detail = f"Transcript {position} shares only {alike:.0%} with another worker's."
                yield assignment, Flag("transcripts", detail)


def _unheard(recordings: QuerySet[Recording]) -> Iterator[tuple[int, Flag]]:
    """It is the speaker's task that is held, or noise would be released as speech."""
    given_up = Answer.objects.filter(
        item__recording=OuterRef("pk"), assignment__state=State.COUNTED, value__certainty=CANT_TELL
    )
    written = _typed().filter(recording=OuterRef("pk"))
    lost = recordings.filter(Exists(given_up), ~Exists(written))
    for assignment, position in lost.values_list("assignment", "answer__position"):
        yield assignment, Flag("unheard", f"A transcriber could not hear recording {position}.")
