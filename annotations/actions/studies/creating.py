"""Laying out a study. It commits no money."""

from decimal import Decimal
from itertools import chain, count
from math import ceil
from typing import Any

from django.db import transaction

from annotations.actions.campaigns import planning, terms
from annotations.actions.studies import stage_terms, survey
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.models import Collection, Event, Pivot, Stage, Study
from annotations.reports.quality.presets import preset
from annotations.reports.studies.plans import PLANS, Plan

MARGIN = Decimal("1.25")


@transaction.atomic
def create(
    *,
    actor: str,
    plan: str,
    lang: list[str],
    collection: str = "",
    name: str = "",
    currency: str = "",
    budget: Decimal | None = None,
    reward: dict[str, str] | None = None,
    **given: Any,
) -> Study:
    found, chosen = Collection.objects.named(collection), PLANS[plan]
    taken = set(Study.objects.values_list("name", flat=True))
    if name in taken:
        raise Refused(f"There is already a study named {name}.", field="name")
    names = chain([name or plan], (f"{plan}-{number}" for number in count(2)))
    study = Study(plan=plan, collection=found, name=next(n for n in names if n not in taken))
    study.languages = _languages(chosen, found, lang)
    study.options = _options(chosen, found, given)
    study.terms, study.rewards = stage_terms.stored(given), reward or {}
    study.currency = currency.upper() or preset(study.languages[0]).currency
    study.save()
    for step in chosen.steps:
        for language in step.languages(study):
            stage = Stage.objects.create(study=study, step=step.name, language=language)
            if asked := stage_terms.of(stage):
                if not currency and "reward" in asked:
                    del asked["currency"]  # So that a reward which may be in rupees is refused.
                terms.draft(found, asked, pay_only=True)
                if not step.size:  # Nothing comes before it, so it must be possible now.
                    first = planning.price(found, stage_terms.of(stage), stage).campaign
                    if chosen.takes_systems:  # Or each later import would join the study.
                        systems = study.options.setdefault("systems_found", {})
                        systems[language] = ",".join(first.options["systems"])
    require_workers(study)
    if budget is None:
        budget = (survey.of(study).estimate * MARGIN).quantize(Decimal("0.01"), "ROUND_UP")
    study.budget = budget
    study.save(update_fields=["budget", "options"])
    log(study, actor, "created", f"{plan}; budget {budget:.2f} {study.currency}")
    return study


def log(study: Study, actor: str, what: str, detail: str) -> None:
    Event.objects.create(actor=actor, action=f"study.{what}", reason=f"{study}: {detail}")


def _languages(plan: Plan, collection: Collection, asked: list[str]) -> list[str]:
    if plan.pairing is not None and collection.language in asked:
        own = resolve(collection.language).name
        raise Refused(f"Other languages are paired with {own}. Name only those.", field="lang")
    return list(dict.fromkeys(asked))


def _options(plan: Plan, collection: Collection, given: dict[str, Any]) -> dict[str, Any]:
    """Takes the plan's options out of `given`."""
    wanted = ["top", "hold_out"] * bool(plan.top) + ["systems", "source"] * plan.takes_systems
    wanted += ["answer"] * plan.takes_speech
    options = {"sample": given.pop("sample", plan.sample)}
    for name in given.keys() & {"top", "hold_out", "systems", "source", "answer"}:
        if name not in wanted:
            raise Refused(f"{option(name)} does not apply to this plan.", field=name)
        options[name] = given.pop(name)
    usable = collection.pivots.filter(frame="", problem="")
    if (
        plan.needs_catalogue
        and not usable.filter(type=Pivot.Type.GIF, sentences__language=collection.language).exists()
    ):
        raise Refused(
            f"This plan needs GIFs that come with descriptions, and {collection} has none. "
            f"Choose the plan for your own pictures.",
            field="plan",
        )
    if not plan.top:
        return options
    size = usable.count()
    top, hold_out = (min(most, ceil(size * share)) for most, share in (plan.top, plan.hold_out))
    top = min(top, size - options.get("hold_out", hold_out))
    # What was published before any selection is training data for good.
    published = usable.filter(published=True, split=Pivot.Split.TRAIN).count()
    top = max(top, published)
    if collection.has_selection:
        top, held = collection.scenes().count(), collection.scenes("heldout").count()
        for name, have in {"top": top, "hold_out": held}.items():
            if have and options.setdefault(name, have) != have:
                raise Refused(
                    f"{collection} already has a selection, with {have:,}. Leave out "
                    f"{option(name)}, or select again first.",
                    field=name,
                )
    if "top" not in options:  # It follows the collection until that has a selection.
        options |= {"top": max(top, 1), "top_rule": [plan.top[0], str(plan.top[1])]}
    spare = size - max(options["top"], published)
    options.setdefault("hold_out", max(min(hold_out, spare), 0))
    if options["hold_out"] > spare:
        taken = f", and {published:,} are published as training data" if published else ""
        raise Refused(
            f"There are {size:,} usable pivots{taken}. "
            f"Lower {option('top')} or {option('hold_out')}.",
            field="top",
        )
    return options


def require_workers(study: Study) -> None:
    hired = {stage_terms.planned(stage).get("lang") for stage in study.stages.all()}
    if others := study.rewards.keys() - hired - {""}:
        raise Refused(f"This study hires nobody for {resolve(min(others)).name}.", field="reward")
