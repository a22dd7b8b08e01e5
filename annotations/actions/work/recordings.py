"""Keeping workers' recordings, and taking them away again."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotations.actions.content import storage
from annotations.actions.work.transitions import UNANSWERED, State, withdraw
from annotations.kinds.speaking import Take, name_of
from annotations.lib.errors import Refused
from annotations.lib.media import sound
from annotations.lib.writing.rows import batches
from annotations.models import Answer, Assignment, Event, Item, Recording, Task, Worker
from annotations.models.recordings import RECORDING
from annotations.reports.campaigns import erased_items
from annotations.reports.content import stored_media

UNSENT_FOR = timedelta(days=30)  # after a task's grace period
COPIES_A_ROUND = 300


def keep(assignment: Assignment, takes: Sequence[Take]) -> None:
    """Store a page's good recordings in place of its earlier ones, before any lock is taken."""
    if assignment.state not in UNANSWERED:
        return
    remove(assignment.recordings.filter(answer=None).exclude(file__in=[t.file for t in takes]))
    if not (new := [take for take in takes if take.content]):
        return
    rows = [
        Recording(assignment=assignment, file=take.file, sound=take.sound, seconds=take.seconds)
        for take in new
    ]
    # A phone's page and its service worker may send the same task at once.
    Recording.objects.bulk_create(rows, ignore_conflicts=True)
    ours = set(assignment.recordings.values_list("file", flat=True))
    for take in new:
        if take.file in ours:
            storage.put(take.file, take.content)


def attach(assignment: Assignment, answers: Sequence[Answer]) -> None:
    """In the transaction that stores the answers, so that a task arrives whole or not at all."""
    for answer in answers:
        if RECORDING in answer.value:
            kept = assignment.recordings.filter(file=answer.value[RECORDING], answer=None)
            if not kept.update(answer=answer):
                # Another request took or replaced it. The phone sends again, and is told why.
                raise Recording.DoesNotExist(f"A recording of {assignment} is no longer kept.")


def playable(recording: Recording) -> str:
    """The name of its copy to listen to; "" if it is erased or lost. Sync makes these ahead."""
    if recording.copy or not recording.file:
        return recording.copy
    content, fault = stored_media.read(recording.file)
    if fault:
        return ""
    copy = sound.mp3(sound.decode(content))
    name = name_of(copy, "mp3")
    with transaction.atomic():  # An erasure waits for this, and then finds the copy.
        if not Recording.objects.filter(pk=recording.pk, file=recording.file).update(copy=name):
            return ""
        storage.put(name, copy)
    return name


@transaction.atomic
def drop(recording: Recording, *, actor: str, reason: str = "") -> None:
    """Take it out of the data, with its transcripts. The next publishing asks for its pivot."""
    if not Answer.objects.filter(recording=recording, dropped=False).update(dropped=True):
        raise Refused(f"{recording} has already been dropped.")
    Event.objects.create(
        actor=actor,
        action="recording.dropped",
        reason=f"{recording}. {reason}".strip(),
        assignment=recording.assignment,
    )
    withdraw_unusable()


def remove(recordings: QuerySet[Recording]) -> int:
    """Delete their files. A submitted one keeps its row, since tasks and transcripts name it."""
    ids = list(recordings.exclude(file="").values_list("pk", flat=True))
    for some in batches(ids, 20):
        with transaction.atomic():
            locked = list(recordings.filter(pk__in=some).select_for_update(of=["self"]))
            found = Recording.objects.filter(pk__in=[each.pk for each in locked])
            found.filter(answer=None).delete()
            found.update(file="", copy="", sound=None)
            for name in {name for each in locked for name in (each.file, each.copy) if name}:
                default_storage.delete(name)
    return len(ids)


def remove_erased() -> int:
    """Also part of each sync, in case an erasure was cut short."""
    erased = Worker.objects.exclude(erased_at=None)
    return remove(Recording.objects.filter(assignment__worker__in=erased))


@transaction.atomic
def withdraw_unusable() -> int:
    """Nobody is asked to transcribe, or can hear, a recording that has left the data."""
    out = Q(recording__assignment__state__in=[State.EXCLUDED, State.SURPLUS])
    items = Item.objects.filter(
        out | Q(recording__answer__dropped=True), recording__isnull=False, withdrawn=False
    )
    found = list(items.values_list("pk", "task"))
    for some in batches(found):
        Item.objects.filter(pk__in=[pk for pk, _ in some]).update(withdrawn=True)
        withdraw(erased_items.among(Task.objects.filter(pk__in=[task for _, task in some])))
    return len(found)


def tidy() -> Counter[str]:
    """For sync."""
    done: Counter[str] = Counter()
    if not Recording.objects.exists():
        return done
    over = ~Q(assignment__state__in=UNANSWERED)
    over |= Q(assignment__grace_until__lt=timezone.now() - UNSENT_FOR)
    done["recordings deleted"] = remove_erased() + remove(
        Recording.objects.filter(over, answer=None)
    )
    done["recordings withdrawn from transcribing"] = withdraw_unusable()
    waiting = Recording.objects.given().filter(copy="").order_by("-pk")[:COPIES_A_ROUND]
    done["recordings made ready to play"] = sum(bool(playable(each)) for each in waiting)
    return done
