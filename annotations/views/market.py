"""The pages of a worker who came from a marketplace. With no cookie, they work in a frame."""

from functools import partial

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from annotations.actions.market import arrivals, impostors, screen_outs
from annotations.actions.quality import language_tests
from annotations.actions.work import consent, intake, submitting
from annotations.actions.work.leases import TurnedAway
from annotations.actions.work.transitions import UNANSWERED
from annotations.kinds.task_form import TaskForm
from annotations.lib.csp import policy
from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign, Task, Worker
from annotations.models.postings import Arrival, Posting, new_secret
from annotations.recruiters import link, listings, market
from annotations.recruiters.marketplace import Impostor, Visitor
from annotations.registry import KINDS
from annotations.reports.work import consents
from annotations.views import pages
from annotations.views.addresses import client_address
from annotations.views.pages import methods, see_other

STATUS = {**pages.STATUS, "impostor": 403, "unconfirmed": 503}
# Each false address can cost a call to the marketplace, whose patience real workers need.
IMPOSTORS_A_MINUTE = 60


@csrf_exempt
@methods
def entry(request: HttpRequest, token: str) -> HttpResponse:
    """Consent and instructions. Posting the form starts the task."""
    posting = Posting.objects.select_related("campaign", "task").filter(token=token).first()
    if posting is None:
        return pages.notice("bad_link")
    try:
        response = _enter(request, posting)
    except TurnedAway as refusal:
        response = _notice(refusal.notice, posting.campaign)
    return _framed(response, posting.campaign)


@csrf_exempt
@methods
def visit(request: HttpRequest, receipt: str) -> HttpResponse:
    """The task, then the way out, for a visitor whom the marketplace has yet to confirm."""
    arrival = Arrival.objects.filter(receipt=receipt).first()
    if arrival is None or arrival.posting.task is None:
        return pages.notice("bad_link")
    posting, campaign = arrival.posting, arrival.posting.campaign
    unanswered = arrival.submitted_at is None
    if intake.is_sent(request.POST):
        intake.hand_in_on_visit(arrival, request.POST)
        return _framed(see_other(request.path), campaign)
    if unanswered and request.method != "POST" and (step := intake.due_on_visit(arrival)):
        return _framed(_intake_page(campaign, step), campaign)
    if unanswered or request.method == "POST":
        form = _form(request, arrival.posting.task, arrival.layout)
        reply = pages.answer(
            request,
            campaign,
            form,
            partial(arrivals.answer, arrival),
            unanswered,
            assignment=arrival,
        )
        return _framed(reply, campaign)
    visitor = Visitor(arrival.worker_id, arrival.remote_id, False, submit_to=arrival.submit_to)
    return _leave(request, posting, visitor, arrival, receipt)


@csrf_exempt
@methods
def turn(request: HttpRequest, token: str) -> HttpResponse:
    """The same for a visitor who was confirmed on arrival, and so holds a lease."""
    try:
        posting_id, pk = link.turn_signer().unsign(token).split("-")
    except signing.BadSignature:
        return pages.notice("bad_link")
    assignment = Assignment.objects.filter(pk=pk, worker__erased_at=None).first()
    if assignment is None:
        return pages.notice("bad_link")
    campaign = assignment.campaign
    unanswered = assignment.state in UNANSWERED
    if unanswered or request.method == "POST":
        form = _form(request, assignment.task, assignment.layout, assignment)
        reply = pages.answer(
            request,
            campaign,
            form,
            partial(submitting.submit, assignment),
            unanswered,
            assignment=assignment,
        )
        return _framed(reply, campaign)
    visitor = Visitor(assignment.worker.remote_id, assignment.remote_id, True)
    return _leave(request, Posting.objects.get(pk=posting_id), visitor, assignment, "")


def _enter(request: HttpRequest, posting: Posting) -> HttpResponse:
    campaign, visitor = posting.campaign, _identify(request, posting)
    if visitor is None:
        if posting.state == Posting.State.DRAFT:
            return _try_out(request, campaign)
        return pages.campaign_page("work/welcome.html", campaign, preview=True)
    assignment = arrivals.turn_of(posting, visitor) if visitor.confirmed else None
    if assignment is None:
        if not visitor.working:
            raise TurnedAway("ended")
        if request.method != "POST":
            return _welcome(posting, visitor)
        text = consents.shown(campaign, request.POST.get("consent", ""))
        if not visitor.confirmed:
            receipt, address = request.POST.get("receipt", ""), client_address(request)
            arrival = arrivals.admit(posting, visitor, receipt, address, text)
            return see_other(reverse("market-visit", args=[arrival.receipt]))
        worker = arrivals.enrol(posting, visitor)
        if not (intake.is_sent(request.POST) and consent.stands(worker, campaign)):
            consent.agree(worker, campaign, text)
        if step := _intake(request, posting, visitor, worker):
            return step
        assignment = arrivals.lease(posting, visitor, worker)
    return see_other(
        reverse("market-turn", args=[link.turn_signer().sign(f"{posting.pk}-{assignment.pk}")])
    )


