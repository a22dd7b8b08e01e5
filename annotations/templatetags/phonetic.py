"""What a page needs to offer phonetic typing: see templates/static/work/typing/."""

from functools import lru_cache

from django import template
from django.templatetags.static import static

from annotations.lib.languages import Language

# The scripts that can be typed, each with the letter on its switch.
PHONETIC = {
    **{"Beng": "অ", "Deva": "अ", "Gujr": "અ", "Guru": "ਅ", "Knda": "ಅ"},
    **{"Mlym": "അ", "Orya": "ଅ", "Taml": "அ", "Telu": "అ"},
}
WORD_LISTS = {("hi", "Deva"): "hi.json", ("ta", "Taml"): "ta.json"}
MODULES = (
    "boxes.js",
    "speller.js",
    "search.js",
    "keys.js",
    "letters.js",
)  # the first imports the rest

register = template.Library()


@register.simple_tag
@lru_cache
def phonetic_typing(language: Language) -> dict[str, str] | None:
    if language.script not in PHONETIC:
        return None
    words = WORD_LISTS.get((language.tag.partition("-")[0], language.script))
    return {
        "letter": PHONETIC[language.script],
        "scripts": " ".join(map(_address, MODULES)),
        "english": _address("english.json"),
        "words": _address(words) if words else "",
    }


def _address(name: str) -> str:
    return static(f"work/typing/{name}")
