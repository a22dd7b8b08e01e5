import pytest

from annotations.lib.text import clean, tokens


@pytest.mark.parametrize(
    ("typed", "language", "stored"),
    [
        ("  a\tdog\r\n runs\u00a0", "en", "a dog runs"),
        ("cafe\u0301", "fr", "café"),
        ("\ufeffa\x00 \u202e dog\ud800", "en", "a dog"),
        ("e\x00\u0301", "fr", "é"),
        ("ल\u095cका दौड़ा|", "hi", "लड\u093cका दौड़ा।"),
        ("ছেলেটি দৌড়ায় | ", "bn", "ছেলেটি দৌড়ায় ।"),
        ("நாய் ஓடுகிறது|", "ta", "நாய் ஓடுகிறது|"),
        ("ශ්\u200dරී", "si", "ශ්\u200dරී"),
        ("می\u200cدود", "fa", "می\u200cدود"),
    ],
)
def test_clean(typed, language, stored):
    assert clean(typed, language) == stored
    assert clean(stored, language) == stored


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A man's 2 DOGS_run.", ["a", "man", "s", "2", "dogs", "run"]),
        ("बिल्ली सोती है।", ["बिल्ली", "सोती", "है"]),
        ("பூனை தூங்குகிறது.", ["பூனை", "தூங்குகிறது"]),
        ("می\u200cدود", ["میدود"]),
        ("Straße cafe\u0301", ["strasse", "café"]),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected
