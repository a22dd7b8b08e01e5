import json

import pytest
from django.core.management import CommandError

from annotations.training import metrics
from annotations.training.metrics import Score
from tests.data import DATA, needs_data

# Model-written.
CAPTIONS = ["A dog runs on the grass.", "Two men dance", "a a a cat", ""]
REFERENCES = [
    ["A brown dog runs on the grass", "The dog is running outside"],
    ["Two men are dancing on a stage", "People dance", "Two men dance"],
    ["A cat sleeps on a sofa"],
    ["A girl waves"],
]


def test_cider_equals_pycocoevalcap():
    """The figures are pycocoevalcap 1.2's, given the same tokens."""
    assert metrics.cider(CAPTIONS, REFERENCES) == pytest.approx(
        [4.0911253, 3.38455, 1.8686979, 0.0]
    )


@needs_data
def test_scores_of_an_lstm_on_tgif_equal_pycocoevalcap(crowd):
    files = [DATA / "tgif/model-captions.tsv", "--references", DATA / "tgif/three-descriptions.tsv"]
    out, _ = crowd("score_captions", *files, "--lang", "en", "--json")
    scores = json.loads(out)["conditions"]["model-captions"]
    assert (scores["n"], scores["cider"]) == (1215, pytest.approx(0.37357187))


def test_meteor_by_hand():
    # Two of three words match, one by its French stem, in one chunk.
    precision, recall = 2 / 2, 2 / 3
    mean = precision * recall / (0.9 * precision + 0.1 * recall)
    scores = metrics.meteor(["Chiens noirs"], [["Un chien noirs."]], "fr-CA")
    assert scores == pytest.approx([100 * mean * (1 - 0.5 * (1 / 2) ** 3)])


def test_meteor_has_no_synonyms_and_keeps_indic_words_whole():
    assert metrics.meteor(["sofa"], [["couch"]], "en") == [0]
    assert metrics.meteor(["किताब"], [["किताबी"]], "hi") == [0]


def test_a_danda_does_not_cost_bleu_its_word():
    scores = metrics.bleu_and_chrf(["एक बिल्ली कूद रही है ।"] * 2, [["एक बिल्ली कूद रही है।"]] * 2)
    assert scores["bleu"].value == pytest.approx(100)
    assert "bs:1000" in scores["bleu"].signature


def test_the_weighted_average_is_the_papers():
    """The first cell of All in Table 4 is 3.47, which test sets of 150, 150 and 200 give."""
    scores = [Score(value, 1.0, "") for value in (6.41, 2.93, 1.66)]
    overall = metrics.weighted(scores, [150, 150, 200])
    assert overall[:2] == pytest.approx((3.47, 0.34**0.5), abs=0.005)


@pytest.fixture
def score(crowd, tmp_path):
    lines = [f"A dog number {n} runs in the park" for n in range(12)]
    (tmp_path / "lines").write_text("\n".join(lines))

    def run(**systems):
        for name, change in systems.items():
            rows = [f"{n},{change(line)}" for n, line in enumerate(lines, 1) if change(line) != "-"]
            (tmp_path / f"{name}.csv").write_text("\n".join(["pivot,caption", *rows]))
        files = [tmp_path / f"{name}.csv" for name in systems]
        how = ["--lang", "en", "--reference-lines", tmp_path / "lines", "--json"]
        return json.loads(crowd("score_captions", *files, *how)[0])

    return run


def test_systems_are_compared_on_the_same_pivots_and_empty_captions_count(score):
    figures = score(good=str, silent=lambda line: "-" if " 3 " in line else "")
    good, silent = figures["conditions"].values()
    assert (good["n"], good["bleu"], silent["bleu"]) == (11, pytest.approx(100), 0)
    [difference] = figures["differences"]
    assert (difference["higher"], difference["significant"]) == ("good", True)


def test_a_systems_column_can_be_named_as_the_refusal_advises(crowd, tmp_path):
    (tmp_path / "own.csv").write_text("pivot,guess\na.gif,a cat runs far\nb.gif,a dog sits down")
    (tmp_path / "gold.csv").write_text("pivot,en\na.gif,a cat runs far\nb.gif,a dog sits down")
    words = [tmp_path / "own.csv", "--references", tmp_path / "gold.csv", "--lang", "en", "--json"]
    with pytest.raises(CommandError, match="--column caption="):
        crowd("score_captions", *words)
    out, _ = crowd("score_captions", *words, "--column", "caption=guess")
    assert json.loads(out)["conditions"]["own"]["bleu"] == pytest.approx(100)


def test_references_that_are_not_aligned_are_refused(score):
    with pytest.raises(CommandError, match="not numbered 1 to 12"):
        score(short=lambda line: "-" if " 11 " in line else line)