def _welcome(posting: Posting, visitor: Visitor) -> HttpResponse:
    campaign = posting.campaign
    paper = language_tests.ahead(campaign, visitor.worker_id)
    if paper and not paper.questions:
        return _failed_page(posting, visitor, intake.Step(paper, {}))
    if visitor.confirmed:
        arrivals.require_work(posting, visitor)
    warning = listings.screening(posting) if paper else ""
    context = {"visitor": visitor, "receipt": new_secret(), "warning": warning}
    return pages.campaign_page("work/market/welcome.html", campaign, 200, **context)


def _intake(
    request: HttpRequest, posting: Posting, visitor: Visitor, worker: Worker
) -> HttpResponse | None:
    """Until it is done. It comes before the lease, so it holds no task."""
    campaign = posting.campaign
    if intake.is_sent(request.POST):
        screen_outs.hand_in(posting, visitor, worker, request.POST)
    step = intake.due(campaign, worker)
    if step and step.paper and not step.paper.questions:
        return _failed_page(posting, visitor, step)
    return _intake_page(campaign, step) if step else None


def _failed_page(posting: Posting, visitor: Visitor, step: intake.Step) -> HttpResponse:
    campaign = posting.campaign
    if not screen_outs.is_owed(posting, visitor):
        return _intake_page(campaign, step)
    way_out = market(campaign.recruiter).screen_out_exit(posting)
    return _intake_page(campaign, step, pay=listings.screen_out_pay(posting), exit=way_out)


def _intake_page(campaign: Campaign, step: intake.Step, **more: object) -> HttpResponse:
    context = {"site": market(campaign.recruiter).label, **step._asdict(), **more}
    return pages.campaign_page("work/market/intake.html", campaign, 200, **context)


def _identify(request: HttpRequest, posting: Posting) -> Visitor | None:
    via, address = market(posting.campaign.recruiter), client_address(request)
    if not via.posts_each_task and impostors.recent(address) >= IMPOSTORS_A_MINUTE:
        raise TurnedAway("crowded")
    try:
        return via.identify(posting, request.GET.dict())
    except Impostor:
        impostors.note(address)
        raise TurnedAway("impostor") from None
    except Refused:
        raise TurnedAway("unconfirmed") from None


def _try_out(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """A draft's preview: the real pages, with nothing stored."""
    if request.method != "POST":
        return pages.campaign_page("work/welcome.html", campaign)
    agreeing = not request.POST.keys() - {"consent"}
    if agreeing and (step := intake.preview(campaign)):
        return _intake_page(campaign, step)
    task = campaign.tasks.earliest("number")
    kind = KINDS[campaign.kind]
    answers = None if agreeing or intake.is_sent(request.POST) else request.POST
    form = TaskForm(campaign, kind.slots(task, kind.deal(task, None)), answers, request.FILES)
    if pages.is_valid(form, campaign):
        return _notice("tried", campaign)
    return pages.task_page(campaign, form)


def _form(
    request: HttpRequest, task: Task, layout: dict, assignment: Assignment | None = None
) -> TaskForm:
    slots = KINDS[task.campaign.kind].slots(task, layout)
    data = request.POST if request.method == "POST" else None
    return TaskForm(task.campaign, slots, data, request.FILES, assignment)


def _leave(
    request: HttpRequest,
    posting: Posting,
    visitor: Visitor,
    turn: Assignment | Arrival,
    receipt: str,
) -> HttpResponse:
    campaign = posting.campaign
    via = market(campaign.recruiter)
    way_out = via.exit(posting, visitor, receipt)
    context = {
        "exit": way_out,
        "site": via.label,
        "assignment": turn,
        "saved": "saved" in request.GET,
    }
    response = pages.campaign_page("work/market/exit.html", campaign, 200, **context)
    if not way_out.fields:
        response["Refresh"] = f"1; url={way_out.url}"
    return _framed(response, campaign)


def _notice(name: str, campaign: Campaign) -> HttpResponse:
    site = market(campaign.recruiter).label
    template = "work/market/notice.html"
    return pages.campaign_page(template, campaign, STATUS.get(name, 200), notice=name, site=site)


def _framed(response: HttpResponse, campaign: Campaign) -> HttpResponse:
    if sites := " ".join(market(campaign.recruiter).sites(campaign)):
        allowed = policy(frame_ancestors=sites, form_action=f"'self' {sites}")
        response["Content-Security-Policy"] = allowed
        response.xframe_options_exempt = True
    return response
