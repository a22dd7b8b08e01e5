"""What the worker templates need beyond their views' context."""

from decimal import Decimal
from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.translation import get_language

from annotations.kinds.examples import examples
from annotations.kinds.sentences import SentenceField
from annotations.kinds.sheet import Row, Sheet
from annotations.lib.languages import Language, resolve
from annotations.reports.presets import preset

# The scripts that static/work/typing/phonetic.js spells, each with the letter on its switch.
PHONETIC = {
    **{"Beng": "অ", "Deva": "अ", "Gujr": "અ", "Guru": "ਅ", "Knda": "ಅ"},
    **{"Mlym": "അ", "Orya": "ଅ", "Taml": "அ", "Telu": "అ"},
}

register = template.Library()
register.simple_tag(examples)


@register.filter
def money(amount: Decimal, currency: str) -> str:
    from babel import localedata
    from babel.numbers import format_currency

    language = (get_language() or "en").partition("-")[0]
    locale = language if localedata.exists(language) else "en"
    return format_currency(amount.normalize(), currency, locale=locale, decimal_quantization=False)


@register.simple_tag
def phonetic_typing(language: Language) -> dict[str, Any] | None:
    if language.script not in PHONETIC:
        return None
    words = f"work/typing/{language.tag.partition('-')[0]}.txt"
    listed = (settings.BASE_DIR / "templates/static" / words).exists()
    return {"letter": PHONETIC[language.script], "words": static(words) if listed else ""}


@register.simple_tag
def shipped_languages() -> list[Language]:
    """For pages that cannot know who is reading."""
    return [resolve(path.name) for path in sorted((settings.FIXTURES / "locale").glob("*/"))]


@register.filter
def has_errors(row: Row) -> bool:
    return any(field.errors for field in row.fields.values())


@register.filter
def has_sentences(sheet: Sheet) -> bool:
    return any(isinstance(field, SentenceField) for field in sheet.fields.values())


@register.filter
def in_india(language: Language) -> bool:
    """Whether the language's workers are likely to be paid by UPI."""
    return preset(language.tag).country == "IN"


@register.filter
def native_name(tag: str) -> str:
    return resolve(tag).native_name
