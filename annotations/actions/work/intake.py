"""The one step before a worker's first task: the language test, and questions about themselves."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db.models import Q

from annotations.actions.quality import language_tests
from annotations.lib.questions import DIALECT, LONGEST_REPLY, Question
from annotations.lib.text import clean
from annotations.models import Campaign, Worker
from annotations.models.postings import Arrival
from annotations.models.speakers import ProfileAnswer

Numbered = dict[int, Question]  # by their place in the campaign, which names their inputs


class Step(NamedTuple):
    paper: language_tests.Paper | None
    questions: Numbered


def due(campaign: Campaign, worker: Worker) -> Step | None:
    step = Step(language_tests.due(campaign, worker), unanswered(campaign, worker))
    return step if any(step) else None


def preview(campaign: Campaign) -> Step | None:
    bank = campaign.options.get("language_test")
    paper = language_tests.draw(bank, "preview", 1) if bank else None
    step = Step(paper, unanswered(campaign, None))
    return step if any(step) else None


def unanswered(campaign: Campaign, worker: Worker | None) -> Numbered:
    """Nobody is asked the same thing twice, nor what a roster has said."""
    asked = dict(enumerate(campaign.options.get("ask", []), 1))
    if not (asked and worker):
        return asked
    known = worker.profile.filter(language__in=["", campaign.language])
    answered = set(known.values_list("question", flat=True))
    return {number: each for number, each in asked.items() if each["name"] not in answered}


def hand_in(campaign: Campaign, worker: Worker, step: Step, sent: Mapping[str, Any]) -> None:
    if step.paper:
        language_tests.hand_in(campaign, worker, step.paper, sent)
    if is_sent(sent):
        keep(campaign, worker, replies(step.questions, sent))


def is_sent(sent: Mapping[str, Any]) -> bool:
    """Whether this is the step's own form."""
    return "intake" in sent or "attempt" in sent


def replies(questions: Numbered, sent: Mapping[str, Any]) -> dict[str, str]:
    """A question that was passed over counts as "prefer not to say"."""
    found = {}
    for number, question in questions.items():
        given = "" if f"private-{number}" in sent else clean(sent.get(f"reply-{number}", ""), "")
        known = given in question["choices"] or not question["choices"]
        found[question["name"]] = given[:LONGEST_REPLY] if known else ""
    return found


def keep(campaign: Campaign, worker: Worker, given: Mapping[str, str]) -> None:
    rows = (
        ProfileAnswer(
            worker=worker,
            question=name,
            language=campaign.language if name == DIALECT else "",
            value=value,
        )
        for name, value in given.items()
    )
    ProfileAnswer.objects.bulk_create(rows, ignore_conflicts=True)


def due_on_visit(arrival: Arrival) -> Step | None:
    """For a visitor whom the marketplace has yet to confirm. Their replies wait with the visit."""
    campaign = arrival.posting.campaign
    if not campaign.options.get("ask") or arrival.profile:
        return None
    worker = Worker.objects.filter(recruiter=campaign.recruiter, remote_id=arrival.worker_id)
    earlier = Arrival.objects.filter(
        ~Q(profile={}),
        worker_id=arrival.worker_id,
        posting__campaign=campaign,
        submitted_at__isnull=False,
    )
    questions = {} if earlier.exists() else unanswered(campaign, worker.first())
    return Step(None, questions) if questions else None


def hand_in_on_visit(arrival: Arrival, sent: Mapping[str, Any]) -> None:
    if step := due_on_visit(arrival):
        Arrival.objects.filter(pk=arrival.pk).update(profile=replies(step.questions, sent))
