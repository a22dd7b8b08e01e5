"""Make pivots ready to show, replacing those that cannot be."""

import time
from dataclasses import dataclass, field
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotations.actions.content import renditions, splits
from annotations.actions.content.renditions import Outcome
from annotations.actions.content.selection import NOT_REACHED
from annotations.lib.advice import operation, run
from annotations.lib.errors import Refused
from annotations.lib.media import pool
from annotations.lib.media.limits import Unavailable
from annotations.lib.progress import track
from annotations.models import Collection, Pivot

DOWNLOADS = 8
SAVE_SECONDS = 2
LISTED = 20
# Past these the fault is taken to be this machine's: no network, a hotel's login page, a moved
# folder. Going on would use up the catalogue.
MAX_FAILED_IN_A_ROW = 50
MAX_UNAVAILABLE, MAX_UNAVAILABLE_SHARE = 15, 0.2
MAX_BARREN_ROUNDS = 3


@dataclass
class Report:
    prepared: int = 0
    swaps: list[splits.Swap] = field(default_factory=list)
    stills: list[str] = field(default_factory=list)  # keys that were expected to move

    @property
    def notes(self) -> list[str]:
        lines = [_describe(swap) for swap in self.swaps[:LISTED]]
        if len(self.swaps) > LISTED:
            lines.append(
                f"And {len(self.swaps) - LISTED:,} more; see "
                f"{operation('export_pivots', details=True)}."
            )
        if any(swap.pivot.problem.startswith(NOT_REACHED) for swap in self.swaps):
            lines.append(f"{run('fetch_media', retry=True)} to give those not reached another try.")
        if self.stills:
            lines.append(
                f"Expected to move but still, so counted as images: {len(self.stills):,}, such as "
                f"{min(self.stills)}. If that is a host's placeholder, use "
                f"{operation('exclude_pivot')}."
            )
        return lines


def prepare(
    collection: Collection,
    wanted: QuerySet[Pivot],
    *,
    show: bool = True,
    frame: str | None = None,
    limit: int | None = None,
    actor: str = "system",
    give_up: bool = False,
) -> Report:
    """Make the first `limit` of `wanted`, an unsliced query of imported pivots, ready.

    The query is run again after each replacement. `show` makes videos, and `frame` frame pivots;
    stills are always made ready. `give_up` replaces whatever fails, however much that is.
    Call this outside a transaction, so that an interrupted run keeps its work.
    """
    run = _Run(collection, actor, give_up)
    make = partial(renditions.make, show=show, frame=frame)
    try:
        while True:
            run.note(splits.separate(collection))
            todo = _unready(wanted, show, frame, limit)
            if not todo:
                run.finish()
                return run.report
            moving = {pivot.pk for pivot in todo if pivot.type == Pivot.Type.GIF}
            online = any(map(renditions.needs_download, todo))
            outcomes = pool.unordered(make, todo, pool.THREADS + DOWNLOADS * online)
            before = run.report.prepared
            for outcome in track(outcomes, "Preparing media", len(todo)):
                run.add(outcome)
                if outcome.pivot.pk in moving and outcome.pivot.type == Pivot.Type.IMAGE:
                    run.report.stills.append(outcome.pivot.key)
            run.end_round(barren=run.report.prepared == before)
    except BaseException as error:
        run.abandon()
        if isinstance(error, OSError):
            raise Refused(
                f"Cannot store the media: {error}. Put that right and run this again."
            ) from error
        raise


def _unready(
    wanted: QuerySet[Pivot], show: bool, frame: str | None, limit: int | None
) -> list[Pivot]:
    # Importing sentences about a frame makes its row before it has a picture.
    frames = Pivot.objects.filter(parent=OuterRef("pk")).exclude(preview="")
    framed = Exists(frames.filter(frame=frame or ""))
    todo: list[Pivot] = []
    for pivot in wanted.filter(problem="").annotate(framed=framed)[:limit].iterator():
        if pivot.type == Pivot.Type.TEXT:
            continue
        moving = pivot.type == Pivot.Type.GIF
        lacks_preview = not pivot.preview and (show or not moving)
        if lacks_preview or (moving and (not pivot.framed if frame else not pivot.width)):
            todo.append(pivot)
    return todo


