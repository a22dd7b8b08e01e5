"""From what a researcher asks for, by command, page or API, to an unsaved campaign."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from babel.numbers import get_territory_currencies
from django import forms
from django.conf import settings

from annotations.actions.quality import language_tests, screening, spot_checks
from annotations.forms.campaigns import Terms
from annotations.forms.fields import cleaned
from annotations.lib import questions
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.rules import Rules
from annotations.models import Campaign, Collection
from annotations.recruiters import recruiter
from annotations.registry import KINDS
from annotations.reports.quality.presets import preset

LEASE_FACTOR = 5  # times the expected minutes: phones are slow and people are interrupted
DOUBTFUL_HOURLY = 20  # above this, a reward with no currency may be meant in a smaller one
STORED = (
    "per_task", "redundancy", "reward", "currency", "country", "minutes", "lease_minutes",
    "grace_minutes", "instructions", "consent", "seed", "live",
)  # fmt: skip


def draft(
    collection: Collection, data: Mapping[str, Any], *, pay_only: bool = False
) -> tuple[Campaign, dict[str, Any]]:
    """Return the campaign that `data` describes, and its cleaned Terms.

    With `pay_only` the kind is not asked, since it refuses while it has nothing to show.
    """
    terms = cleaned(Terms(data))
    kind = KINDS[terms["task"] or settings.DEFAULT_KIND]
    via = recruiter(terms["via"] or settings.DEFAULT_RECRUITER)
    known = {*Terms.base_fields, *kind.Options.base_fields, *via.Options.base_fields}
    for name, value in data.items():
        if name not in known and value is not False and value not in forms.Field.empty_values:
            raise Refused(
                f"{option(name)} does not apply to {kind.name} tasks by {via.name}.", field=name
            )
    if (data.get("answer") == "speech" or kind.listens) and not via.knows_visitors:
        raise Refused(
            f"{via.label} tells who a worker is only after the work, so a voice could not be kept "
            "private there. Choose another recruiter.",
            field="via",
        )
    usual = preset(terms["lang"])
    per_task = terms["per_task"] or kind.per_task
    # A preset is for the kind's usual page; a longer one must not lower the hourly pay.
    scale = Decimal(per_task) / kind.per_task
    currency = terms["currency"].upper() or usual.currency
    reward = terms["reward"]
    if reward is None:
        if usual.reward is None or currency != usual.currency:
            raise Refused(
                f"{usual.language.name} has no preset pay in {currency}. Give {option('reward')}.",
                field="reward",
            )
        reward = (usual.reward * scale).quantize(Decimal("0.01"), "ROUND_UP")
    minutes = terms["minutes"] or max(1, round(usual.minutes * scale))
    campaign = Campaign(
        collection=collection,
        kind=kind.name,
        language=usual.language.tag,
        recruiter=via.name,
        per_task=per_task,
        redundancy=terms["redundancy"] or kind.redundancy,
        reward=reward.quantize(Decimal("0.01")),
        currency=currency,
        country=terms["country"].upper() or usual.country or "",
        minutes=minutes,
        lease_minutes=terms["lease_minutes"] or max(30, minutes * LEASE_FACTOR),
        instructions=terms["instructions"],
        consent=terms["consent"],
        seed=collection.seed if terms["seed"] is None else terms["seed"],
    )
    if terms["grace_minutes"] is not None:
        campaign.grace_minutes = terms["grace_minutes"]
    if pay_only:
        _add_people(campaign, terms, data)
        return campaign, terms
    usual_name = kind.configure(campaign, cleaned(kind.Options(data)))
    if terms["redundancy"] not in (None, campaign.redundancy):
        raise Refused(
            f"This study compares {campaign.redundancy} workers' answers to each item. Raise "
            f"{option('redundancy')}, or leave it out.",
            field="redundancy",
        )
    campaign.name = terms["name"] or usual_name
    terms["limit"] = terms["limit"] or kind.usual_limit(campaign)
    _add_people(campaign, terms, data)
    if terms["scripts"]:
        _allow_scripts(campaign, terms["scripts"])
    if terms["pairing"] and not terms["recollect"]:
        raise Refused(
            f"{option('pairing')} goes with {option('recollect')}. Ratings always sample "
            "random pairs.",
            field="pairing",
        )
    return campaign, terms


def _add_people(campaign: Campaign, terms: dict[str, Any], data: Mapping[str, Any]) -> None:
    """The terms about recruiting and checking workers, which are the same for every kind."""
    via = campaign.via
    via.configure(campaign, cleaned(via.Options(data)))
    if terms["reward"] and not terms["currency"] and not via.marketplace:
        _require_clear_currency(campaign)
    if terms["max_per_worker"]:
        if not via.knows_visitors:
            raise Refused(
                f"{via.label} tells who a worker is only after the work, which is too late for "
                f"{option('max_per_worker')}.",
                field="max_per_worker",
            )
        campaign.options["max_per_worker"] = terms["max_per_worker"]
    screening.switch(campaign, terms["ignore_signals"])
    spot_checks.switch(campaign, terms["review"])
    if terms["ask"]:
        campaign.options["ask"] = questions.read(terms["ask"])
    if terms["pages_in"] not in ("", campaign.language):
        campaign.options["pages_in"] = terms["pages_in"]
    if terms["language_test"]:
        language_tests.configure(campaign)


def _allow_scripts(campaign: Campaign, scripts: str) -> None:
    if campaign.is_spoken or not KINDS[campaign.kind].writes:
        raise Refused(f"Nobody writes in these {campaign.kind} tasks.", field="scripts")
    try:
        allowed = Rules(script=scripts).script
    except Refused as refusal:
        raise Refused(str(refusal), field="scripts") from None
    campaign.options["scripts"] = campaign.options["rules"]["script"] = allowed


def _require_clear_currency(campaign: Campaign) -> None:
    local = get_territory_currencies(campaign.likely_country)
    hourly = campaign.reward * 60 / campaign.minutes
    if local and campaign.currency not in local and hourly > DOUBTFUL_HOURLY:
        raise Refused(
            f"A reward of {campaign.reward} {campaign.currency} is {hourly:.0f} an hour. Say which "
            f"you mean: {option('currency', local[0])} or {option('currency', campaign.currency)}.",
            field="currency",
        )


def values_of(campaign: Campaign) -> dict[str, Any]:
    """The terms that add to this campaign."""
    options, heeded = campaign.options, screening.heeded(campaign)
    originals = options.get("frames") == [] and options["pivot"] != "gif"
    frames = options.get("frames") or ["none" * originals]
    values = {
        name: ",".join(map(str, value)) if isinstance(value, list) else value
        for name, value in options.items()
    }
    return values | {
        **{name: getattr(campaign, name) for name in STORED},
        "collection": campaign.collection_id,
        "lang": campaign.language,
        "task": campaign.kind,
        "via": campaign.recruiter,
        "access": "open" if campaign.open_link else "personal",
        "position": "both" if len(frames) > 1 else frames[0],
        "pair": ":".join(options.get("pair") or []),
        "baselines": values.get("baselines", "") or "none" * ("baselines" in values),
        "ask": "\n".join(questions.written(options.get("ask", []))),
        "no_controls": options.get("controls") is False,
        "ignore_signals": ",".join(s for s in screening.SWITCHABLE if s not in heeded),
    }
