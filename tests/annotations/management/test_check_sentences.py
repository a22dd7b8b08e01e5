import json

import pytest
from django.core.management import CommandError

from tests.data import DATA, needs_data


@pytest.fixture
def sentences(tmp_path):
    rows = ["एक लड़का दौड़ रहा है|", "ek ladka daud raha hai", "ek ladka daud raha hai", "लाल गेंद"]
    path = tmp_path / "hi.tsv"
    path.write_text("".join(f"{n}.gif\t{row}\n" for n, row in enumerate(rows)), "utf-8")
    return path


def test_counts_and_reasons(crowd, sentences):
    result = json.loads(crowd("check_sentences", sentences, "--lang", "Hindi", "--json")[0])
    assert (result["total"], result["refused"]) == (4, 3)
    assert result["reasons"] == {"script": 2, "short": 1}
    assert result["distinct"] == {"total": 3, "refused": 2}
    assert [refusal["line"] for refusal in result["refusals"]] == [2, 3, 4]


def test_the_users_own_rules_apply(crowd, sentences, settings, tmp_path):
    assert "at least 4 words" in crowd("check_sentences", sentences, "--lang", "hi")[0]
    settings.CROWD_HOME = tmp_path
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages/hi.toml").write_text("[rules]\nmin_length = 2")
    assert "refuse 2 of 4" in crowd("check_sentences", sentences, "--lang", "hi")[1]


def test_an_unknown_language_is_refused(crowd, sentences):
    with pytest.raises(CommandError, match="Hindy"):
        crowd("check_sentences", sentences, "--lang", "Hindy")


@needs_data
def test_all_english_offered_as_hindi_is_refused(crowd):
    english = DATA / "hindi-captions/en.tsv"
    result = json.loads(crowd("check_sentences", english, "--lang", "hi", "--json")[0])
    assert result["refused"] == result["total"] > 1600
