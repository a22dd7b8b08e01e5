from decimal import Decimal

import pytest

from annotations.lib.errors import Refused
from annotations.lib.presets import load
from tests.data import ROOT

SHIPPED = ROOT / "fixtures/languages"


@pytest.mark.parametrize(
    ("tag", "country", "reward"),
    [("hi", "IN", "0.12"), ("Tamil", "IN", "0.12"), ("en", "US", "1.20"), ("hi-IN", "IN", "0.12")],
)
def test_the_papers_terms(tag, country, reward):
    preset = load(tag, [SHIPPED])
    assert (preset.country, str(preset.reward), preset.minutes) == (country, reward, 6)


def test_a_language_without_a_file_gets_rules_from_its_script():
    thai = load("th", [SHIPPED])
    assert (thai.reward, thai.rules.script, thai.rules.unit) == (None, "Thai", "characters")
    assert load("hi-Latn", [SHIPPED]).rules.script == "Latn"


def test_the_users_file_overrides_key_by_key(tmp_path):
    (tmp_path / "hi.toml").write_text('reward = 0.3\nbad = [["a", "b"]]\n[rules]\nmax_length = 20')
    preset = load("hi", [SHIPPED, tmp_path])
    assert (preset.reward, preset.country, preset.bad) == (Decimal("0.30"), "IN", (("a", "b"),))
    assert (preset.rules.min_length, preset.rules.max_length) == (4, 20)


@pytest.mark.parametrize(
    "text",
    [
        "reward =",
        "reward = -1",
        "rewards = 1",
        "rules = 3",
        "[rules]\nmin_words = 3",
        "bad = ['a']",
    ],
)
def test_a_faulty_file_is_named(tmp_path, text):
    (tmp_path / "hi.toml").write_text(text)
    with pytest.raises(Refused, match=r"hi\.toml"):
        load("hi", [SHIPPED, tmp_path])
