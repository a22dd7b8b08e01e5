"""Launching stages: when the owner says so, or by sync within the agreed budget."""

from collections import Counter
from decimal import Decimal
from itertools import chain, count

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotations.actions.campaigns import planning, publishing
from annotations.actions.content import selection
from annotations.actions.corpora import freezing
from annotations.actions.installation import locks
from annotations.actions.money import funding
from annotations.actions.studies import settled, stage_terms, survey
from annotations.actions.studies.creating import log
from annotations.actions.work.transitions import SYSTEM
from annotations.corpora.recipes import make_recipe
from annotations.lib.advice import option, speaking_to, worded
from annotations.lib.errors import Refused
from annotations.lib.statistics import phrases
from annotations.models import Corpus, Event, Stage, Study
from annotations.reports.money import budgets
from annotations.reports.studies import plans, sizes

Costs = dict[Stage, Decimal]


class Overtaken(Refused):
    """The owner has changed the study since the launch began."""


def due(study: Study, *, stage: str = "", limit: int | None = None) -> Costs:
    """What launching would cost: the one stage, or else all that are ready."""
    found = survey.of(study).stages
    if not stage:
        if limit:
            raise Refused(f"{option('limit')} makes a pilot of one stage. Name it.", field="limit")
        costs = {s.stage: s.cost for s in found if s.state == survey.READY and not s.stage.stopped}
        if len(costs) > 1 and (cost := sum(costs.values())) > (free := budgets.free(study)):
            raise Refused(
                f"The stages that are ready cost {cost} {study.currency}, and {free} of the budget "
                "is left. Raise it, or name one stage."
            )
        return costs
    named = study.stage(stage)
    [status] = [each for each in found if each.stage == named]
    if limit and not stage_terms.planned(named):
        raise Refused(f"{named} hires nobody, so it has no pilot.", field="limit")
    if limit and status.tasks:  # A pilot may fit a budget that the whole stage does not.
        return {named: planning.plan(study.collection, _terms(named, limit), named).cost}
    if status.state != survey.READY:
        raise Refused(" ".join([f"{named} is {status.state}, not ready.", *status.notes]))
    return {named: status.cost}


def launch(
    study: Study, *, actor: str, agreed: Decimal, stage: str = "", limit: int | None = None
) -> list[str]:
    with locks.held(f"study-{study.pk}"):
        costs = due(study, stage=stage, limit=limit)
        if (cost := sum(costs.values())) > agreed:
            raise Refused(
                f"This now costs {cost} {study.currency}, not {agreed}. Nothing was launched. "
                "Launch again to agree to the new cost."
            )
        lines = [line for each in costs for line in _launch(each, costs[each], actor, limit)]
    return lines or ["No stage is ready."]


def _terms(stage: Stage, limit: int | None) -> dict:
    asked = stage_terms.of(stage)
    return asked | {"limit": min(limit, asked.get("limit", limit))} if limit else asked


def _launch(stage: Stage, cost: Decimal, actor: str, limit: int | None = None) -> list[str]:
    study, collection = stage.study, stage.study.collection
    asked = _terms(stage, limit)

    @transaction.atomic
    def confirm() -> None:
        funding.lock_study(study)
        now = study.stages.get(pk=stage.pk)
        held = actor == SYSTEM and (now.stopped or not study.automatic)
        if held or now.skipped or _terms(now, limit) != asked:
            raise Overtaken(f"{study} was changed meanwhile, so {stage} was not launched.")

    confirm()
    if stage.step == plans.SELECT:
        top, hold_out = sizes.to_select(study), study.options["hold_out"]
        lines = selection.select(collection, top, hold_out, actor=actor)
    elif stage.step == plans.RELEASE:
        recipe = make_recipe(collection, f"{stage.language}:{collection.language}", split="all")
        stem, taken = (
            f"{study}-{stage.language}",
            set(Corpus.objects.values_list("name", flat=True)),
        )
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        name = next(name for name in names if name not in taken)
        stage.corpus = corpus = freezing.freeze(collection, recipe, name, actor=actor)
        lines = [f"Froze {phrases.count(corpus.pairs.count(), 'pair')} as {corpus}."]
    else:
        inputs = settled.inputs(stage)
        plan, lines = publishing.publish(
            collection, asked, agreed=cost, actor=actor, stage=stage, confirm=confirm
        )
        if not limit:
            settled.remember(stage, inputs)
        lines += [plan.published] if plan.tasks else plan.summary()
    stage.stopped, stage.problem = False, ""
    stage.save(update_fields=["stopped", "problem", "corpus"])
    return lines


