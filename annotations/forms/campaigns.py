"""The terms of a campaign."""

from django import forms
from django.conf import settings

from annotations.corpora import scoring
from annotations.forms import fields
from annotations.kinds.base import Kind
from annotations.lib.questions import MOST_QUESTIONS
from annotations.lib.signals import SWITCHABLE
from annotations.models import Campaign
from annotations.recruiters.base import Recruiter
from annotations.registry import KINDS, RECRUITERS

REVIEW = "what a person reads besides flagged work: all, first:N tasks of each worker, or 10%"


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
        help_text=f"the kind of task (default: {settings.DEFAULT_KIND})",
    )
    via = forms.ChoiceField(
        choices=lambda: [(name, name) for name in RECRUITERS],
        required=False,
        help_text="the recruiter (default: CROWD_RECRUITER, else link)",
    )
    name = forms.SlugField(max_length=100, required=False, help_text="the campaign's name")
    limit = whole(1, 10**9, "only the best N pivots, as for a pilot")
    per_task = whole(1, 100, "items on a page")
    redundancy = whole(1, 100, "different workers for each item")
    max_per_worker = whole(1, 10**6, "the most tasks that one worker may do (not on MTurk)")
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
        help_text="signals that should not hold work: all, or some of " + ", ".join(SWITCHABLE),
    )
    language_test = forms.BooleanField(
        required=False, help_text="five questions before a worker's first task (not on MTurk)"
    )
    review = forms.CharField(max_length=20, required=False, help_text=REVIEW)
    ask = fields.Many(
        "Questions",
        "an optional question before the first task: age, gender, dialect, or your own, as in "
        "“Where do you live? | Town | Village”",
        fields.text("", max_length=4000, required=True),
        most=MOST_QUESTIONS,
        separator="\n",
    )
    pages_in = fields.language("the pages' language, if not the one collected", required=False)
    scripts = forms.CharField(
        max_length=100,
        required=False,
        help_text="the scripts that workers may write in, such as Olck,Deva (default: the "
        "language's)",
    )


class Change(fields.Form):
    """Pause, resume or close a campaign, or set its budget or what is held for review."""

    state = fields.one_of(
        "State", dict(Campaign.State.choices), "closing is for good; people at work finish"
    )
    budget = fields.amount("Budget", "the most it may ever spend", required=False)
    ignore_signals = fields.text(
        "Ignored signals", "all, none, or some of " + ", ".join(SWITCHABLE), max_length=200
    )
    review = fields.text("Review", f"{REVIEW}; flagged for nothing more", max_length=20)


def plugins() -> list[Kind | Recruiter]:
    return [*KINDS.values(), *RECRUITERS.values()]


def all_fields() -> dict[str, forms.Field]:
    """Every field of every form, for the interfaces that list them."""
    found = dict(Terms.base_fields)
    for owner in plugins():
        for name, field in owner.Options.base_fields.items():
            found.setdefault(name, field)
    return found
