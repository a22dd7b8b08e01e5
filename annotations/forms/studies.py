"""Making a study, and steering it."""

from copy import deepcopy
from typing import Any

from django import forms

from annotations.forms import fields
from annotations.forms.campaigns import Terms, all_fields, plugins
from annotations.forms.fields import Form, Many
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.registry import RECRUITERS
from annotations.reports.studies.plans import PLANS

# The terms of publishing that say what a stage asks about. Only its plan sets them.
SUBJECT = (
    "task", "lang", "pivot", "split", "position", "answer", "source", "pair", "rewrites", "systems",
)  # fmt: skip
NOT_FOR_STAGES = (*SUBJECT, "name", "currency", "budget", "recollect", "pairing")
# Those that make sense for every stage. Recruiters' options do too.
SHARED = (
    "via", "minutes", "no_controls", "language_test", "pages_in", "ask", "review",
    "ignore_signals", "max_per_worker", "lease_minutes", "grace_minutes",
)  # fmt: skip


def _terms(names: list[str]) -> Any:
    """A form of those terms."""
    found = {name: deepcopy(all_fields()[name]) for name in names}
    for field in found.values():
        if isinstance(field, forms.ChoiceField):
            listed: Any = field.choices
            labels = {plugin.name: plugin.label for plugin in plugins()}
            field.choices = [("", "Default"), *((v, labels.get(v, v)) for v, _ in listed if v)]
    found["pages_in"].label = "Pages in"
    return type("Terms", (Form,), found)


_of_recruiters = {name for via in RECRUITERS.values() for name in via.Options.base_fields}
SharedTerms = _terms([name for name in all_fields() if name in (*SHARED, *_of_recruiters)])
StageTerms = _terms([name for name in all_fields() if name not in NOT_FOR_STAGES])


def _read_reward(text: str) -> str:
    language, _, amount = text.rpartition("=")
    try:
        reward = Terms.base_fields["reward"].clean(amount.strip())
    except forms.ValidationError:
        reward = None
    if reward is None:
        raise Refused("Give an amount such as 15, or a language with its amount, such as en=40.")
    return f"{language and resolve(language.strip()).tag}={reward:.2f}"


class Rewards(Many):
    """Its value is a dictionary by language, in which "" stands for all others."""

    def __init__(self) -> None:
        about = (
            "pay for one task, such as 15, and for one language, such as en=40 (default: presets)"
        )
        super().__init__("Reward", about, fields.Checked(_read_reward), most=50)

    def clean(self, value: Any) -> dict[str, str]:
        given = [each.split("=") for each in super().clean(value)]
        if len(dict(given)) < len(given):
            raise forms.ValidationError("Give one amount a language. Write a half as 0.5.")
        return dict(given)


class NewStudy(SharedTerms):  # type: ignore[valid-type, misc]
    """Lay out a study and estimate its cost. Nothing is launched."""

    plan = fields.one_of(
        "Plan", {name: plan.label for name, plan in PLANS.items()}, "what to do", required=True
    )
    lang = Many(
        "Languages",
        "those to collect or judge, such as Hindi",
        fields.language(),
        20,
        required=True,
    )
    collection = fields.collection()
    reward = Rewards()
    currency = deepcopy(Terms.base_fields["currency"])
    budget = fields.amount(
        "Budget", "the most it may ever spend (default: its estimate and 25%)", required=False
    )
    systems = fields.text(
        "Systems",
        "to compare, with commas between (default: all that are imported)",
        max_length=1000,
    )
    answer = fields.one_of(
        "Descriptions",
        {"": "Default", "text": "Typed", "speech": "Spoken, then transcribed"},
        "of your own pictures: speech adds a stage that transcribes them (default: text)",
    )
    name = forms.SlugField(max_length=50, required=False, help_text="default: the plan's name")
    top = fields.whole(
        "Pivots to collect on", "default: the paper's 2,500, or four fifths of your own", least=1
    )
    hold_out = fields.whole(
        "Held out for test sets", "default: the paper's 500, or none of your own"
    )
    sample = fields.whole("Sample", "pivots to rate (default: 100) or compare (1,000)", least=1)
    source = fields.language(
        "compare translations from this language, not captions",
        label="Source language",
        required=False,
    )
    field_order = ["plan", "lang", "collection", "reward", "currency", "budget", "systems", "name"]
    field_order += ["answer", "top", "hold_out", "sample", "source"]
    seldom = ("top", "hold_out", "sample", "source", *SharedTerms.base_fields)


class StudyChange(SharedTerms):  # type: ignore[valid-type, misc]
    """Change a study's budget, or the terms of the work that is still to do."""

    budget = fields.amount("Budget", "the most it may ever spend", required=False)
    reward = Rewards()
    currency = deepcopy(Terms.base_fields["currency"])
    currency.help_text = "such as INR, until work is launched; no amount is converted"
    reset = fields.tick("Reset", "forget the terms that are not given here")
    field_order = ["budget", "reward", "currency"]
    seldom = tuple(SharedTerms.base_fields)


class StudyDeletion(Form):
    """Delete a study that nothing depends on. Its pivots, selection and corpora stay."""


class OfStage(Form):
    stage = fields.text("Stage", "its name, such as hi-rate", required=True)


class StageChange(OfStage, StageTerms):  # type: ignore[valid-type, misc]
    """Change one stage's terms, for the work that is still to do."""

    reset = fields.tick("Reset", "forget its own terms that are not given here")
    field_order = ["stage", "reward", "minutes", "redundancy", "limit", "no_controls", "via"]
    seldom = tuple(StageTerms.base_fields.keys() - field_order)


class Skipping(OfStage):
    """Go on without the rest of a stage. Its campaigns close, and their work stays."""

    undo = fields.tick("Undo", "take the stage up again")


class Launch(Form):
    """Launch the stages that are ready, or one of them."""

    stage = fields.text("Stage", "only this one")
    limit = fields.whole("Limit", "only the best N pivots of that stage, as a pilot", least=1)


class Adoption(Form):
    """Make an existing campaign part of a study. Its stage goes on with that campaign's terms."""

    campaign = fields.text("Campaign", "its name", required=True)
    stage = fields.text("Stage", "default: the one that asks the same")
