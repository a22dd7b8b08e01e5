"""Choose the pivots to collect on and those to hold out (the paper's sections 3.1 and 3.3)."""

import random
from collections import Counter
from itertools import islice

from django.db import transaction
from django.db.models import Q

from annotations.actions.content import copies, descriptions, splits
from annotations.actions.content.splits import DEV, TEST, TRAIN
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.models import Collection, Pivot

GIF, IMAGE, TEXT = Pivot.Type.values
# The paper keeps 100 of each condition's 250 for development.
DEV_SHARE = 2 / 5
# Opens the problem of a pivot whose media may only have been out of reach for a while.
NOT_REACHED = "not reached: "


def select(
    collection: Collection,
    top: int,
    hold_out: int = 0,
    dev: int | None = None,
    seed: int | None = None,
    actor: str = "system",
) -> list[str]:
    """Recompute the selection, or only add to it once anything is published. Returns a summary."""
    pivots = Pivot.objects.filter(collection=collection, frame="")
    passing = Q(problem__startswith=NOT_REACHED, excluded=False, published=False)
    available = pivots.filter(Q(problem="") | passing)
    splits.require_some(available)
    _check(available.count(), top, hold_out, dev)
    descriptions.score_written(collection)
    if hold_out:
        # Reading gigabytes inside the transaction would keep workers waiting.
        best = splits.in_order(splits.usable(collection), collection.seed if seed is None else seed)
        copies.hash_files(islice(best, top + hold_out), "Comparing files")
        copies.hash_files(splits.chosen(collection).filter(look=None), "Comparing files")
    with transaction.atomic():
        splits.lock(collection)
        frozen = pivots.filter(published=True).exists()
        seed = collection.seed if seed is None else seed
        pivots.filter(passing).update(problem="")
        if frozen:
            # What was published before any selection was published as training data.
            pivots.filter(published=True, split="").update(split=TRAIN)
        else:
            pivots.exclude(split="").update(split="", test_condition="")
            collection.seed = seed
        collection.has_selection = True
        collection.save(update_fields=["has_selection", "seed"])
        lacking = max(0, top - collection.scenes(TRAIN).count())
        splits.assign(splits.next_best(collection, lacking, held_out=False), TRAIN)
        _hold_out(collection, hold_out, dev, seed)
        recipe = f"top {top}, hold out {hold_out}, dev {'2/5' if dev is None else dev}, seed {seed}"
        splits.log(actor, "pivots.selected", f"{collection}: {recipe}")
    return _summary(collection, top, hold_out, frozen)


def _check(available: int, top: int, hold_out: int, dev: int | None) -> None:
    if top < 1 or hold_out < 0 or (dev or 0) < 0:
        raise Refused("Select at least 1 pivot, and hold out 0 or more.")
    if hold_out and top + hold_out > available:
        raise Refused(
            f"There are {available:,} usable pivots, too few to select {top:,} and hold out "
            f"{hold_out:,}. Lower {option('top')} or {option('hold_out')}.",
            field="top",
        )
    if dev and dev > hold_out:
        raise Refused(
            f"{option('dev', dev)} is more than the {hold_out} held out. Raise "
            f"{option('hold_out')}.",
            field="dev",
        )


def _hold_out(collection: Collection, total: int, dev: int | None, seed: int) -> None:
    held = list(collection.scenes("heldout").values_list("split", "test_condition"))
    sizes = Counter(condition for _, condition in held)
    added: dict[str, list[Pivot]] = {GIF: [], IMAGE: [], TEXT: []}
    for pivot in splits.next_best(collection, max(0, total - len(held)), held_out=True):
        condition = IMAGE if pivot.type == GIF and sizes[GIF] > sizes[IMAGE] else pivot.type
        sizes[condition] += 1
        added[condition].append(pivot)
    for condition, pivots in added.items():
        if dev and pivots and dev > sizes[condition]:
            raise Refused(
                f"{option('dev')} counts for each condition, and only {sizes[condition]} pivots "
                f"are held out as {condition}. Lower {option('dev')} or raise "
                f"{option('hold_out')}.",
                field="dev",
            )
        wanted = round(sizes[condition] * DEV_SHARE) if dev is None else dev
        lacking = max(0, wanted - held.count((DEV, condition)))
        random.Random(f"{seed}:{condition}").shuffle(pivots)
        splits.assign(pivots[:lacking], DEV, condition)
        splits.assign(pivots[lacking:], TEST, condition)


def _summary(collection: Collection, top: int, hold_out: int, frozen: bool) -> list[str]:
    rows = list(splits.chosen(collection).values_list("split", "overlap_f1"))
    sizes = Counter(split for split, _ in rows)
    scores = [score for split, score in rows if split == TRAIN and score is not None]
    held, usable = sizes[DEV] + sizes[TEST], splits.usable(collection).count()
    lines = [f"Selected {sizes[TRAIN]:,} of {usable:,} pivots."]
    if scores:
        mean = sum(scores) / len(scores)
        lines[0] += f" Overlap F1 from {scores[-1]:.3f} to {scores[0]:.3f}, mean {mean:.3f}."
    if unscored := sizes[TRAIN] - len(scores):
        lines.append(f"{unscored:,} have under two descriptions, so no score; the seed drew them.")
    if held:
        lines.append(f"Held out {held:,}: {sizes[DEV]:,} dev and {sizes[TEST]:,} test.")
    if frozen:
        lines.append("Pivots of this collection are published, so the selection can only grow.")
    if sizes[TRAIN] < top or held < hold_out:
        left = usable - len(rows)
        why = (
            f"the other {left:,} repeat a file or a scene already used"
            if left
            else "no others are left"
        )
        lines.append(f"That is fewer than you asked for: {why}.")
    return lines
