"""A task that was taken by link, and its receipt."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.db.models import BigIntegerField, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone

from annotations.actions.money import ledger
from annotations.actions.work import consent, expiry, leases, offers, submitting
from annotations.actions.work.transitions import UNANSWERED
from annotations.kinds.task_form import TaskForm
from annotations.lib.csp import policy
from annotations.models import Assignment, Campaign, Worker, prepared
from annotations.recruiters import link
from annotations.registry import KINDS
from annotations.reports.work import outcomes
from annotations.views import pages, payee, starting
from annotations.views.visitors import View, by_token, home_url, identity, may_enter, task_url

# With no script, this picture is how we learn that someone has tapped a box or chosen an answer.
TOUCH_STYLE = (
    "form:not([data-script]) textarea:focus,form:not([data-script]) input:checked+*"
    "{background-image:url(touch/)}"
)
POLICY = policy(style=TOUCH_STYLE)


def own_task(view: Callable[[HttpRequest, Worker, Assignment], HttpResponse]) -> View:
    @by_token
    @wraps(view)
    def wrapped(request: HttpRequest, visitor: Worker, pk: int) -> HttpResponse:
        assignment = own(visitor, pk)
        if assignment and may_enter(visitor, assignment.campaign):
            return view(request, visitor, assignment)
        return pages.lost_link(request, visitor.language, **identity(visitor))

    return wrapped


def own(visitor: Worker, pk: int) -> Assignment | None:
    owners = [visitor.pk, visitor.same_as_id or visitor.pk]
    return _assignment(pk, owners) if pk <= BigIntegerField.MAX_BIGINT else None


def name_of(assignment: Assignment) -> str:
    """For the script. After a restore, the first number alone may mean another task."""
    return f"{assignment.pk}-{assignment.task_id}"


def phone(visitor: Worker, campaign: Campaign) -> dict[str, Any]:
    """What the script of a task page needs."""
    return {"offline_url": reverse("offline", args=[link.token(visitor), campaign.code])}


@prepared.first
def _assignment(pk: int, owners: list[int]) -> QuerySet[Assignment]:
    mine = Assignment.objects.filter(pk=pk, worker__in=owners)
    return mine.select_related("campaign", "task", "worker")


@own_task
def task(request: HttpRequest, visitor: Worker, assignment: Assignment) -> HttpResponse:
    """The task until it has been submitted, then its receipt."""
    campaign, posted = assignment.campaign, request.method == "POST"
    unanswered = assignment.state in UNANSWERED
    if not (unanswered or posted):
        return receipt(visitor, assignment, saved="saved" in request.GET)
    context = {"assignment": assignment, **identity(visitor)}
    # After a restore, the number in the address may have been given to another task.
    if request.POST.get("task", str(assignment.task_id)) != str(assignment.task_id):
        return pages.not_saved(request, campaign, "changed", **context)
    slots = KINDS[campaign.kind].slots(assignment.task, assignment.layout)
    form = TaskForm(campaign, slots, request.POST if posted else None, request.FILES, assignment)
    if unanswered and not pages.is_valid(form, campaign):
        if posted:
            leases.touch(assignment)
        context |= promise(visitor, assignment) | phone(visitor, campaign)
        context |= {"lease": assignment, "touch_style": TOUCH_STYLE}
        if "payee" in request.GET:
            context["payee"] = payee.shown(visitor, campaign)
    store = partial(submitting.submit, assignment)
    response = pages.answer(request, campaign, form, store, unanswered, **context)
    response["Content-Security-Policy"] = POLICY
    return response


@own_task
def touch(request: HttpRequest, visitor: Worker, assignment: Assignment) -> HttpResponse:
    """With no script, this is how the page says that work has begun, or asks for more time."""
    if assignment.state in UNANSWERED:
        leases.touch(assignment)
    if "page" in request.POST:
        return pages.see_other(task_url(visitor, assignment))
    return HttpResponse(status=204, headers=pages.HEADERS)


def promise(visitor: Worker, assignment: Assignment) -> dict[str, Any]:
    promised = offers.promise(assignment)
    seconds = (promised.until - timezone.now()).total_seconds() if promised.until else 0
    return {
        "promise": promised,
        "minute": promised.until and promised.until.replace(second=0, microsecond=0),
        "far": seconds > 12 * 3600,
        "seconds_left": str(int(seconds)),
        "idle_minutes": expiry.IDLE_MINUTES,
        "task_url": partial(task_url, visitor, assignment),
    }


@own_task
def next_task(request: HttpRequest, visitor: Worker, assignment: Assignment) -> HttpResponse:
    """The receipt's form: a payee if it asked for one, then another task unless `stop`."""
    if request.method != "POST":
        return pages.see_other(task_url(visitor, assignment))
    if assignment.state not in UNANSWERED and (problem := payee.save(request, visitor)):
        return receipt(visitor, assignment, **problem)
    if "stop" in request.POST:
        return pages.see_other(home_url(visitor))
    if consent.has_ended(visitor.person, assignment.campaign):
        welcome = reverse("welcome", args=[link.token(visitor), assignment.campaign.code])
        return pages.see_other(welcome)
    return starting.start(visitor, assignment.campaign, new_payee=bool(request.POST.get("payee")))


def receipt(visitor: Worker, assignment: Assignment, **context: Any) -> HttpResponse:
    campaign, payment = assignment.campaign, ledger.reward(assignment)
    if not (context.get("saved") or context.get("bad_payee")):
        context["sent"] = [
            value["text"] for value in submitting.stored(assignment) if "text" in value
        ]
    return pages.campaign_page(
        "work/receipt.html",
        campaign,
        assignment=assignment,
        payment=payment,
        outcome=outcomes.of(assignment, payment),
        **identity(visitor),
        **payee_context(visitor, assignment),
        **context,
    )


def payee_context(visitor: Worker, assignment: Assignment) -> dict[str, Any]:
    """For the form that follows a task."""
    return {
        "ask_payee": payee.is_missing(visitor, assignment.campaign),
        "next_url": reverse("next-task", args=[link.token(visitor), assignment.pk]),
        "own_link": link.personal_url(visitor),
        **payee.context(visitor, assignment.campaign),
    }
