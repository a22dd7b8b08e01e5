"""The words that a collection's workers share, by which phonetic typing ranks its spellings.

Any worker can read the result, so it must give away nobody's description. It has only single words
and neighbouring pairs that several people wrote, in different sentences about different scenes.
"""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from django.db.models.functions import Coalesce

from annotations.lib.languages import resolve
from annotations.lib.rules import script_share
from annotations.lib.text import tokens
from annotations.models import Campaign, Sentence

FEWEST = 3  # workers, scenes and sentences, each
LATEST = 5000  # sentences are read
MOST = 3000  # words and pairs, to keep the download small


def common_words(campaign: Campaign) -> dict[str, Any]:
    writer = "answer__assignment__worker"
    rows = (
        Sentence.objects.usable()
        .filter(pivot__collection=campaign.collection_id, language=campaign.language)
        .filter(answer__isnull=False)
        .order_by("-pk")
        .values_list(
            Coalesce(f"{writer}__same_as", writer), Coalesce("pivot__parent", "pivot"), "text"
        )
    )
    uses = defaultdict(list)
    for worker, scene, text in rows[:LATEST]:
        words = tuple(tokens(text))
        for phrase in {*zip(words), *pairwise(words)} - {words}:
            uses[phrase].append((worker, scene, words))

    script, counts = resolve(campaign.language).script, {}
    for phrase, used in uses.items():
        if len(used) < FEWEST:
            continue
        workers, scenes, texts = (len(set(column)) for column in zip(*used, strict=True))
        if min(workers, scenes, texts) >= FEWEST and script_share("".join(phrase), script) == 1:
            # Rounded down to a power of two, so that watching the counts shows no new sentence.
            counts[phrase] = 1 << (min(scenes, texts).bit_length() - 1)

    found: dict[str, Any] = {"words": {}, "pairs": {}}
    for phrase in sorted(sorted(counts, key=lambda each: (-counts[each], each))[:MOST]):
        row = found["pairs"].setdefault(phrase[0], {}) if len(phrase) == 2 else found["words"]
        row[phrase[-1]] = counts[phrase]
    return found
