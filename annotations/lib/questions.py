"""The optional questions that a campaign asks before a worker's first task."""

from collections.abc import Iterable
from typing import TypedDict

from annotations.lib.errors import Refused
from annotations.lib.text import clean

AGE, GENDER, DIALECT = READY_MADE = ("age", "gender", "dialect")
AGE_BANDS = {18: "18–29", 30: "30–44", 45: "45–59", 60: "60+"}  # by their first year
CHOICES = {AGE: [*AGE_BANDS.values()], GENDER: ["woman", "man", "another gender"], DIALECT: []}
LONGEST_QUESTION, LONGEST_REPLY = 200, 100
MOST_QUESTIONS, MOST_CHOICES = 10, 30


class Question(TypedDict):
    name: str  # a ready-made one's, or the owner's words
    choices: list[str]  # none if the reply is typed


def read(lines: Iterable[str]) -> list[Question]:
    """Each line is ready-made names with commas, or a question and its choices parted by |."""
    found: list[Question] = []
    for line in lines:
        name, *choices = (clean(part, "") for part in line.split("|"))
        choices = list(dict.fromkeys(filter(None, choices)))
        names = [part.strip() for part in name.lower().split(",")]
        if not set(names) & set(READY_MADE):
            found.append(_own(name, choices))
        elif names == [DIALECT] and choices:
            found.append(_own(DIALECT, choices))
        elif choices or not set(names) <= set(READY_MADE):
            raise Refused(
                f"The ready-made questions are {', '.join(READY_MADE)}, and only dialect takes "
                f"your own choices. Correct “{line[:60]}”, or write the question out.",
                field="ask",
            )
        else:
            found += [Question(name=each, choices=CHOICES[each]) for each in names]
    if len({question["name"] for question in found}) < len(found):
        raise Refused("A question is there twice. Ask each once.", field="ask")
    return found


def _own(name: str, choices: list[str]) -> Question:
    if name != DIALECT and not choices and name.isascii() and name.isalpha():
        raise Refused(
            f"“{name[:60]}” is not one of {', '.join(READY_MADE)}. Write a question of your own "
            "as workers should read it.",
            field="ask",
        )
    too_long = any(len(choice) > LONGEST_REPLY for choice in choices)
    if not 0 < len(name) <= LONGEST_QUESTION or too_long or len(choices) > MOST_CHOICES:
        raise Refused(
            f"A question has 1 to {LONGEST_QUESTION} characters, and at most {MOST_CHOICES} "
            f"choices of up to {LONGEST_REPLY}.",
            field="ask",
        )
    return Question(name=name, choices=choices)


def written(questions: Iterable[Question]) -> list[str]:
    """The reverse of `read`."""
    return [
        each["name"]
        if each["name"] in (AGE, GENDER)
        else " | ".join([each["name"], *each["choices"]])
        for each in questions
    ]
