import pytest

from annotations.lib.judgements import contradicts


@pytest.mark.parametrize(
    ("preference", "grade_a", "grade_b", "expected"),
    [
        (1, 2, 1, True),
        (-3, 0, 3, True),
        (0, 0, 2, True),
        (0, 2, 1, False),
        (3, 2, 2, False),
        (-1, 3, 0, False),
        (2, None, None, False),
    ],
)
def test_a_preference_against_its_grades_is_a_contradiction(preference, grade_a, grade_b, expected):
    assert contradicts(preference, grade_a, grade_b) is expected
