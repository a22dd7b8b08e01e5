"""What publishing would add, and what it would cost. Nothing here writes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count
from math import ceil
from typing import Any

from annotations.actions.campaigns import reading_aloud, recollection, terms
from annotations.actions.quality import spot_checks
from annotations.kinds.base import Unit
from annotations.kinds.examples import examples
from annotations.lib.advice import operation, option, run
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.statistics import phrases
from annotations.models import Campaign, Collection, Sentence, Stage
from annotations.models.ratings import RatingSet
from annotations.registry import KINDS
from annotations.reports.campaigns import market, market_money, totals
from annotations.reports.campaigns.coverage import covered, family
from annotations.reports.money import budgets

# Spare places in the default budget, for work that is abandoned, late or published again.
MARGIN = 0.25
# Campaigns that agree in all of these are one campaign, with one link.
SAME = (
    "kind", "language", "recruiter", "live", "open_link", "options", "instructions", "consent",
    "seed", "per_task", "reward", "fee", "currency", "country", "minutes", "lease_minutes",
    "grace_minutes",
)  # fmt: skip


@dataclass
class Plan:
    campaign: Campaign  # unsaved if it is new
    limit: int | None
    tasks: list[tuple[int, list[Unit]]]  # each with its number of places
    already_covered: int
    redundancy: int
    units: list[Unit]  # all that it asks about, covered or not
    budget: Decimal = Decimal(0)  # of the whole campaign, afterwards
    capped: bool = False
    shortfall: str = ""  # why the budget does not allow it
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # the kind's

    @property
    def items(self) -> int:
        return sum(len(units) for _, units in self.tasks)

    @property
    def places(self) -> int:
        return sum(places for places, _ in self.tasks)

    @property
    def cost(self) -> Decimal:
        return self.places * self.campaign.place_cost + self.screening

    @property
    def screening(self) -> Decimal:
        """What is set aside at first to pay those who fail the language test."""
        campaign, via = self.campaign, self.campaign.via
        slots = market_money.slots_for(self.places) if self.places else 0
        return slots * via.with_fee(campaign, via.screen_out_pay(campaign))

    @property
    def published(self) -> str:
        return f"Published {phrases.count(len(self.tasks), 'task')} in {self.campaign}."

    def summary(self) -> list[str]:
        campaign, currency = self.campaign, self.campaign.currency
        if not self.tasks:
            return [
                f"Nothing to publish: all {self.already_covered:,} items are covered. For more, "
                f"raise {option('limit')} or {option('redundancy')}, or select more pivots.",
                *self.notes,
            ]
        fees = f", with {self.places * campaign.fee} in fees" if campaign.fee else ""
        if self.screening:
            fees += (
                f" and {self.screening} for the first {market_money.slots_for(self.places)} people "
                "who fail the language test"
            )
        skipped = f"; {self.already_covered:,} more are covered" if self.already_covered else ""
        return [
            f"{campaign}: {phrases.count(len(self.tasks), 'task')} with "
            f"{phrases.count(self.places, 'place')}, "
            f"for {phrases.count(self.items, 'item')}{skipped}.",
            f"Cost: {self.cost} {currency}{fees}. Budget: {self.budget:.2f} {currency}.",
            f"Pay: {campaign.reward} {currency} a task, which is {campaign.hourly_pay:.2f} an hour "
            f"at {campaign.minutes} minutes a task.",
            *self.notes,
            *self.warnings,
        ]


def plan(collection: Collection, data: Mapping[str, Any], stage: Stage | None = None) -> Plan:
    """`data` holds the fields of terms.Terms and of the kind's and the recruiter's Options."""
    result = price(collection, data, stage)
    if result.shortfall:
        raise Refused(result.shortfall, field="" if stage else "budget")
    return result


def price(collection: Collection, data: Mapping[str, Any], stage: Stage | None = None) -> Plan:
    """The same, even if it is over the budget."""
    draft, asked = terms.draft(collection, data)
    draft.stage, stem = stage, draft.name
    kind, have = KINDS[draft.kind], covered(draft)
    by_need: dict[int, list[Unit]] = defaultdict(list)
    found = kind.units(draft, asked["limit"])
    units = found if isinstance(found, list) else list(found)  # as it is, for the kind's notes
    wanted: Iterable[Unit] = units
    if share := asked["recollect"]:
        wanted = recollection.worst(draft, wanted, have, share, asked["pairing"] or "words")
    for unit in wanted:
        need = unit.wanted - have[unit.key]
        by_need[max(need, 0)].append(unit)
    done = len(by_need.pop(0, []))
    tasks = [(need, task) for need, some in by_need.items() for task in kind.group(draft, some)]
    if draft.live:
        _require_real(draft, [unit for some in by_need.values() for unit in some])
    campaign = _existing(draft, asked["name"], adding=bool(tasks)) or _named(draft, asked["name"])
    result = Plan(campaign, asked["limit"], tasks, done, draft.redundancy, units)
    if tasks and campaign.is_spoken and not campaign.pk:
        result.notes += reading_aloud.inherit(campaign)
    draft.read_aloud = campaign.read_aloud
    result.notes += kind.notes(draft, units, asked["limit"]) + _about_people(draft)
    result.notes += draft.via.notes(draft)
    if campaign.state == Campaign.State.PAUSED:
        result.warnings.append(f"{campaign} is paused: nobody can start until you resume it.")
    elif tasks and not campaign.pk and not asked["name"]:
        result.warnings += _other_link(draft, stem)
    _budget(result, asked["budget"])
    return result


def _about_people(draft: Campaign) -> list[str]:
    notes = []
    if read := spot_checks.described(draft):
        notes.append(
            f"A person reads {read}. Until then that work is not exported, and its pay waits for "
            f"up to {draft.via.review_days} days."
        )
    stock = KINDS[draft.kind].describes and not draft.instructions
    if stock and not examples(draft.language, draft.pages_language).sentences:
        notes.append(
            f"The pages will show no examples, since there are none in "
            f"{resolve(draft.language).name}. {run('translate_pages', lang=draft.language)} and "
            "translate the sentences about the dog."
        )
    return notes


def _require_real(draft: Campaign, units: list[Unit]) -> None:
    """Real workers are not paid to judge or translate what was typed in a sandbox."""
    shown = {pk for unit in units for pk in (unit.first_id, unit.second_id) if pk}
    if not shown:
        return
    for rehearsal in draft.collection.campaigns.filter(live=False):
        typed = Sentence.objects.filter(answer__assignment__campaign=rehearsal)
        if found := shown.intersection(typed.values_list("pk", flat=True)):
            raise Refused(
                f"This would show real workers {phrases.count(len(found), 'sentence')} from the "
                f"sandbox campaign "
                f"{rehearsal}. Collect those for real first, or set them aside with "
                f"{operation('review_work', rehearsal, exclude=True)}. To rehearse this too, use "
                f"{option('via', 'mturk')} without {option('live')}."
            )


def _existing(draft: Campaign, name: str, *, adding: bool) -> Campaign | None:
    campaigns = draft.collection.campaigns.exclude(state=Campaign.State.CLOSED).order_by("-pk")
    for campaign in campaigns.filter(name=name) if name else campaigns:
        if all(getattr(campaign, term) == getattr(draft, term) for term in (*SAME, "stage_id")):
            return campaign
    if adding:
        return None
    # Nothing is added, so the campaign that already covers this is the answer, on any terms.
    similar = campaigns.filter(kind=draft.kind, language=draft.language)
    return similar.filter(name__startswith=draft.name).first() or similar.first()


def _named(draft: Campaign, chosen: str) -> Campaign:
    # `report NAME` takes the name of a campaign or of an imported set of ratings.
    taken = set(Campaign.objects.values_list("name", flat=True))
    taken.update(RatingSet.objects.values_list("name", flat=True))
    taken -= {rehearsal.name for rehearsal in market.replaced_by(draft)}
    if chosen in taken:
        raise Refused(
            f"Campaign {chosen} is closed or has other terms. Choose another {option('name')}.",
            field="name",
        )
    stem, numbers = draft.name[:90], count(2)
    while draft.name in taken:
        draft.name = f"{stem}-{next(numbers)}"
    return draft


def _other_link(draft: Campaign, stem: str) -> list[str]:
    """For a new campaign that the owner may take for the rest of an earlier one."""
    similar = family(draft).filter(name__regex=rf"^{re.escape(stem)}(-[0-9]+)?$", live=draft.live)
    if draft.stage or not (earlier := similar.order_by("pk").last()):
        return []
    differing = [term for term in SAME if getattr(earlier, term) != getattr(draft, term)]
    why = f"has other terms ({', '.join(differing).replace('_', ' ')})"
    if earlier.state == Campaign.State.CLOSED:
        why = "is closed"
    elif earlier.stage:
        why = f"belongs to the study {earlier.stage.study}"
    return [f"This starts a new campaign with another link, because {earlier} {why}."]


def _budget(plan: Plan, asked: Decimal | None) -> None:
    campaign, currency = plan.campaign, plan.campaign.currency
    plan.budget, plan.capped = campaign.budget, campaign.capped
    if not plan.tasks:
        return
    needed = budgets.needed(campaign) + plan.cost
    if asked is not None:
        plan.budget, plan.capped = asked, True
    if plan.capped:
        if plan.budget < needed:
            raise_it = option("budget") if not campaign.stage else "its budget"
            plan.shortfall = (
                f"Campaign {campaign} costs {needed} {currency}, over the budget of "
                f"{plan.budget:.2f}. Raise {raise_it}, or publish less with {option('limit')}."
            )
    elif campaign.stage:
        study, plan.budget = campaign.stage.study, needed
        if (short := needed - budgets.free(study, besides=campaign)) > 0:
            plan.shortfall = (
                f"The study's budget is {short} {currency} short for this. "
                f"Raise it to {study.budget + short}."
            )
    else:
        places = plan.places + (totals.open_places(campaign) if campaign.pk else 0)
        margin = max(ceil(places * MARGIN), budgets.SPARE_PLACES) * campaign.place_cost
        plan.budget = max(campaign.budget, needed + margin)
