"""Workers: their history, blocking, bonuses and erasure."""

from django import forms as fields
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotations.actions.money import bonuses, confirming
from annotations.actions.work import workers
from annotations.admin import forms, jobs, paging
from annotations.admin.site import Link, actor, back, page, render
from annotations.forms.money import Bonus
from annotations.forms.workers import CASH, Block, Erasure, Payee
from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign, Worker
from annotations.models.roles import Role, may
from annotations.recruiters import link
from annotations.reports.money import earnings, payouts
from annotations.reports.money.payouts import paid_by_sheet


@page("workers/", "workers", link=Link("Workers", "group", order=40))
def listing(request: HttpRequest) -> HttpResponse:
    people = Worker.objects.filter(same_as=None)
    if query := request.GET.get("q", "").strip():
        match = Q(name__icontains=query)
        if (number := query.lower().removeprefix("w")).isdecimal() and len(number) < 16:
            match |= Q(pk=int(number))
        if may(request.user, Role.OWNER):  # a search would tell anyone else what these hold
            match |= Q(payee__icontains=query) | Q(remote_id=query)
        people = people.filter(match)
    found = paging.newest(request, people)
    work = Assignment.objects.filter(worker__in=found.rows).values_list("worker")
    tasks = dict(work.annotate(Count("pk")))
    rows = [(worker, tasks.get(worker.pk, 0)) for worker in found.rows]
    return render(request, "dashboard/workers.html", "Workers", page=found, rows=rows)


@page("workers/<int:pk>/", "worker")
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    worker = get_object_or_404(Worker, pk=pk).person
    work = Assignment.objects.filter(worker__in=Worker.objects.links_of(worker))
    has_link = worker.via.has_links and not worker.erased_at
    return render(
        request,
        "dashboard/worker.html",
        str(worker),
        worker=worker,
        page=paging.newest(request, work.prefetch_related("campaign", "payments"), 25),
        earnings=earnings.of(worker),
        offline=workers.offline_tasks(worker).count(),
        consents=worker.consents.select_related("campaign").order_by("time", "pk"),
        sharers=[one for one in payouts.sharers([worker]).get(worker.pk, []) if one != worker],
        url=link.personal_url(worker) if has_link and may(request.user, Role.OWNER) else "",
    )


@page("workers/<int:pk>/block/", "block", change=Role.REVIEWER)
@require_POST
def block(request: HttpRequest, pk: int) -> HttpResponse:
    worker = get_object_or_404(Worker, pk=pk).person
    if "block" not in request.POST:
        workers.unblock(worker, actor=actor(request))
        return back(request, f"{worker} is no longer blocked.")
    with forms.asking(request, Block, f"Block {worker}", "Block", variant="danger") as data:
        if "exclude_work" in data:
            title = f"Block {worker.label}"
            return jobs.start(request, title, "block_worker", origin={}, worker=pk, **data)
        workers.block(worker, actor=actor(request), **data)
        return back(request, f"{worker} is blocked.")


@page("workers/<int:pk>/free-tasks/", "free-tasks")
@require_POST
def free_tasks(request: HttpRequest, pk: int) -> HttpResponse:
    worker = get_object_or_404(Worker, pk=pk)
    return back(request, workers.free_tasks(worker, actor=actor(request)))


class TickedPayee(Payee):
    cash = forms.tick("Paid in cash", CASH)


@page("workers/<int:pk>/payee/", "payee")
@require_POST
def payee(request: HttpRequest, pk: int) -> HttpResponse:
    worker = get_object_or_404(paid_by_sheet(), pk=pk, erased_at=None).person
    if "confirm" in request.POST:
        confirming.confirm([worker], actor=actor(request), shared="shared" in request.POST)
        return back(request, f"{worker} can be paid.")
    with forms.asking(request, TickedPayee, f"How {worker} is paid", "Save") as data:
        how = {"cash": False, **data}
        return back(request, confirming.set_pay(worker, actor=actor(request), **how))


class OneBonus(Bonus):
    campaign = fields.ModelChoiceField(
        Campaign.objects.none(), empty_label=None, help_text="It comes out of that budget."
    )
    field_order = ["campaign"]
    # How many bonuses they had when the form was shown, so that sending it twice pays once.
    earlier = forms.whole("Earlier bonuses", required=True, widget=fields.HiddenInput)

    def __init__(self, worker: Worker, **arguments: object) -> None:
        super().__init__(**arguments)  # type: ignore[arg-type]
        theirs = Campaign.objects.filter(pk__in=worker.assignments.values("campaign"))
        del self.fields["hourly"]
        self.fields["amount"].required = True
        self.fields["campaign"].queryset = theirs.order_by("-pk")  # type: ignore[attr-defined]


@page("workers/<int:pk>/bonus/", "bonus", see=Role.OWNER)
def bonus(request: HttpRequest, pk: int) -> HttpResponse:
    worker = get_object_or_404(Worker, pk=pk).person
    title = f"A bonus for {worker}"
    arguments = {"worker": worker, "initial": {"earlier": bonuses.count(worker)}}
    with forms.asking(request, OneBonus, title, "Pay it", arguments=arguments) as data:
        bonuses.pay(worker=worker, actor=actor(request), **data)
        return redirect("admin:worker", worker.pk)


class ConfirmedErasure(Erasure):
    label = forms.text("Type their label to confirm", required=True)
    field_order = ["label"]


@page("workers/<int:pk>/erase/", "erase", see=Role.OWNER)
def erase(request: HttpRequest, pk: int) -> HttpResponse:
    worker = get_object_or_404(Worker, pk=pk).person
    lead = (
        "For a worker who withdraws consent. Their text and details go for good, the ledger's "
        "totals stay, and frozen corpora that held their sentences are marked as changed."
    )
    title = f"Erase {worker.label}"
    with forms.asking(
        request, ConfirmedErasure, title, "Erase", lead=lead, variant="danger"
    ) as data:
        if data.pop("label").lower() != worker.label:
            raise Refused(f"Type {worker.label} to erase this worker.", field="label")
        return jobs.start(request, title, "erase_worker", worker=worker.pk, **data)
