"""Changing or deleting a study, skipping a stage, and adopting a campaign."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.actions.campaigns import publishing, terms
from annotations.actions.installation import locks
from annotations.actions.money import funding
from annotations.actions.studies import stage_terms, survey
from annotations.actions.studies.creating import log, require_workers
from annotations.forms.studies import StageTerms
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign, Stage, Study
from annotations.models.postings import Posting


def _has_full_terms(stage: Stage) -> bool:
    try:
        terms.draft(stage.study.collection, stage_terms.of(stage))
    except Refused:
        return False
    return True


@contextmanager
def _changing(study: Study, actor: str) -> Iterator[list[str]]:
    """A campaign's terms never change, so one that has open places on the old terms is closed."""
    lines: list[str] = []
    with transaction.atomic():
        funding.lock_study(study)
        before = {stage.pk: stage_terms.of(stage) for stage in study.stages.all()}
        possible = {stage.pk for stage in study.stages.all() if _has_full_terms(stage)}
        yield lines
        for stage in study.stages.all():
            if stage_terms.of(stage) == before[stage.pk]:
                continue
            # It refuses bad terms. A stage that lacks something may still be given other pay.
            asked, pay_only = stage_terms.of(stage), stage.pk not in possible
            live = terms.draft(study.collection, asked, pay_only=pay_only)[0].live
            for campaign in stage.campaigns.all():
                rehearsal = live and not campaign.live and campaign.state != Campaign.State.CLOSED
                if rehearsal or survey.has_open_places([campaign]):
                    publishing.set_state(campaign, Campaign.State.CLOSED, actor=actor)
                    then = "The rest follows" if study.automatic else "Launch the rest"
                    lines.append(f"Closed {campaign}. {then} on the new terms and the same link.")
            stage.save(update_fields=["stopped"])  # as it was
        funding.share_out(study)


def change(
    study: Study,
    *,
    actor: str,
    budget: Decimal | None = None,
    reward: dict[str, str] | None = None,
    currency: str = "",
    reset: bool = False,
    **shared: Any,
) -> list[str]:
    if budget is None and not (reward or currency or reset or shared):
        raise Refused(f"Say what to change, such as {option('budget')}.")
    with _changing(study, actor) as lines:
        if currency.upper() not in ("", study.currency):
            lines += _set_currency(study, currency.upper())
        before = {stage.pk: stage_terms.shared(stage) for stage in study.stages.all()}
        study.terms = ({} if reset else study.terms) | stage_terms.stored(shared)
        study.rewards = ({} if reset else study.rewards) | (reward or {})
        study.budget = study.budget if budget is None else budget
        study.save(update_fields=["terms", "rewards", "budget"])
        require_workers(study)
        for stage in study.stages.all():  # The later word wins over a stage's own.
            now, was = stage_terms.shared(stage), before[stage.pk]
            stage.terms = {k: v for k, v in stage.terms.items() if now.get(k) == was.get(k)}
            stage.save(update_fields=["terms"])
        log(study, actor, "changed", f"budget {study.budget:.2f} {study.currency}")
    return [f"Saved. The budget of {study} is {study.budget:.2f} {study.currency}.", *lines]


def _set_currency(study: Study, currency: str) -> list[str]:
    _let_go(study, f"{study} stays in {study.currency}", field="currency")
    lines = [f"No amount was converted: its budget and rewards are now read as {currency}."]
    if study.automatic:  # The owner agreed to other money.
        lines.append("Sync launches nothing until you run the study again.")
    study.currency, study.automatic = currency, False
    study.save(update_fields=["currency", "automatic"])
    return lines


def delete(study: Study, *, actor: str) -> list[str]:
    with locks.held(f"study-{study.pk}", wait=False) as mine, transaction.atomic():
        if not mine:
            raise Refused(f"A stage of {study} may be launching just now. Try again later.")
        funding.lock_study(study)
        _let_go(study, f"{study} cannot be deleted")
        log(study, actor, "deleted", study.plan)
        study.stages.all().delete()
        study.delete()
    return [f"Deleted {study}. Its pivots, selection and corpora stay."]


