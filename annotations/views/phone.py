"""What the task page's script asks: one request brings a task's answers and fetches more tasks.

Answers may wait on a phone while the server is upgraded. So `answers`, `seconds`, the task form's
own fields and the reply's `sent` must keep their meaning in every later release.
"""

import json
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.template import Context, Engine
from django.views.decorators.http import require_POST

from annotations.actions.money import ledger
from annotations.actions.work import consent, expiry, offers, supply
from annotations.actions.work.submitting import Submission
from annotations.actions.work.transitions import UNANSWERED, HeldFor
from annotations.kinds.task_form import TaskForm
from annotations.models import Assignment, Campaign, Worker
from annotations.recruiters import link
from annotations.registry import KINDS
from annotations.reports.installation.page_texts import speaking
from annotations.reports.money import earnings
from annotations.reports.work import outcomes
from annotations.views import pages, payee, tasks
from annotations.views.visitors import by_token, identity, may_enter

SECONDS = forms.FloatField(min_value=0, required=False)
MOST_NAMES = 1000


class Visit:
    def __init__(self, request: HttpRequest, visitor: Worker, campaign: Campaign) -> None:
        self.asked, self.visitor, self.campaign = request.POST, visitor, campaign
        self.person, self.files = visitor.person, request.FILES
        self.held = _named(offers.held_in(campaign, self.person))

    def find(self, name: str) -> Assignment | None:
        if name in self.held:
            return self.held[name]
        number = name.partition("-")[0]
        found = tasks.own(self.visitor, int(number[:19])) if number.isdecimal() else None
        is_it = found and tasks.name_of(found) == name and found.campaign == self.campaign
        return found if is_it else None

    def form(self, assignment: Assignment, *, answered: bool = False) -> TaskForm:
        slots = KINDS[self.campaign.kind].slots(assignment.task, assignment.layout)
        return TaskForm(
            self.campaign, slots, self.asked if answered else None, self.files, assignment
        )

    def reply(self) -> dict[str, Any]:
        reply: dict[str, Any] = {}
        submission = self.read_answers(reply) if "answers" in self.asked else None
        wishes = self.wishes()
        self.held = _named(supply.serve(self.campaign, self.person, submission, wishes))
        if submission:
            reply["sent"] = self.receipt(submission)
        if "have" in self.asked:
            reply |= self.stock(wishes)
            # Usually the phone adds it up, since a worker's history can be long.
            if "total" in self.asked or not (submission and submission.first):
                totals = earnings.of(self.person)
                reply["total"] = sum(
                    t.earned for t in totals if t.currency == self.campaign.currency
                )
        return reply

    def read_answers(self, reply: dict[str, Any]) -> Submission | None:
        """If they cannot be stored, the reply says why."""
        if not (assignment := self.find(self.asked["answers"])):
            reply["sent"] = _lost(self.campaign, "changed")
        elif pages.is_valid(form := self.form(assignment, answered=True), self.campaign):
            return Submission(assignment, form.answers(), _seconds(self.asked.get("seconds")))
        elif assignment.state in UNANSWERED:
            reply["sent"] = {"state": "fix", **self.task(assignment, form)}
        else:
            reply["sent"] = _lost(self.campaign, "sent")
        return None

    def wishes(self) -> supply.Wishes:
        asked = self.asked
        # The first task comes by Start, after consent and whatever else the campaign asks.
        known = bool(self.held) or self.has_started()
        unwanted = asked.get("give_back", "").split()
        return supply.Wishes(
            showing=self.find(asked.get("showing", "")),
            working="working" in asked,
            more=known and "more" in asked,
            offline=known and "offline" in asked,
            give_back=[each for name, each in self.held.items() if name in unwanted],
        )

    def has_started(self) -> bool:
        theirs = self.person.assignments.filter(campaign=self.campaign)
        return theirs.exists() and consent.stands(self.person, self.campaign)

    def receipt(self, submission: Submission) -> dict[str, Any]:
        if not submission.is_stored:
            return _lost(self.campaign, "sent")
        assignment = submission.assignment
        outcome = outcomes.of(assignment, ledger.reward(assignment))
        context: dict[str, Any] = {"outcome": outcome}
        if "have" in self.asked and payee.is_missing(self.visitor, self.campaign):
            context |= tasks.payee_context(self.visitor, assignment) | identity(self.visitor)
        return {
            "state": "sent",
            "html": _part("work/sent.html", self.campaign, **context),
            "earned": outcome.amount if outcome.name in ("earned", "paid") else 0,
        }

    def stock(self, wishes: supply.Wishes) -> dict[str, Any]:
        """The tasks that the phone lacks or has in an older form, and those that it should drop."""
        have = dict(each.partition(":")[::2] for each in self.asked["have"].split()[:MOST_NAMES])
        theirs, found = dict(self.held), {}
        if showing := wishes.showing:
            name = tasks.name_of(showing)
            if name not in theirs:
                showing.refresh_from_db(fields=["state", "held_for", "untouched"])
            if name in theirs or supply.stays(showing, wishes.working):
                showing = theirs.setdefault(name, showing)
                found = {"showing": name, "time": self.time(showing)}
        new, empty = [], []
        for name, assignment in theirs.items():
            # An item may have been withdrawn since. Without answers, there is time to check all.
            if name not in have or assignment == showing or "answers" not in self.asked:
                slots = KINDS[self.campaign.kind].slots(assignment.task, assignment.layout)
                rows = sum(not slot.erased for slot in slots)
                if not rows and assignment.held_for and not wishes.working:
                    empty.append(name)
                elif have.get(name) != _shape(assignment, rows):
                    new.append(self.task(assignment, TaskForm(self.campaign, slots)))
        for name in empty:
            expiry.give_back(theirs.pop(name))
        return found | {"tasks": new, "gone": [name for name in have if name not in theirs]}

    def task(self, assignment: Assignment, form: TaskForm) -> dict[str, Any]:
        away = assignment.held_for == HeldFor.OFFLINE
        template, frame = f"kinds/{self.campaign.kind}.html", "work/only_answers.html"
        return {
            "name": tasks.name_of(assignment),
            "shape": _shape(assignment, len(form.rows)),
            "offline": away,
            "time": self.time(assignment) if away else "",
            "html": _part(
                template,
                self.campaign,
                form=form,
                frame=frame,
                lease=assignment,
                assignment=assignment,
            ),
        }

    def time(self, assignment: Assignment) -> str:
        return _part("work/time.html", self.campaign, **tasks.promise(self.visitor, assignment))


