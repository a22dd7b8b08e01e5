"""Rankings of many systems, against SciPy and by hand."""

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import expit, log_expit

from annotations.lib.judgements import Judgement
from annotations.lib.statistics import assessment, grade, many_systems, ranking, resampling
from annotations.lib.statistics.formats import data
from annotations.lib.statistics.report import Estimate


def compared(**outcomes):
    """xy=(x's wins, ties, y's wins)."""
    rows = [
        Judgement(str(item), "w", preference=int(step), system_a=a, system_b=b)
        for (a, b), counts in outcomes.items()
        for item, step in enumerate(np.repeat([-2, 0, 2], counts))
    ]
    return data(many_systems.report("c", "compare", rows, systems=set("".join(outcomes))))


def test_a_balanced_study_ranks_by_plain_win_share_and_adjusts_its_tests():
    found = compared(xy=(14, 1, 5), zx=(2, 0, 18), yz=(17, 0, 3))
    ranked = [(e["system"], e["score"], e["cluster"], e["ranks"]) for e in found["ranking"]]
    assert ranked == [("x", 81.25, 1, [1, 2]), ("y", 56.25, 1, [1, 2]), ("z", 12.5, 2, [3, 3])]
    exact = [stats.binomtest(*each).pvalue for each in [(14, 19), (18, 20), (17, 20)]]
    assert [each["p_value"] for each in found["pairs"]] == pytest.approx(exact)
    holm = np.array(exact) * [1, 3, 2]
    assert [each["p_adjusted"] for each in found["pairs"]] == pytest.approx(holm)


def test_an_unbalanced_study_has_scipys_bradley_terry_fit():
    """y wins most of its own items, since it mostly met the weakest."""
    found = compared(xy=(6, 2, 2), yz=(55, 0, 5))
    points = np.array([[0, 7, 0], [3, 0, 55], [0, 5, 0]])
    fit = optimize.minimize(lambda s: -(points * log_expit(s[:, None] - s)).sum(), np.zeros(3)).x
    expected = 100 * (expit(fit[:, None] - fit).sum(axis=1) - 0.5) / 2
    assert [each["score"] for each in found["ranking"]] == pytest.approx(expected, abs=0.01)
    assert [each["system"] for each in found["ranking"]] == ["x", "y", "z"]


def test_winning_everything_so_far_is_no_certainty():
    best = compared(xy=(40, 0, 0), xz=(40, 0, 0), yz=(0, 40, 0))["ranking"][0]
    assert [best["score"], *best["score_ci"]] == pytest.approx([100, 91.24, 100], abs=0.01)


def test_systems_that_never_meet_are_not_ranked():
    found = compared(ab=(3, 0, 1), xy=(3, 0, 1))
    assert (found["ranking"], len(found["pairs"])) == ([], 2)


def test_a_cluster_ends_only_where_all_above_lead_all_below():
    scores = {name: Estimate(-at) for at, name in enumerate("abcd")}
    leads = {("a", "b"), ("a", "d"), ("b", "d"), ("c", "d")}
    assert [each["cluster"] for each in ranking.places(scores, leads)] == [1, 1, 1, 2]


def test_direct_assessment_has_scipys_z_scores_and_tests():
    random = np.random.default_rng(0)
    # By rater, system and item. The third system lacks its last five items.
    scores = random.normal([[[50], [55], [65]], [[70], [72], [80]]], 8, (2, 3, 30))
    scores[:, 2, 25:] = np.nan
    rows = [
        Judgement(str(item), f"w{rater}", "abc"[system], score=score)
        for (rater, system, item), score in np.ndenumerate(scores)
        if not np.isnan(score)
    ]
    rows += [Judgement(str(item), "flat", "a", score=100) for item in range(3)]
    found = data(assessment.report("d", "da", rows))
    z = stats.zscore(scores.reshape(2, -1), axis=1, ddof=1, nan_policy="omit")
    a, b, c = (each[~np.isnan(each)] for each in z.reshape(2, 3, 30).mean(axis=0))
    assert [e["score"] for e in found["ranking"]] == pytest.approx([c.mean(), b.mean(), a.mean()])
    expected = [stats.mannwhitneyu(c, b), stats.mannwhitneyu(c, a), stats.wilcoxon(b, a)]
    assert [e["p_value"] for e in found["differences"]] == pytest.approx([e[1] for e in expected])
    assert found["left_out"] == 3


def test_every_pair_of_many_graded_systems_is_tested():
    """With 276 tests, Holm's adjustment asks for a smaller p than 10,000 shuffles can give."""
    rows = [
        Judgement(str(item), "w", f"s{system:02}", grade=system % 3 + (item + system) % 2)
        for system in range(24)
        for item in range(60)
    ]
    found = data(grade.report("g", "grade", rows))
    assert len(found["mean_differences"]) == 276
    assert [each["cluster"] for each in found["ranking"]] == [1] * 8 + [2] * 8 + [3] * 8


def test_the_approximate_test_is_close_to_scipys_permutation_test():
    a, b = np.random.default_rng(1).normal([[0.3], [0]], size=(2, 80))
    exact = stats.permutation_test([a - b], np.mean, permutation_type="samples", rng=0).pvalue
    p = resampling.approximate_test(*(resampling.Measure(each, np.ones(80)) for each in (a, b)))
    assert p == pytest.approx(exact, abs=0.015)
