"""The scales that raters use, and the row that holds one judgement of any kind."""

from typing import NamedTuple

# The GIF paper, appendix A.
SCORES = {1: "Not a translation", 2: "Bad", 3: "Acceptable", 4: "Good", 5: "Perfect"}

# PLuGS 5.1. Positive favours B; A is the baseline.
PREFERENCES = {
    -3: "A much better",
    -2: "A better",
    -1: "A slightly better",
    0: "same",
    1: "B slightly better",
    2: "B better",
    3: "B much better",
}

GRADES = {0: "Bad", 1: "Acceptable", 2: "Good", 3: "Excellent"}
ACCEPTABLE = 1

# In the order of Judgement's fields.
SCALES = {
    "score": SCORES,
    "preference": PREFERENCES,
    "grade_a": GRADES,
    "grade_b": GRADES,
    "grade": GRADES,
}


class Rubric(NamedTuple):
    """What raters are asked. A kind that uses one can be imported, exported and planned."""

    label: str
    values: tuple[str, ...]  # the keys of an answer's value, all in SCALES
    texts: tuple[str, ...]  # a file's columns for Judgement.first and Judgement.second


RATING = Rubric("Ratings, 1 to 5", ("score",), ("source", "target"))
# A comparison may lack its grades.
COMPARISON = Rubric(
    "Side-by-side preferences", ("preference", "grade_a", "grade_b"), ("caption_a", "caption_b")
)
GRADING = Rubric("Grades", ("grade",), ("caption",))
# Its score is any number from 0 to 100, so it is not tallied by step.
ASSESSMENT = Rubric("Direct assessment, 0 to 100", ("score",), ("source", "target"))

HUMAN = "human"  # the system of all sentences that people wrote
# Stored where a system wrote nothing, so that raters judge that too. "" means erased.
NO_OUTPUT = "∅"


class Judgement(NamedTuple):
    """One rater's answer about one item. Only its rubric's values are filled in."""

    item: str
    worker: str
    condition: str = ""
    # Items of different conditions that show the same scene are compared as pairs.
    scene: str = ""
    score: float | None = None
    preference: int | None = None
    grade_a: int | None = None
    grade_b: int | None = None
    grade: int | None = None
    # What the rater read: a sentence pair, captions A and B, or one caption.
    first: str = ""
    second: str = ""
    # Only where more than two systems are compared.
    system_a: str = ""
    system_b: str = ""

    def mirrored(self) -> "Judgement":
        """The same comparison, with A and B the other way round."""
        return self._replace(
            preference=-(self.preference or 0),
            grade_a=self.grade_b,
            grade_b=self.grade_a,
            first=self.second,
            second=self.first,
            system_a=self.system_b,
            system_b=self.system_a,
        )


def contradicts(preference: int, grade_a: int | None, grade_b: int | None) -> bool:
    """Whether the preferred caption has the lower grade, or "same" spans two grades or more.

    Preferring one of two captions with equal grades is consistent: the grades are coarser.
    """
    if grade_a is None or grade_b is None:
        return False
    if preference == 0:
        return abs(grade_b - grade_a) >= 2
    return preference * (grade_b - grade_a) < 0