class _Run:
    """Saves outcomes as they come. A failure counts against a pivot only if others succeed."""

    def __init__(self, collection: Collection, actor: str, give_up: bool) -> None:
        self.collection, self.actor, self.give_up = collection, actor, give_up
        self.report = Report()
        self.unsaved: list[Outcome] = []
        self.unavailable: list[Outcome] = []
        self.streak: list[Outcome] = []
        self.barren_rounds = 0
        self.saved_at = time.monotonic()

    def add(self, outcome: Outcome) -> None:
        self.unsaved.append(outcome)
        if outcome.error is None:
            self.report.prepared += 1
            self.streak = []
            if time.monotonic() > self.saved_at + SAVE_SECONDS:
                self.save()
            return
        self.streak.append(outcome)
        if isinstance(outcome.error, Unavailable):
            self.unavailable.append(outcome)
        doubtful = sum(isinstance(each.error, Unavailable) for each in self.streak)
        allowed = max(MAX_UNAVAILABLE, MAX_UNAVAILABLE_SHARE * self.report.prepared)
        if doubtful > MAX_UNAVAILABLE or len(self.unavailable) > allowed:
            self.stop(self.unavailable)
        if len(self.streak) >= MAX_FAILED_IN_A_ROW:
            self.stop(self.streak)

    def end_round(self, barren: bool) -> None:
        doubtful = bool(self.streak) and isinstance(self.streak[-1].error, Unavailable)
        self.barren_rounds = self.barren_rounds + 1 if barren and doubtful else 0
        if self.barren_rounds >= MAX_BARREN_ROUNDS:
            self.stop(self.unavailable)
        self.save()

    def finish(self) -> None:
        if self.unavailable and not self.report.prepared:
            self.stop(self.unavailable)

    def stop(self, failed: list[Outcome]) -> None:
        if self.give_up:
            return
        first = failed[0]
        advice = "Check the files, and this machine's connection."
        if isinstance(first.error, Unavailable):
            advice = first.error.advice()
        raise Refused(
            f"Stopped: could not get the media of {len(failed):,} of the pivots tried. The first "
            f"was {first.pivot.key}: {first.error}. {advice} They keep their places, and finished "
            "work is kept. If they are gone for good, replace them with "
            f"{operation('fetch_media', give_up=True)}."
        )

    def abandon(self) -> None:
        """Keep what is finished, and take back every failure that may be this machine's."""
        doubted = {outcome.pivot.pk for outcome in self.unavailable + self.streak}
        if self.give_up:
            doubted.clear()
        self.unsaved = [outcome for outcome in self.unsaved if outcome.pivot.pk not in doubted]
        self.save()
        for swap in reversed(self.report.swaps):
            if swap.pivot.pk in doubted:
                splits.reinstate(self.collection, swap)
                splits.log(self.actor, "pivot.restored", swap.pivot.key)

    def save(self) -> None:
        outcomes, self.unsaved = self.unsaved, []
        ready = [outcome for outcome in outcomes if outcome.error is None]
        # Another process may be saving the same pivots. In one order, the two cannot deadlock.
        ready.sort(key=lambda outcome: outcome.pivot.pk)
        with transaction.atomic():
            for outcome in ready:
                # A run that made only a frame must not blank the video that another run made.
                filled = [name for name in renditions.FIELDS if getattr(outcome.pivot, name)]
                outcome.pivot.save(update_fields=filled)
                if outcome.pivot.type == Pivot.Type.IMAGE:
                    held = Pivot.objects.filter(pk=outcome.pivot.pk, test_condition=Pivot.Type.GIF)
                    held.update(test_condition=Pivot.Type.IMAGE)
            frames = [outcome.frame for outcome in ready if outcome.frame]
            Pivot.objects.bulk_create(
                frames,
                update_conflicts=True,
                unique_fields=["collection", "frame", "key"],
                update_fields=renditions.FIELDS,
            )
        problems = {
            outcome.pivot.pk: NOT_REACHED * isinstance(error, Unavailable) + str(error)
            for outcome in outcomes
            if (error := outcome.error)
        }
        if problems:
            self.note(splits.retire(self.collection, problems))
        self.saved_at = time.monotonic()

    def note(self, swaps: list[splits.Swap]) -> None:
        self.report.swaps += swaps
        if swaps:
            splits.log(self.actor, "pivots.replaced", "\n".join(map(_describe, swaps)))


def _describe(swap: splits.Swap) -> str:
    why = swap.pivot.problem or "another split has the same file or scene"
    line = f"Left out {swap.pivot.key}: {why}."
    if swap.heir:
        return f"{line} {swap.heir.key} takes its place."
    return f"{line} No unused pivot is left to take its place." if swap.split else line
