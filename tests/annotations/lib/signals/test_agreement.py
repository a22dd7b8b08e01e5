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
