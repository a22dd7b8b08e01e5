"""The controls of compare and grade: nonsense for some of the campaign's own pivots."""

import random
from collections import defaultdict
from typing import Any

from annotations.lib import controls
from annotations.lib.judgements import NO_OUTPUT
from annotations.models import Campaign, Control, Item, Sentence

WANTED = 60


def make(campaign: Campaign, expected: dict[str, Any], have: int) -> list[Control]:
    """Unsaved controls, at most one for a pivot, to add to the `have` that are in use."""
    rng = random.Random(f"{campaign.seed}:controls")
    items = Item.objects.filter(task__campaign=campaign).order_by("pk")
    # The nonsense takes the place of the last caption shown, and so its style.
    items = items.exclude(first__text=NO_OUTPUT).exclude(second__text=NO_OUTPUT)
    rows = items.values_list("pivot", "first", "second")
    captions = {pivot: (first, second or first) for pivot, first, second in rows}
    some = rng.sample(list(captions), min(len(captions), 3 * WANTED))
    said: dict[int, dict[int, str]] = defaultdict(dict)
    about = Sentence.objects.filter(pivot__in=some, language=campaign.language)
    for pivot, pk, text in about.values_list("pivot", "pk", "text"):
        said[pivot][pk] = text
    texts = {pivot: said[pivot][captions[pivot][1]] for pivot in some}
    used = set(campaign.controls.values_list("caption__pivot", flat=True))
    return [
        Control(
            kind=campaign.kind,
            expected=expected,
            language=campaign.language,
            campaign=campaign,
            caption_id=captions[pivot][0],
            second=controls.nonsense(texts[pivot], said[pivot].values(), texts.values(), rng),
        )
        for pivot in [pivot for pivot in some if pivot not in used][: max(0, WANTED - have)]
    ]
