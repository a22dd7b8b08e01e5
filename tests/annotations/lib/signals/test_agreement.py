from annotations.lib.signals.agreement import Rating, outliers


def round_of(tasks):
    """Each task is ((worker, offset), (worker, offset)); an assignment's id is (task, worker)."""
    return [
        Rating((task, item), (task, worker), worker, 1 + item % 2 + offset)
        for task, raters in enumerate(tasks)
        for worker, offset in raters
        for item in range(10)
    ]


AGREED = [(("a", 0), ("b", 0))] * 4


def test_of_two_who_differ_the_one_with_the_worse_record_is_held():
    [(held, flag)] = outliers(round_of([*AGREED, (("a", 0), ("c", 2))]))
    assert held == (4, "c")
    assert "2.0 points" in flag.detail


def test_two_strangers_who_differ_are_both_held():
    assert len(list(outliers(round_of([*AGREED, (("c", 0), ("d", 2))])))) == 2


def test_nobody_is_held_where_all_differ_or_little_is_known():
    assert not list(outliers(round_of([(("a", 0), ("b", 2))] * 5)))
    assert not list(outliers(round_of([*AGREED[:2], (("a", 0), ("c", 2))])))


TRUE, GUESSED = [1, 2, 3, 4, 4] * 2, [3, 1, 4, 2, 3, 2, 4, 2, 3, 3]


def page(task, worker, scores, failed=False):
    return [Rating((task, n), (task, worker), worker, s, failed) for n, s in enumerate(scores)]


def held(*pages):
    ratings = [*round_of(AGREED * 2), *(rating for each in pages for rating in each)]
    return {assignment for assignment, _ in outliers(ratings)}


def test_a_guesser_is_held_also_where_nobody_else_has_rated():
    assert held(page("x", "a", TRUE), page("x", "c", GUESSED), page("y", "c", TRUE)) == {
        ("x", "c"),
        ("y", "c"),
    }


def test_a_failed_page_counts_against_its_own_rater_only():
    failed = page("x", "c", GUESSED, failed=True)
    assert held(page("x", "d", TRUE), failed, page("y", "c", TRUE)) == {("y", "c")}


def test_a_rater_who_is_always_a_point_higher_is_no_guesser():
    assert not held(page("x", "a", TRUE), page("x", "c", [score + 1 for score in TRUE]))


def test_agreeing_with_a_sound_rater_clears_one_who_mostly_met_guessers():
    met = [page(task, "d", TRUE) + page(task, "c", TRUE[::-1]) for task in "xyz"]
    found = held(*met, page("w", "a", TRUE), page("w", "d", TRUE))
    assert {worker for _, worker in found} == {"c"}
