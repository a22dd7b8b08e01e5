"""Each kind's report on rows small enough to work by hand."""

import pytest
import sacrebleu

from annotations.lib.errors import Refused
from annotations.lib.judgements import Judgement
from annotations.lib.statistics import compare, grade, rate, writing
from annotations.lib.statistics.formats import data
from annotations.lib.statistics.writing import Written


def judged(field, items, condition=""):
    return [
        Judgement(str(item), f"w{rater}", condition, **{field: value})
        for item, values in enumerate(items)
        for rater, value in enumerate(values)
    ]


def test_rate_counts_single_ratings_and_pairs_conditions_by_item():
    rows = judged("score", [[5, 4, 3], [2]], "gif") + judged("score", [[1], [2], [3]], "image")
    found = data(rate.report("r", "rate", rows))
    gif = found["conditions"]["gif"]
    assert (gif["n"], gif["items"], gif["mean"]) == (4, 2, 3.5)
    assert gif["at_least"] == {"1": 100, "2": 100, "3": 75, "4": 50, "5": 25}
    assert gif["mean_ci"] == [2, 4]
    [gap] = found["differences"]
    assert (gap["higher"], gap["paired"], gap["difference"]) == ("gif", 2, 1.5)
    assert not gap["significant"]


def test_items_of_one_scene_are_resampled_together():
    rows = [Judgement(str(n), "w", scene=str(n % 2), score=1 + 4 * (n % 2)) for n in range(100)]
    assert data(rate.report("r", "rate", rows))["conditions"]["all"]["mean_ci"] == [1, 5]


def test_compare_takes_majorities_and_leaves_out_single_ratings():
    items = [[1, 3, -2], [2, 2, 0], [-1, -1, 3], [-2, 0, 2], [0, 0, 3], [1, -1], [1, 2], [3]]
    found = data(compare.report("c", "compare", judged("preference", items)))
    assert found["outcomes"] == {"wins": 3, "losses": 1, "ties": 3}
    assert (found["n"], found["left_out"]) == (7, 1)
    assert found["gain_sxs"] == pytest.approx(200 / 7)
    assert found["p_value"] == pytest.approx(10 / 16)
    assert found["a_accept"] is found["p_value_accept"] is None
    assert (
        data(compare.report("c", "compare", judged("preference", items), min_ratings=3))["n"] == 5
    )
    with pytest.raises(Refused, match="No item has 4 ratings"):
        compare.report("c", "compare", judged("preference", items), min_ratings=4)


def test_compare_accepts_by_majority_and_counts_contradictions():
    answers = {"x": [(1, 0, 1), (1, 0, 3), (1, 2, 0)], "y": [(0, 1, 1), (0, 0, 1)]}
    rows = [
        Judgement(item, f"w{n}", item, preference=p, grade_a=a, grade_b=b)
        for item, given in answers.items()
        for n, (p, a, b) in enumerate(given)
    ]
    found = data(compare.report("c", "compare", rows))
    assert (found["a_accept"], found["b_accept"], found["gain_accept"]) == (0, 100, 100)
    assert (found["contradictions"], found["p_value_accept"]) == (20, 0.5)
    assert [each["wins"] for each in found["conditions"].values()] == [100, 0]


def test_a_comparison_of_nothing_but_ties_is_not_significant():
    found = data(compare.report("c", "compare", judged("preference", [[0, 0, 0]] * 4)))
    assert (found["gain_sxs"], found["p_value"], found["alpha"]) == (0, 1, None)


def test_grade_correlates_medians_and_lets_each_set_have_its_own_panel():
    english = judged("grade", [[0, 0, 3], [0, 1, 1], [1, 3], [3, 3, 0], [2]], "en")
    french = judged("grade", [[1], [0], [2], [3], [3]], "fr")
    found = data(grade.report("g", "grade", english + french))
    assert [c["accept"] for c in found["conditions"].values()] == [75, 80]
    assert found["conditions"]["en"]["mean_median"] == 1.5
    [pair] = found["correlations"]
    assert (pair["n"], pair["spearman"]) == (4, pytest.approx(0.8))
    assert (found["min_ratings"], found["left_out"]) == ([1, 2], 1)


def test_grades_that_are_all_accepted_still_differ_in_their_mean():
    rows = judged("grade", [[3, 2], [2, 2]] * 20, "new") + judged("grade", [[1, 2]] * 40, "old")
    found = data(grade.report("g", "grade", rows))
    assert found["conditions"]["new"]["accept_ci"] == pytest.approx([91.24, 100], abs=0.01)
    assert not found["differences"][0]["significant"]
    [gap] = found["mean_differences"]
    assert (gap["higher"], gap["difference"], gap["significant"]) == ("new", 0.75, True)
    assert [(each["system"], each["cluster"]) for each in found["ranking"]] == [
        ("new", 1),
        ("old", 2),
    ]


def test_no_judgements_are_refused():
    with pytest.raises(Refused, match="no counted judgements"):
        rate.report("r", "rate", [])


def test_writers_are_scored_both_ways_with_the_danda_apart():
    a, b = "एक लड़का गेंद फेंकता है।", "एक छोटा लड़का मैदान में गेंद फेंकता है"
    rows = [Written("1", "x", "middle", "g", a, 5), Written("1", "y", "middle", "g", b, 8)]
    found = data(writing.report("w", "describe", [*rows, Written("2", "x", "middle", "h", a, 5)]))
    spaced = a.replace("।", " ।")
    both = [sacrebleu.sentence_bleu(x, [y], tokenize="none") for x, y in ((spaced, b), (b, spaced))]
    middle = found["conditions"]["middle"]
    assert middle["bleu"] == pytest.approx((both[0].score + both[1].score) / 2)
    assert (middle["n"], middle["words"], middle["different"], found["left_out"]) == (1, 6, 2, 1)
    assert "tok:intl" in found["signature"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ஒரு நாய் ஓடுகிறது.", "intl"),
        ("一只狗在跑。", "zh"),
        ("犬が走っている。", "char"),
        ("หมาวิ่ง", "char"),
    ],
)
def test_the_tokenizer_suits_the_script(text, expected):
    assert writing.tokenizer([text]) == expected
