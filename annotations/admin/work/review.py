"""The review queue, and single sentences."""

from typing import Any

from django import forms as fields
from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotations.actions.content import sentences
from annotations.actions.work import review
from annotations.admin import forms, paging
from annotations.admin.site import Link, actor, back, page, render
from annotations.forms.review import Correction, Reason
from annotations.kinds.base import Kind
from annotations.lib.errors import Refused
from annotations.lib.judgements import COMPARISON
from annotations.lib.signals import AT_ONCE
from annotations.models import Answer, Assignment, Campaign, Sentence
from annotations.models.roles import Role, in_languages
from annotations.registry import KINDS
from annotations.reports.quality import worker_history

State = Assignment.State
SIZE = 10
TABS = {
    State.HELD: "To review",
    State.COUNTED: "Approved",
    State.EXCLUDED: "Rejected or excluded",
    State.SURPLUS: "Surplus",
}
DONE = {"approve": "Approved", "reject": "Rejected", "exclude": "Excluded, with pay"}


@page(
    "review/",
    "review",
    change=Role.REVIEWER,
    link=Link("Review", "fact_check", order=30),
    limited=True,
)
def queue(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return decide(request)
    narrowed = {
        column: pk
        for name, column in {"campaign": "campaign", "worker": "worker", "id": "pk"}.items()
        if (pk := paging.number(request, name))
    }
    work = Assignment.objects.filter(in_languages(request.user, "campaign__language"), **narrowed)
    flagged = work.filter(state=State.HELD).exists()
    state = request.GET.get("state", "")
    if state not in TABS:
        with_work = (tab for tab in TABS if work.filter(state=tab).exists())
        state = "" if "pk" in narrowed else next(with_work, State.COUNTED)
    if state == State.COUNTED and not narrowed:
        # Nearly all work is counted: reading back from the newest beats sorting the state's index.
        work = work.exclude(state__in=set(State.values) - {state})
    elif state:
        work = work.filter(state=state)
    shown = ("item__pivot", "item__first__pivot", "item__second", "control__caption__pivot")
    answers = Answer.objects.select_related(*shown, "recording", "item__recording")
    answers = answers.prefetch_related("sentences", "item__recording__transcripts")
    work = work.prefetch_related(
        "campaign", "worker", "payments", Prefetch("answers", answers.order_by("position"))
    )
    found = paging.newest(request, work, SIZE)
    campaigns = Campaign.objects.filter(in_languages(request.user, "language"))
    return render(
        request,
        "dashboard/review.html",
        "Review",
        page=found,
        cards=[
            (
                one,
                worker_history.explained(one.flags),
                [_line(KINDS[one.campaign.kind], answer) for answer in one.answers.all()],
            )
            for one in found.rows
        ],
        plays=any(one.campaign.is_spoken or KINDS[one.campaign.kind].listens for one in found.rows),
        tabs=TABS,
        state=state,
        flagged=flagged,
        narrowed=narrowed,
        campaigns=campaigns.order_by("name").values_list("pk", "name"),
    )


def _line(kind: Kind, answer: Answer) -> dict[str, Any]:
    """An answer beside what was shown, with A before B however the worker saw them."""
    line: dict[str, Any] = {
        "judgements": kind.explain(answer.value),
        "pasted": {True: "pasted", AT_ONCE: "arrived at once"}.get(answer.value.get("pasted")),
        "sides": kind.rubric is COMPARISON,
        "sentence": max(answer.sentences.all(), key=lambda each: each.pk, default=None),
    }
    if item := answer.item:
        pivot = item.pivot or (item.first and item.first.pivot)  # a rater saw none, but it helps
        line["gloss"] = item.gloss
        line["recording"] = item.recording or getattr(answer, "recording", None)
        line["spoken"], line["dropped"] = not item.recording, answer.dropped
        typed = item.recording.transcripts.all() if item.recording else []
        line["others"] = [each for each in typed if each.current and each.answer_id != answer.pk]
        return line | {"pivot": pivot, "shown": [*filter(None, [item.first, item.second])]}
    control = answer.control
    assert control
    return line | {
        "pivot": control.caption and control.caption.pivot,
        "shown": [*filter(None, [control.caption or control.first, control.second])],
        "control": "passed" if answer.value and control.passed_by(answer.value) else "failed",
    }


class Decision(Reason):
    verdict = fields.ChoiceField(choices=DONE, widget=fields.HiddenInput)
    chosen = fields.ModelMultipleChoiceField(
        Assignment.objects.all(), widget=fields.MultipleHiddenInput
    )


def decide(request: HttpRequest) -> HttpResponse:
    if "chosen" not in request.POST:
        raise Refused("Tick some first.")
    verdict = request.POST.get("verdict", "").capitalize()
    with forms.asking(request, Decision, "Review", verdict) as data:
        theirs = data["chosen"].filter(in_languages(request.user, "campaign__language"))
        if len(theirs) < len(data["chosen"]):
            raise Refused("That work is not in your languages.")
        done, surplus, refusals = 0, 0, set()
        for assignment in data["chosen"]:
            try:
                review.VERDICTS[data["verdict"]](
                    assignment, actor=actor(request), reason=data["reason"]
                )
                done += 1
                surplus += assignment.state == State.SURPLUS
            except Refused as refusal:
                if refusal.field:  # it would be the same for all of them
                    raise
                refusals.add(str(refusal))
        for message in sorted(refusals):
            messages.error(request, message)
        if surplus:
            messages.warning(
                request,
                f"Surplus: {surplus} of the {done} approved. Such work is paid but is not in the "
                "data, because its place had gone to someone else.",
            )
        return back(request, f"{DONE[data['verdict']]}: {done}." if done else "")


@page("review/sentence/<int:pk>/", "sentence", change=Role.REVIEWER, limited=True)
def sentence(request: HttpRequest, pk: int) -> HttpResponse:
    rows = Sentence.objects.select_related("pivot", "source", "revises", "answer")
    found = get_object_or_404(rows, in_languages(request.user, "language"), pk=pk)
    if request.method != "POST":
        later = found.revisions.first()
        return render(request, "dashboard/sentence.html", "Sentence", sentence=found, later=later)
    if "drop" in request.POST:
        with forms.asking(request, Reason, "Drop a sentence", "Drop") as data:
            sentences.drop(found, actor=actor(request), **data)
        messages.success(request, "Dropped. Extending its campaign asks for the pivot again.")
    else:
        with forms.asking(request, Correction, "Correct a sentence", "Save") as data:
            found = sentences.correct(found, actor=actor(request), **data)
        messages.success(request, "Saved. The original is kept.")
    return redirect("admin:sentence", found.pk)
