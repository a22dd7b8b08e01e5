"""From what a researcher asks for, by command, page or API, to an unsaved campaign."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings

from annotations.actions import language_tests, screening
from annotations.kinds import KINDS
from annotations.kinds.base import Kind
from annotations.lib.errors import Refused
from annotations.models import Campaign, Collection
from annotations.recruiters import recruiter
from annotations.recruiters.base import Recruiter
from annotations.reports import scoring
from annotations.reports.presets import preset

LEASE_FACTOR = 5  # times the expected minutes: phones are slow and people are interrupted


def whole(least: int, most: int, help_text: str) -> forms.IntegerField:
    return forms.IntegerField(min_value=least, max_value=most, required=False, help_text=help_text)


def amount(most: int, help_text: str) -> forms.DecimalField:
    return forms.DecimalField(
        min_value=0, max_value=most, decimal_places=2, required=False, help_text=help_text
    )


class Terms(forms.Form):
    """What any campaign can be given. Each kind and each recruiter adds its own Options."""

    lang = forms.CharField(max_length=100, help_text="the workers' language: a tag or a name")
    task = forms.ChoiceField(
        choices=lambda: [(name, name) for name in KINDS],
        required=False,
        help_text="the kind of task (default: describe)",
    )
    via = forms.ChoiceField(
        choices=lambda: [(name, name) for name in settings.RECRUITERS],
        required=False,
        help_text="the recruiter (default: CROWD_RECRUITER, else link)",
    )
    name = forms.SlugField(max_length=100, required=False, help_text="the campaign's name")
    limit = whole(1, 10**9, "only the best N pivots, as for a pilot")
    per_task = whole(1, 100, "items on a page")
    redundancy = whole(1, 100, "different workers for each item")
    reward = amount(100_000, "pay for one task (default: the language's preset)")
    currency = forms.RegexField(r"\A[A-Za-z]{3}\Z", required=False, help_text="such as USD or INR")
    budget = amount(10**9, "the most the campaign may ever spend (default: its cost and a margin)")
    country = forms.RegexField(
        r"\A[A-Za-z]{2}\Z", required=False, help_text="where a marketplace's workers must live"
    )
    minutes = whole(1, 600, "expected time for one task")
    lease_minutes = whole(1, 10_080, "how long a place is kept (default: 5 times the expected)")
    grace_minutes = whole(0, 10_080, "how long after that late work is always paid (default: 60)")
    instructions = forms.CharField(
        max_length=10_000,
        required=False,
        widget=forms.Textarea,
        help_text="replaces the stock text",
    )
    consent = forms.CharField(
        max_length=10_000,
        required=False,
        widget=forms.Textarea,
        help_text="replaces the stock text",
    )
    seed = whole(0, 2**62, "for every random choice (default: the collection's)")
    recollect = forms.FloatField(
        min_value=0.0001,
        max_value=1,
        required=False,
        help_text="ask for one more description of this fraction of the pivots: those whose best "
        "pair scores worst",
    )
    pairing = forms.ChoiceField(
        choices=[("", ""), *((name, name) for name in scoring.METHODS)],
        required=False,
        help_text="how pairs are scored for recollecting (default: words)",
    )
    ignore_signals = forms.CharField(
        max_length=200,
        required=False,
        help_text="signals that should not hold work: all, or some of "
        + ", ".join(screening.SWITCHABLE),
    )
    language_test = forms.BooleanField(
        required=False, help_text="five questions before a worker's first task (not on MTurk)"
    )


class Budget(forms.Form):
    budget = forms.DecimalField(min_value=0, max_value=10**9, decimal_places=2)


def all_fields() -> dict[str, forms.Field]:
    """Every field of every form, for the interfaces that list them."""
    owners: list[Kind | Recruiter] = [*KINDS.values(), *map(recruiter, settings.RECRUITERS)]
    fields = dict(Terms.base_fields)
    for owner in owners:
        for name, field in owner.Options.base_fields.items():
            fields.setdefault(name, field)
    return fields


def draft(collection: Collection, data: Mapping[str, Any]) -> tuple[Campaign, dict[str, Any]]:
    """Return the campaign that `data` describes, and its cleaned Terms."""
    terms = clean(Terms(data))
    kind = KINDS[terms["task"] or "describe"]
    via = recruiter(terms["via"] or settings.DEFAULT_RECRUITER)
    known = {*Terms.base_fields, *kind.Options.base_fields, *via.Options.base_fields}
    for name, value in data.items():
        if name not in known and value is not False and value not in forms.Field.empty_values:
            raise Refused(f"{_flag(name)} does not apply to {kind.name} tasks by {via.name}.")
    usual = preset(terms["lang"])
    per_task = terms["per_task"] or kind.per_task
    # A preset is for the kind's usual page; a longer one must not lower the hourly pay.
    scale = Decimal(per_task) / kind.per_task
    currency = terms["currency"].upper() or usual.currency
    reward = terms["reward"]
    if reward is None:
        if usual.reward is None or currency != usual.currency:
            raise Refused(f"{usual.language.name} has no preset pay in {currency}. Give --reward.")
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
    usual_name = kind.configure(campaign, clean(kind.Options(data)))
    if terms["redundancy"] not in (None, campaign.redundancy):
        raise Refused(
            f"This study compares {campaign.redundancy} workers' answers to each item. Raise "
            "--redundancy, or leave it out."
        )
    campaign.name = terms["name"] or usual_name
    terms["limit"] = terms["limit"] or kind.usual_limit(campaign)
    via.configure(campaign, clean(via.Options(data)))
    screening.switch(campaign, terms["ignore_signals"])
    if terms["language_test"]:
        language_tests.configure(campaign)
    if terms["pairing"] and not terms["recollect"]:
        raise Refused("--pairing goes with --recollect. Ratings always sample random pairs.")
    return campaign, terms


def clean(form: forms.Form) -> dict[str, Any]:
    for name, errors in form.errors.items():
        raise Refused(f"{_flag(name)}: {errors[0]}" if name in form.fields else str(errors[0]))
    return form.cleaned_data


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
