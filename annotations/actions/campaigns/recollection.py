"""Buying another description only where the best pair so far is poor."""

from collections import Counter
from collections.abc import Iterable

from annotations.corpora.pairs import Pairs
from annotations.corpora.recipes import Recipe
from annotations.kinds.base import Unit
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.pairing import choice
from annotations.models import Campaign
from annotations.registry import KINDS
from annotations.reports.campaigns.coverage import Key


def worst(
    campaign: Campaign, units: Iterable[Unit], have: Counter[Key], share: float, method: str
) -> list[Unit]:
    """Return that share of the units that have a pair, each wanting one sentence more."""
    collection = campaign.collection
    if not KINDS[campaign.kind].describes or campaign.language == collection.language:
        raise Refused(
            f"{option('recollect')} is for descriptions in a language other than "
            f"{collection.language}.",
            field="recollect",
        )
    split = "train" if campaign.options["split"] == "train" else "all"
    recipe = Recipe((campaign.language, collection.language), split=split, pairing=method)
    scored = Pairs(collection, recipe).scored
    paired = [(unit, found) for unit in units if (found := scored.get(unit.pivot_id or 0))]
    if not paired:
        raise Refused(
            f"No pivot has a pair to improve on yet. Publish without {option('recollect')}, and "
            "recollect when that work is in.",
            field="recollect",
        )
    chosen = []
    for position in choice.best([-found.scores.max() for _, found in paired], share):
        unit, found = paired[position]
        # A sentence that is published or held for review already answers this call.
        written = sum(not text.imported for text in found.sentences)
        chosen.append(unit._replace(wanted=min(written, have[unit.key]) + 1))
    return chosen