def agree(study: Study, *, actor: str, agreed: Decimal) -> list[str]:
    """Let sync launch every stage as it becomes ready, and launch those that are."""
    if shortfall := survey.of(study).shortfall:
        raise Refused(shortfall)
    with transaction.atomic():
        funding.lock_study(study)
        if study.budget > agreed:
            raise Refused(f"The budget is now {study.budget} {study.currency}. Agree to that.")
        study.automatic = True
        study.save(update_fields=["automatic"])
        log(study, actor, "agreed", f"up to {study.budget} {study.currency}")
    with locks.held(f"study-{study.pk}"):
        return [
            f"{study} runs itself, within {study.budget} {study.currency}.",
            *_advance(study)[1],
        ]


def hold(study: Study, *, actor: str) -> list[str]:
    study.automatic = False
    study.save(update_fields=["automatic"])
    log(study, actor, "held", "launched by hand")
    return ["You launch each stage from now on. Campaigns that are running go on."]


def advance_all() -> Counter[str]:
    """Part of each sync. Planning is slow, so it looks only at a study in which something moved."""
    done: Counter[str] = Counter()
    for study in Study.objects.filter(automatic=True):
        with locks.held(f"study-{study.pk}", wait=False) as mine:
            kept = Study.objects.filter(pk=study.pk)  # unless it was deleted meanwhile
            if mine and kept.exists() and (now := _signs(study)) != study.seen:
                done["stages launched"] += _advance(study)[0]
                kept.update(seen=now)
    return done


def _signs(study: Study) -> str:
    """It changes when a person decides anything, or when a campaign grows, fills or finishes."""
    by_people = Event.objects.exclude(actor=SYSTEM).aggregate(last=Max("pk"))["last"]
    campaigns = [
        (c.tasks.aggregate(n=Max("number"))["n"], survey.has_open_places([c]), survey.is_busy([c]))
        for c in study.collection.campaigns.order_by("pk")
    ]
    # What kept a stage from launching may pass by itself, as a failed download does.
    hour = (
        f"{timezone.now():%F %H}" * study.stages.filter(skipped=False).exclude(problem="").exists()
    )
    return repr([by_people, hour, *campaigns])


def _advance(study: Study) -> tuple[int, list[str]]:
    """Return how many stages were launched, and what to tell the owner."""
    launched, lines, tried = 0, list[str](), set()
    while True:
        study.refresh_from_db()
        ready = [
            status
            for status in (survey.of(study).stages if study.automatic else [])
            if status.state == survey.READY and not status.stage.stopped
            # Or each replaced pivot would be bought on a page of its own.
            if not survey.has_open_places(status.campaigns)
            # Preparing the media can change the cost, which is worth another try.
            if (status.stage, status.cost) not in tried
        ]
        if not ready:
            return launched, lines
        for status in ready:
            tried.add((status.stage, status.cost))
            try:
                with speaking_to("later"):
                    told = _launch(status.stage, status.cost, SYSTEM)
            except Overtaken as refusal:
                told = [str(refusal)]
            except Refused as refusal:
                Stage.objects.filter(pk=status.stage.pk).update(problem=str(refusal))
                log(study, SYSTEM, "stalled", f"{status.stage} could not be launched")
                told = [f"{status.stage} could not be launched. {refusal}"]
            else:
                launched += 1
            lines += map(worded, told)
