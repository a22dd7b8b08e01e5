"""The terms on which a stage publishes: its plan's, then its study's, then its own."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django.conf import settings

from annotations.actions.campaigns import terms
from annotations.forms.campaigns import Terms
from annotations.forms.studies import SUBJECT
from annotations.lib.errors import Refused
from annotations.models import Campaign, Stage, Study
from annotations.recruiters import recruiter
from annotations.registry import KINDS
from annotations.reports.studies import plans


def stored(values: Mapping[str, Any]) -> dict[str, Any]:
    """As JSON, with one spelling for an amount."""
    return json.loads(json.dumps(dict(values), default=lambda amount: f"{Decimal(amount):.2f}"))


def planned(stage: Stage) -> dict[str, Any]:
    """Empty for a stage that publishes nothing."""
    step = plans.step_of(stage)
    if not step.terms:
        return {}
    usual = {"task": settings.DEFAULT_KIND, "lang": stage.language}
    return usual | step.terms(stage.study, stage.language)


def shared(stage: Stage) -> dict[str, Any]:
    """What its study says for its workers."""
    study, language = stage.study, planned(stage).get("lang")
    found = study.terms | {"reward": study.rewards.get(language, study.rewards.get(""))}
    if language == study.collection.language:
        found.pop("pages_in", None)
    return found


def of(stage: Stage) -> dict[str, Any]:
    if not (found := planned(stage)):
        return {}
    found |= shared(stage) | stage.terms | {"currency": stage.study.currency}
    via = recruiter(found.get("via") or settings.DEFAULT_RECRUITER)
    known = {
        *Terms.base_fields,
        *KINDS[found["task"]].Options.base_fields,
        *via.Options.base_fields,
    }
    return {
        name: value
        for name, value in found.items()
        if name in known and value is not False and value not in (None, "", [])
    }


def own(stage: Stage) -> dict[str, Any]:
    """Those of its own terms that are in force."""
    return {name: value for name, value in of(stage).items() if name in stage.terms}


def has_link(study: Study) -> bool:
    """Workers on a marketplace find each campaign there."""
    hiring = filter(None, map(of, study.stages.all()))
    return any(recruiter(t.get("via") or settings.DEFAULT_RECRUITER).has_links for t in hiring)


def priced(stage: Stage) -> Campaign:
    """Its pay and its page size, which are known before there is anything to ask about."""
    return terms.draft(stage.study.collection, of(stage), pay_only=True)[0]


def asks_the_same(stage: Stage, campaign: Campaign) -> bool:
    asked = of(stage)
    if (asked.get("task"), asked.get("lang")) != (campaign.kind, campaign.language):
        return False
    if "no_controls" in KINDS[campaign.kind].Options.base_fields:
        asked["no_controls"] = True  # They may not be imported yet.
    try:
        ours = terms.values_of(terms.draft(campaign.collection, asked)[0])
    except Refused:
        return False
    theirs = terms.values_of(campaign)
    return all(ours.get(name) == theirs.get(name) for name in SUBJECT)
