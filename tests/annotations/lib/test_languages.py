import pytest

from annotations.lib.errors import Refused
from annotations.lib.languages import Language, resolve


@pytest.mark.parametrize("given", ["ta", "TA", "tam", "Tamil", " tamil ", "தமிழ்"])
def test_tags_and_names_agree(given):
    found = resolve(given)
    assert (found, found.name, found.native_name) == (
        Language("ta", "Taml", "ltr"),
        "Tamil",
        "தமிழ்",
    )


@pytest.mark.parametrize(
    ("given", "tag", "script", "direction"),
    [
        ("Urdu", "ur", "Arab", "rtl"),
        ("Thai", "th", "Thai", "ltr"),
        ("pa", "pa", "Guru", "ltr"),
        ("pa_pk", "pa-PK", "Arab", "rtl"),
        ("zh-TW", "zh-TW", "Hant", "ltr"),
        ("Kodava", "kfa", "Knda", "ltr"),
        ("ff-Adlm", "ff-Adlm", "Adlm", "rtl"),
        ("qaa-Deva", "qaa-Deva", "Deva", "ltr"),
        ("Mon", "mnw", "Mymr", "ltr"),
        ("mon", "mn", "Cyrl", "ltr"),
    ],
)
def test_script_and_direction(given, tag, script, direction):
    language = resolve(given)
    assert (language.tag, language.script, language.direction) == (tag, script, direction)


@pytest.mark.parametrize(
    "given", ["", "Malayalm", "xx", "und", "x-foo", "../hi", "qaa", "hi-Zxxx", "a" * 999]
)
def test_anything_else_is_refused(given):
    with pytest.raises(Refused):
        resolve(given)
