"""What a worker could be given, and what is still kept for them. Nothing here writes."""

from datetime import datetime, timedelta
from operator import attrgetter
from typing import Literal, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotations.actions.work import expiry
from annotations.actions.work.transitions import UNANSWERED, HeldFor, State
from annotations.lib.signals import habits
from annotations.models import Assignment, Campaign, Task, Worker, prepared
from annotations.models.controls import FAILED
from annotations.models.work import UNUSED
from annotations.registry import KINDS


class Promise(NamedTuple):
    """What an unanswered task's page may say."""

    # untouched: kept until then, if they begin soon. kept: theirs, and paid, until then.
    # late: paid until then. renewable: no promise, but more time can be asked for. gone: neither.
    name: Literal["untouched", "kept", "late", "renewable", "gone"]
    until: datetime | None = None


def open_to(campaign: Campaign, worker: Worker) -> QuerySet[Task]:
    """The campaign's tasks that this worker may be given, whether or not a place is free."""
    return tasks_for(campaign, campaign.kind, campaign.language, worker)


def tasks_for(campaign: Campaign, kind: str, language: str, worker: Worker) -> QuerySet[Task]:
    tried = Exists(Assignment.objects.filter(task=OuterRef("pk"), worker=worker))
    return Task.objects.filter(~tried, ~KINDS[kind].clashes(language, worker), campaign=campaign)


@prepared.first
def held_by(worker: Worker) -> QuerySet[Assignment]:
    """The task that they are working on."""
    return Assignment.objects.filter(worker=worker, state=State.STARTED, held_for=HeldFor.NOW)


def held_in(campaign: Campaign, worker: Worker) -> list[Assignment]:
    """Also those held in advance or taken away, oldest first."""
    held = [each for each in _held(worker) if each.campaign_id == campaign.pk]
    for assignment in held:
        assignment.campaign = assignment.task.campaign = campaign
        assignment.worker = worker
    return sorted(held, key=attrgetter("pk"))


@prepared.select
def _held(worker: Worker) -> QuerySet[Assignment]:
    return Assignment.objects.filter(worker=worker, state=State.STARTED).select_related("task")


@prepared.select
def lapsed(worker: Worker) -> QuerySet[Assignment]:
    """The tasks that the worker did not finish in time, latest first."""
    theirs = Assignment.objects.filter(worker=worker, state=State.EXPIRED)
    return theirs.select_related("campaign", "task").order_by("-deadline")


def may_take_again(lapsed: Assignment) -> bool:
    """Not an unused task whose items they have met in another since."""
    if not (lapsed.untouched and lapsed.held_for):
        return True
    campaign = lapsed.campaign
    clashes = KINDS[campaign.kind].clashes(campaign.language, lapsed.worker)
    return Task.objects.filter(~clashes, pk=lapsed.task_id).exists()


def refusal(campaign: Campaign, worker: Worker | None) -> str:
    """Why pressing Start would give this worker, or a new one, no new task; "" if it would."""
    if campaign.state != Campaign.State.OPEN:
        return campaign.state
    if worker and (reason := barred(campaign, worker)):
        return reason
    if worker and any(each.held_for == HeldFor.NEXT for each in held_in(campaign, worker)):
        return ""
    if worker and has_had_enough(campaign, worker):
        return "had_enough"
    tasks = open_to(campaign, worker) if worker else campaign.tasks.all()
    overdue, _ = expiry.due(campaign.assignments.all())
    has_place = tasks.filter(open_places__gt=0).exists() or any(
        tasks.filter(pk__in=leases.values("task")).exists()
        for leases in (expiry.idle(campaign), overdue)
    )
    if worker and not has_place:
        theirs = (each for each in lapsed(worker) if each.campaign_id == campaign.pk)
        has_place = any(each.task.open_places and may_take_again(each) for each in theirs)
    return "" if has_place and _can_pay(campaign) else "no_work"


def barred(campaign: Campaign, worker: Worker) -> str:
    if worker.blocked:
        return "blocked"
    if worker.answers_withdrawn:  # Others who have withdrawn can agree again.
        return "withdrawn"
    return "failed_controls" if fails_too_often(campaign, worker) else ""


