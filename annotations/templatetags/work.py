"""What the worker templates need beyond their views' context."""

import json
from datetime import datetime, tzinfo
from decimal import Decimal
from functools import lru_cache

from django import template
from django.conf import settings
from django.forms import BoundField
from django.utils.html import format_html
from django.utils.translation import get_language, gettext, gettext_lazy

from annotations.actions.work import offers
from annotations.kinds.examples import examples
from annotations.kinds.sentences import rules_for_phone
from annotations.kinds.task_form import Row, TaskForm
from annotations.lib import glossing, questions
from annotations.lib.languages import Language, resolve
from annotations.lib.rules import Rules
from annotations.models import Campaign
from annotations.registry import KINDS
from annotations.reports.work import consents

QUESTIONS = {
    questions.AGE: gettext_lazy("How old are you?"),
    questions.GENDER: gettext_lazy("What is your gender?"),
    questions.DIALECT: gettext_lazy("Which dialect or local variety do you speak?"),
}
GENDERS = {
    "woman": gettext_lazy("Woman"),
    "man": gettext_lazy("Man"),
    "another gender": gettext_lazy("Another gender"),
}

register = template.Library()
register.simple_tag(examples)
register.filter(offers.pays_failed)


@register.filter
def money(amount: Decimal, currency: str) -> str:
    from babel.numbers import format_currency

    return format_currency(
        amount.normalize(), currency, None, _locale(), decimal_quantization=False
    )


def _locale() -> str:
    from babel import localedata

    language = (get_language() or "en").partition("-")[0]
    return language if localedata.exists(language) else "en"


@register.simple_tag
def shipped_languages() -> list[Language]:
    """For pages that cannot know who is reading."""
    return [resolve(path.name) for path in sorted((settings.FIXTURES / "locale").glob("*/"))]


@register.filter
def task_title(campaign: Campaign | None) -> str:
    return str(KINDS[campaign.kind].title_in(campaign)) if campaign else ""


@register.filter
def has_errors(row: Row) -> bool:
    return any(field.errors for field in row.fields.values())


@register.filter
def sentence_rules(campaign: Campaign) -> str:
    rules = not campaign.is_spoken and campaign.options.get("rules")
    return json.dumps(rules_for_phone(Rules(**rules)), ensure_ascii=False) if rules else ""


@register.simple_tag
def clock(moment: datetime, far: bool, country: str) -> str:
    """A time in the country's zone, by name. With script, the phone shows it in its own."""
    from babel.dates import format_datetime

    zone, name = _zone(country, _locale())
    shown = format_datetime(moment, "d MMM, HH:mm" if far else "HH:mm", zone, _locale())
    return format_html('<time datetime="{}">{} ({})</time>', moment.isoformat(), shown, name)


@lru_cache(maxsize=256)
def _zone(country: str, locale: str) -> tuple[tzinfo, str]:
    from babel.core import get_global
    from babel.dates import get_timezone, get_timezone_name

    zones = get_global("territory_zones").get(country, [])
    zone = get_timezone(zones[0] if len(zones) == 1 else "UTC")
    return zone, get_timezone_name(zone, locale=locale) if len(zones) == 1 else "UTC"


@register.filter
def translated(reason: str) -> str:
    """Our own reasons are stored in English. A reviewer's stay as they were written."""
    return gettext(reason)


@register.filter
def day(moment: datetime) -> str:
    from babel.dates import format_skeleton

    return format_skeleton("MMMd", moment, locale=_locale())


@register.filter
def native_name(tag: str) -> str:
    return resolve(tag).native_name


@register.filter
def called(language: Language) -> str:
    """Its name in the page's language."""
    return language.name_in(get_language() or "en")


@register.filter
def asked(name: str) -> str:
    return str(QUESTIONS.get(name, name))


@register.filter
def offered(choice: str, name: str) -> str:
    return str(GENDERS[choice]) if name == questions.GENDER else choice


@register.simple_tag
def consent_mark(campaign: Campaign) -> str:
    return format_html('<input type="hidden" name="consent" value="{}">', consents.mark(campaign))


@register.simple_tag
def paste_mark(box: BoundField) -> str:
    """Kept when a page comes back with a mistake."""
    name = "pasted-" + box.name.rpartition("-")[2]
    return format_html(
        '<input type="hidden" name="{}" value="{}">', name, box.form.data.get(name, "")
    )


@register.filter
def only_asks(form: TaskForm | BoundField) -> bool:
    """Whether its errors are all questions, which sending the page again answers."""
    lists = form.errors.values() if isinstance(form, TaskForm) else [form.errors]
    return all(error.code == "question" for errors in lists for error in errors.as_data())


register.filter(glossing.chips)