@by_token
@require_POST
def exchange(request: HttpRequest, visitor: Worker, code: str) -> HttpResponse:
    campaign = link.campaign(code)
    if campaign is None or not may_enter(visitor, campaign):
        return pages.lost_link(request, visitor.language)
    with speaking(campaign.pages_language, stale_seconds=1):
        reply = Visit(request, visitor, campaign).reply()
    text = json.dumps(reply, ensure_ascii=False, default=float)
    return HttpResponse(text, "application/json", headers=pages.HEADERS)


def _named(assignments: list[Assignment]) -> dict[str, Assignment]:
    return {tasks.name_of(assignment): assignment for assignment in assignments}


def _shape(assignment: Assignment, rows: int) -> str:
    """Changes when the phone's copy of a task is out of date."""
    return f"{rows}{'o' * (assignment.held_for == HeldFor.OFFLINE)}"


def _seconds(text: str | None) -> float | None:
    try:
        return SECONDS.clean(text)
    except forms.ValidationError:  # That is no reason to refuse answers.
        return None


def _lost(campaign: Campaign, why: str) -> dict[str, Any]:
    return {"state": "lost", "html": _part("work/why_not_saved.html", campaign, why=why)}


def _part(template: str, campaign: Campaign, **context: Any) -> str:
    # Numbers are only ever sizes and places here, and localising them takes a third of the time.
    values = Context(context | pages.about(campaign), use_l10n=False)
    return Engine.get_default().get_template(template).render(values)
