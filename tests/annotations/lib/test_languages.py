import pytest

from annotations.lib.errors import Refused
from annotations.lib.languages import Language, is_named, resolve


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
        ("tam_Taml", "ta", "Taml", "ltr"),
        ("kas_Deva", "ks-Deva", "Deva", "ltr"),
        ("kor_Hang", "ko", "Kore", "ltr"),
        ("zho_Hant", "zh-Hant", "Hant", "ltr"),
        ("zh-Hant-TW", "zh-TW", "Hant", "ltr"),
        ("Mandarin", "zh", "Hans", "ltr"),
        ("arb", "ar", "Arab", "rtl"),
        ("swh_Latn", "sw", "Latn", "ltr"),
        ("gom_Deva", "kok", "Deva", "ltr"),
        ("Modern Standard Arabic", "ar", "Arab", "rtl"),
        ("Portuguese (Brazil)", "pt-BR", "Latn", "ltr"),
        ("Chinese (Traditional)", "zh-Hant", "Hant", "ltr"),
        ("quz", "qu", "Latn", "ltr"),
    ],
)
def test_script_and_direction(given, tag, script, direction):
    language = resolve(given)
    assert (language.tag, language.script, language.direction) == (tag, script, direction)


def test_a_language_is_known_by_any_of_its_names():
    assert all(is_named(name, "bn") for name in ("Bengali", "bangla", "বাংলা", "ben_Beng", "Bn"))
    assert not any(is_named(name, "bn") for name in ("Assamese", "bn-Latn", "caption", ""))
    assert is_named("Portuguese", "pt-BR")
    assert not is_named("Portuguese", "pt-BR", exactly=True)
    assert resolve("Bangla").name == "Bengali"


@pytest.mark.parametrize(
    "given", ["", "Malayalm", "xx", "und", "x-foo", "../hi", "qaa", "hi-Zxxx", "a" * 999]
)
def test_anything_else_is_refused(given):
    with pytest.raises(Refused):
        resolve(given)