def has_had_enough(campaign: Campaign, worker: Worker, besides: int = 0) -> bool:
    """Whether they have the campaign's most tasks for one worker, `besides` one assignment."""
    most = campaign.options.get("max_per_worker")
    if not most:
        return False
    # New terms give a study's stage another campaign, and nobody a fresh allowance.
    together = Campaign.objects.filter(stage=campaign.stage_id) if campaign.stage_id else [campaign]
    return len({pk for each in together for pk in _taken(each, worker)} - {besides}) >= most


@prepared.select
def _taken(campaign: Campaign, worker: Worker) -> QuerySet[Assignment, int]:
    # A late task counts for as long as its pay is promised.
    abandoned = Q(state=State.EXPIRED) & (Q(reserved=0) | Q(untouched=True))
    theirs = Assignment.objects.filter(~abandoned, worker=worker)
    # As a sum, so that the worker's index is used and not the campaign's.
    return theirs.alias(of=F("campaign") + 0).filter(of=campaign).values_list("pk", flat=True)


def pays_failed(campaign: Campaign) -> bool:
    """Whether a page that fails a control is paid."""
    usual = campaign.via.rejects_failed_controls
    rejects = campaign.options.get("reject_failed") or usual
    return campaign.options.get("pay_failed") or not rejects


def fails_too_often(campaign: Campaign, worker: Worker) -> bool:
    """Where failed pages are paid, this is what keeps a careless rater from the budget."""
    if not (campaign.options.get("controls") and pays_failed(campaign)):
        return False
    about = (worker, campaign.kind, campaign.language)
    if len(failed := _pages(*about, failed=True)) < habits.FEWEST_FAILURES:
        return False
    return habits.mostly_failed(len(failed), len(_pages(*about, failed=False)))


@prepared.select
def _pages(worker: Worker, kind: str, language: str, *, failed: bool) -> QuerySet[Assignment, int]:
    which = Q(state=State.EXCLUDED, reason=FAILED) if failed else Q(submitted_at__isnull=False)
    theirs = Assignment.objects.filter(
        which, worker=worker, campaign__kind=kind, campaign__language=language
    )
    return theirs.values_list("pk", flat=True)


def is_promised(assignment: Assignment) -> bool:
    """Whether its reward is set aside and nobody else can be given that money."""
    funded = assignment.reserved or not assignment.campaign.place_cost
    return bool(funded) and not assignment.untouched and timezone.now() < assignment.grace_until


def promise(assignment: Assignment) -> Promise:
    """For a task that was taken by link."""
    if assignment.state == State.STARTED and timezone.now() < assignment.deadline:
        return Promise("untouched" if assignment.untouched else "kept", assignment.deadline)
    if is_promised(assignment):
        return Promise("late", assignment.grace_until)
    return Promise("renewable" if _can_renew(assignment) else "gone")


def unfinished(worker: Worker) -> list[Assignment]:
    """The worker's tasks that can still be finished for pay, the one they hold first."""
    theirs = Assignment.objects.filter(worker=worker, state__in=UNANSWERED).exclude(UNUSED)
    in_order = theirs.select_related("campaign", "task").order_by("-state", "held_for", "pk")
    return [assignment for assignment in in_order if promise(assignment).name != "gone"]


def _can_renew(assignment: Assignment) -> bool:
    campaign, worker = assignment.campaign, assignment.worker
    if campaign.state != Campaign.State.OPEN or worker.withdrawn_at or barred(campaign, worker):
        return False
    if has_had_enough(campaign, worker, assignment.pk):
        return False
    held = held_by(worker)
    if held and held != assignment and held.deadline > timezone.now():
        return False
    has_place = assignment.holds_place or assignment.task.open_places > 0
    return has_place and (bool(assignment.reserved) or _can_pay(campaign))


def _can_pay(campaign: Campaign) -> bool:
    if campaign.committed + campaign.place_cost <= campaign.budget:
        return True
    overdue, lapsed_ = expiry.due(campaign.assignments.all())
    ended = timezone.now() - timedelta(minutes=campaign.grace_minutes)
    freed = (expiry.idle_money(campaign), lapsed_, overdue.filter(deadline__lte=ended))
    return any(assignments.exists() for assignments in freed)
