"""Storing what a worker submits."""

from django.utils import timezone

from annotations.actions import review
from annotations.actions.moves import State, changing, move
from annotations.kinds import KINDS
from annotations.models import Answer, Assignment, Sentence
from annotations.recruiters import recruiter

UNANSWERED = (State.STARTED, State.EXPIRED)


def submit(assignment: Assignment, answers: list[Answer]) -> bool:
    """Store the answers and, unless a marketplace must confirm them first, review them.

    Return False, changing nothing, if the assignment has been submitted before.
    """
    campaign = assignment.campaign
    with changing(assignment):
        if assignment.state not in UNANSWERED:
            return False
        for answer in answers:
            answer.assignment = assignment
        Answer.objects.bulk_create(answers)
        Sentence.objects.bulk_create(KINDS[campaign.kind].sentences(campaign, answers))
        assignment.submitted_at = timezone.now()
        move(assignment, State.SUBMITTED)
        if not recruiter(campaign.recruiter).marketplace:
            review.decide(assignment, answers)
    return True
