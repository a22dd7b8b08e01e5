"""Reasons for a person to look at work before it counts."""

from annotations.models import Answer, Assignment

Flag = dict[str, str]  # "signal" and "detail"


def flags(assignment: Assignment, answers: list[Answer]) -> list[Flag]:
    if assignment.worker.blocked:
        return [{"signal": "blocked", "detail": "The worker is blocked."}]
    return []
