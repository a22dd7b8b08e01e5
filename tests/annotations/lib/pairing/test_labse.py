import numpy as np
import pytest

from annotations.lib.errors import Refused
from annotations.lib.pairing import encoder, labse

GROUPS = [(["the dog runs ."], ["a cat sleeps", "the dog runs", "!"])]


@pytest.fixture
def model(tmp_path):
    """A real, tiny, untrained BERT in a folder, so that nothing is downloaded."""
    transformers = pytest.importorskip("transformers", reason="the labse extra is not installed")
    folder = tmp_path / "model"
    folder.mkdir()
    pieces = "[PAD] [UNK] [CLS] [SEP] [MASK] the a dog cat runs sleeps . !".replace(" ", "\n")
    (folder / "vocab.txt").write_text(pieces)
    (folder / "README.md").write_text("---\nlanguage:\n- multilingual\n- en\n- hi\n- no\n---\n")
    config = transformers.BertConfig(
        vocab_size=13, hidden_size=48, num_hidden_layers=3, intermediate_size=48
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.training
def test_the_same_words_score_highest_and_are_embedded_once(model, tmp_path, monkeypatch):
    [scores] = labse.score(GROUPS, tmp_path / "cache", model)
    assert scores.argmax() == 1
    assert scores.max() == pytest.approx(1, abs=0.02)
    monkeypatch.delattr(encoder.Encoder, "_embed")
    assert (labse.score(GROUPS, tmp_path / "cache", model)[0] == scores).all()


@pytest.mark.training
def test_says_which_language_the_model_lacks(model):
    assert labse.coverage_note(["hi", "en", "nb"], model) == ""
    assert "does not cover ta," in labse.coverage_note(["ta", "en"], model)
    assert "does not cover hi-Latn," in labse.coverage_note(["hi-Latn", "en"], model)


@pytest.mark.training
def test_a_folder_without_a_model_is_refused(model, tmp_path):
    with pytest.raises(Refused, match="could not be loaded"):
        labse.score(GROUPS, tmp_path / "cache", str(tmp_path))


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "installed", lambda: False)
    with pytest.raises(Refused, match=r"\[labse\]"):
        labse.score(GROUPS, tmp_path, "any/model")


def test_learnt_words_count_only_as_far_as_the_encoder_agrees_with_them():
    rising = [np.array([[n / 40]]) for n in range(40)]
    assert labse._trust(rising, rising) == 1
    assert labse._trust(rising, rising[::-1]) == labse._trust(rising[:5], rising[:5]) == 0


def test_a_weak_match_costs_less_when_the_word_has_no_better_one_anywhere():
    def pair(ceiling):
        return [
            labse.Sentence(np.array([vector]), np.ones(1), np.array([ceiling]))
            for vector in ([1, 0], [0.64, 0.768])
        ]

    assert labse._match(*pair(1)) == pytest.approx(0.64)
    assert labse._match(*pair(0.64)) == labse._match(*pair(0.1)) == pytest.approx(0.8)