def depends_on(study: Study) -> QuerySet[Campaign]:
    """Its campaigns, except those that closed with no task taken and no money spent."""
    taken = Exists(Assignment.objects.filter(campaign=OuterRef("pk")))
    posted = Exists(Posting.objects.filter(campaign=OuterRef("pk"), finished=False))
    unused = Q(~taken, ~posted, state=Campaign.State.CLOSED, committed=0)
    return Campaign.objects.filter(~unused, stage__study=study).order_by("pk")


def _let_go(study: Study, otherwise: str, field: str = "") -> None:
    """Part the study from its unused campaigns, or refuse. Lock it first."""
    if names := ", ".join(map(str, depends_on(study))):
        raise Refused(
            f"{otherwise}, because work or money depends on it: {names}. A campaign in which "
            "nobody has taken a task stops counting once it is closed.",
            field=field,
        )
    study.stages.filter(campaigns__isnull=False).update(stopped=False, settled="")
    Campaign.objects.filter(stage__study=study).update(stage=None)


def change_stage(
    study: Study, *, actor: str, stage: str, reset: bool = False, **own: Any
) -> list[str]:
    with _changing(study, actor) as lines:
        found = study.stage(stage)
        if not stage_terms.planned(found):
            raise Refused(f"{found} hires nobody, so it has no terms.", field="stage")
        found.terms = ({} if reset else found.terms) | stage_terms.stored(own)
        for name in own.keys() - stage_terms.of(found).keys():
            raise Refused(f"{option(name)} does not apply to {found}.", field=name)
        found.save(update_fields=["terms"])
        log(study, actor, "changed", f"the terms of {found}")
    return [f"Saved the terms of {found}.", *lines]


@transaction.atomic
def skip(study: Study, *, actor: str, stage: str, undo: bool = False) -> list[str]:
    funding.lock_study(study)
    found = study.stage(stage)
    for campaign in [] if undo else found.campaigns.all():
        publishing.set_state(campaign, Campaign.State.CLOSED, actor=actor)
    found.skipped, found.stopped = not undo, False
    found.save(update_fields=["skipped", "stopped"])
    funding.share_out(study)
    said = f"{found} is part of the study again." if undo else f"The study goes on without {found}."
    log(study, actor, "changed", said)
    return [said]


def adoptable(study: Study) -> Iterator[tuple[Campaign, Stage]]:
    stages = list(study.stages.all())
    for campaign in study.collection.campaigns.filter(stage=None, currency=study.currency):
        fitting = (stage for stage in stages if stage_terms.asks_the_same(stage, campaign))
        if stage := next(fitting, None):
            yield campaign, stage


@transaction.atomic
def adopt(study: Study, *, actor: str, campaign: str, stage: str = "") -> list[str]:
    funding.lock_study(study)
    found = study.collection.campaigns.select_for_update(no_key=True).named(campaign)
    if found.stage:
        raise Refused(f"{found} is already in the study {found.stage.study}.", field="campaign")
    if found.currency != study.currency:
        raise Refused(
            f"{found} pays in {found.currency}, and the budget of {study} is in {study.currency}.",
            field="campaign",
        )
    home = study.stage(stage) if stage else dict(adoptable(study)).get(found)
    if home is None:
        raise Refused(f"No stage asks what {found} asks. Name one.", field="stage")
    planned = stage_terms.planned(home)
    if (planned.get("task"), planned.get("lang")) != (found.kind, found.language):
        raise Refused(f"{home} is another kind of task, or in another language.", field="stage")
    if not home.campaigns.filter(pk__gt=found.pk).exists():
        values = terms.values_of(found)
        values["redundancy"] = max(found.redundancy, planned.get("redundancy", 0))
        home.terms = stage_terms.stored(
            {n: values[n] for n in values.keys() & StageTerms.base_fields}
        )
        home.save(update_fields=["terms"])
    found.stage = home
    found.save(update_fields=["stage"])
    funding.share_out(study)
    log(study, actor, "adopted", f"{found} as {home}")
    return [f"{found} is now the stage {home}."]
