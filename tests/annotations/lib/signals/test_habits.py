from dataclasses import replace

import pytest

from annotations.lib.signals import Work, habits

WRITTEN = Work(seconds=200, texts=("a sentence of about forty characters here",) * 5)
RATED = Work(seconds=90, choices=(1, 2, 3, 4, 5) * 2, control_choices=(5,))
FAILED = replace(RATED, failed=True)


def raised(work, earlier=()):
    return [flag.signal for flag in habits.flags(work, earlier)]


@pytest.mark.parametrize(
    ("odd", "signal"),
    [(replace(WRITTEN, seconds=3), "speed"), (replace(WRITTEN, pasted=3), "pasted")],
)
def test_a_habit_needs_a_run_of_tasks(odd, signal):
    assert raised(odd, [odd] * 3) == []
    assert raised(odd, [odd, WRITTEN] * 4) == [signal]
    assert raised(WRITTEN, [odd] * 9) == []


def test_a_quick_rater_is_held_only_after_failing_a_control():
    quick = replace(RATED, seconds=2)
    assert raised(quick, [quick] * 9) == []
    assert raised(quick, [quick] * 8 + [FAILED]) == ["speed"]


def test_one_answer_for_a_whole_page_is_held_at_once():
    assert raised(replace(RATED, choices=(5,) * 10)) == ["straight"]
    assert raised(replace(RATED, choices=(5,) * 3)) == []


def test_a_level_page_with_its_control_told_apart_needs_a_run():
    level = replace(RATED, choices=(3,) * 10)
    assert raised(level) == []
    assert raised(level, [level] * 4) == ["straight"]


@pytest.mark.parametrize(
    ("answer", "control", "pages"), [(-1, -1, 2), (0, 0, 2), (-1, 3, 3), (0, None, 3), (0, 3, None)]
)
def test_a_line_runs_across_short_pages_unless_it_is_of_ties_alone(answer, control, pages):
    controls = () if control is None else (control,)
    page = Work(seconds=90, choices=(answer,) * 5, control_choices=controls, sided=bool(answer))
    assert next((n + 1 for n in range(10) if raised(page, [page] * n)), None) == pages


def test_any_other_answer_ends_a_line():
    left = Work(seconds=90, choices=(-1,) * 5, control_choices=(-1,), sided=True)
    for choices in (1,) * 5, (-1, -1, -1, -1, -2):
        assert raised(left, [replace(left, choices=choices), left, left]) == []
        assert raised(replace(left, choices=choices), [left] * 3) == []


def test_a_pass_among_failures_is_doubted():
    assert raised(RATED, [FAILED]) == []
    assert raised(RATED, [FAILED, FAILED]) == ["controls"]
    assert raised(RATED, [FAILED, FAILED, RATED, RATED]) == []
