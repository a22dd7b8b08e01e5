"""How far each stage has come, what it waits for, and what is left to pay."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from math import ceil

from annotations.actions.campaigns import cover, planning, terms
from annotations.actions.studies import settled, stage_terms
from annotations.lib import advice
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.statistics import phrases
from annotations.models import Assignment, Campaign, Stage, Study, skips
from annotations.reports.campaigns import totals
from annotations.reports.installation.translations import english_warning
from annotations.reports.money import budgets
from annotations.reports.studies import plans

State = Assignment.State
WAITING, READY, RUNNING, DONE, SKIPPED = "waiting", "ready", "running", "done", "skipped"
ZERO = Decimal("0.00")


@dataclass
class Status:
    stage: Stage
    campaigns: list[Campaign]
    state: str = WAITING
    notes: list[str] = field(default_factory=list)
    waits_for: list["Status"] = field(default_factory=list)
    tasks: int = 0  # that a launch would publish now
    cost: Decimal = ZERO  # of what is not published yet
    estimate: Decimal = ZERO  # of the whole stage
    spent: Decimal = ZERO  # paid, owed or reserved
    done: int = 0
    places: int = 0
    lenders: list[Campaign] = field(default_factory=list)  # others whose work covers its items

    @property
    def title(self) -> str:
        title, language = plans.step_of(self.stage).title, self.stage.language
        return f"{title} ({resolve(language).name})" if language else title

    @property
    def finished(self) -> bool:
        return self.state in (DONE, SKIPPED)


@dataclass
class Survey:
    study: Study
    stages: list[Status]

    @property
    def estimate(self) -> Decimal:
        return sum((status.estimate for status in self.stages), ZERO)

    @property
    def spent(self) -> Decimal:
        return sum((status.spent for status in self.stages), ZERO)

    @property
    def finished(self) -> bool:
        return all(status.finished for status in self.stages)

    @property
    def shortfall(self) -> str:
        study = self.study
        if self.estimate <= study.budget:
            return ""
        return (
            f"The estimate of {self.estimate} {study.currency} is over the budget of "
            f"{study.budget}. Raise the budget, or make a stage smaller or skip it."
        )


def of(study: Study) -> Survey:
    study.collection.refresh_from_db()
    found: list[Status] = []
    for stage in study.stages.all():
        status = Status(stage, list(stage.campaigns.order_by("pk")))
        for earlier in found:
            if plans.needs(stage, earlier.stage):
                waits = earlier.waits_for or [earlier] * (not earlier.finished)
                status.waits_for += [each for each in waits if each not in status.waits_for]
        _add_progress(status)
        if stage.skipped:
            status.state = SKIPPED
        elif plans.step_of(stage).terms:
            _look_at_campaigns(status)
        else:
            status.state = DONE if _is_done(stage) else WAITING if status.waits_for else READY
        if status.state == WAITING and status.waits_for:
            titles = "; ".join(each.title for each in status.waits_for)
            status.notes.insert(0, f"Waits for: {titles}.")
        if status.state == READY and stage.problem:
            status.notes.append(f"It could not be launched. {advice.worded(stage.problem)}")
        status.estimate += status.cost
        found.append(status)
    return Survey(study, found)


def has_open_places(campaigns: Iterable[Campaign]) -> bool:
    return any(
        campaign.state != Campaign.State.CLOSED
        and campaign.tasks.filter(open_places__gt=0).exists()
        for campaign in campaigns
    )


def is_busy(campaigns: list[Campaign]) -> bool:
    """Whether any of their places is open, being worked on or undecided."""
    undecided = [State.STARTED, State.SUBMITTED, State.HELD]
    at_work = Assignment.objects.filter(campaign__in=campaigns, state__in=undecided)
    return has_open_places(campaigns) or at_work.exists()


def _is_done(stage: Stage) -> bool:
    study, collection = stage.study, stage.study.collection
    if stage.step == plans.RELEASE:
        return stage.corpus_id is not None
    held_out = not study.options["hold_out"] or collection.scenes("heldout").exists()
    return collection.has_selection and held_out


def _add_progress(status: Status) -> None:
    states = totals.states([campaign.pk for campaign in status.campaigns])
    for campaign in status.campaigns:
        counts, closed = states[campaign.pk], campaign.state == Campaign.State.CLOSED
        taken = sum(counts[s] for s in (State.COUNTED, State.HELD, State.STARTED, State.SUBMITTED))
        status.done += counts[State.COUNTED]
        status.places += taken + (0 if closed else totals.open_places(campaign))
        if campaign.live or not closed:
            needed = budgets.needed(campaign)
            status.spent += campaign.committed
            status.estimate += needed
            if needed > campaign.budget:
                whose = "its own" if budgets.is_fixed(campaign) else "the study's"
                status.notes.append(f"{campaign} is short of money. Raise {whose} budget.")
        if counts[State.HELD]:
            status.notes.append(
                f"Review {phrases.count(counts[State.HELD], 'task')} of {campaign}."
            )
        if skipped := _undecided(campaign):
            status.notes.append(
                f"Workers of {campaign} skipped {phrases.count(skipped, 'pivot')}, which nobody "
                "is asked about until you decide. "
                "See Pivots, under “Skipped by workers”."
            )
        if campaign.via.has_links and not campaign.open_link and has_open_places([campaign]):
            status.notes.append(f"Only workers whom you invite can open {campaign}.")
        if campaign.is_spoken and not campaign.read_aloud and has_open_places([campaign]):
            status.notes.append(
                f"Nobody has read {campaign} aloud, for workers who cannot read. "
                f"{advice.run('record_instructions', campaign)}."
            )
        if campaign.state == Campaign.State.PAUSED:
            status.notes.append(f"{campaign} is paused.")
        if not (campaign.live or closed):
            status.notes.append(f"{campaign} is a sandbox or a draft: no real worker sees it.")


def _undecided(campaign: Campaign) -> int:
    theirs = skips.unseen().filter(answer__assignment__campaign=campaign)
    return theirs.filter(scene__in=skips.for_the_owner()).values("scene").distinct().count()


def _look_at_campaigns(status: Status) -> None:
    stage, collection = status.stage, status.stage.study.collection
    asked, busy = stage_terms.of(stage), is_busy(status.campaigns)
    status.state = RUNNING if busy else WAITING
    inputs = "" if status.waits_for else settled.inputs(stage)
    if inputs and settled.holds(stage, inputs):
        status.state = RUNNING if busy else DONE
        return
    try:
        if status.waits_for:
            terms.draft(collection, asked)  # What else it lacks can be put right meanwhile.
        plan = None if status.waits_for else planning.price(collection, asked, stage)
    except Refused as refusal:
        plan = None
        status.notes.append(str(refusal))
    if plan is None:
        status.cost = max(_guess(stage, asked.get("limit")) - status.estimate, ZERO)
        return
    campaign = plan.campaign
    status.tasks, status.cost = len(plan.tasks), plan.cost
    if not plan.tasks:
        settled.remember(stage, inputs)
    if plan.shortfall:
        status.notes.append(plan.shortfall)
    elif plan.tasks:
        status.state = READY
        status.notes += plan.notes
        if stage.stopped:
            status.notes.append("Its campaign was closed. Launch the rest, or skip it.")
        pages = campaign.pages_language, campaign.kind, campaign.recruiter
        if warning := english_warning(*pages, campaign.is_spoken):
            status.notes.append(warning)
    elif not busy:
        lenders = {of for _, of, _ in cover.items(campaign, plan.units)}
        status.lenders = list(Campaign.objects.filter(pk__in=lenders).order_by("pk"))
        unfinished = ", ".join(str(each) for each in status.lenders if is_busy([each]))
        status.state = RUNNING if unfinished else DONE
        if unfinished:
            status.notes.append(f"Its items are still being answered in {unfinished}.")


def _guess(stage: Stage, limit: int | None) -> Decimal:
    if not (size := plans.step_of(stage).size):
        return ZERO
    campaign = stage_terms.priced(stage)
    return campaign.place_cost * sum(
        ceil(items / campaign.per_task) * max(campaign.redundancy - answered, 0)
        for items, answered in size(stage.study, stage.language, limit)
    )
