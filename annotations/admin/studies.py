"""Studies: laying one out, following it and steering it."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotations.actions.studies import creating, launching, stage_terms, steering
from annotations.admin import forms, jobs, results
from annotations.admin.campaigns import form as campaign_form
from annotations.admin.campaigns.launching import start_draft
from annotations.admin.site import Link, actor, back, page, render
from annotations.forms.studies import Adoption, NewStudy, Skipping, StageChange, StudyChange
from annotations.lib.errors import Refused
from annotations.models import Collection, Study
from annotations.models.roles import Role
from annotations.recruiters import link
from annotations.registry import KINDS
from annotations.reports.studies import sizes
from annotations.reports.studies.plans import PLANS

CHANGING = (
    "A campaign that is running on other terms is closed. People at work finish and are paid, and "
    "the rest is asked for again on the same link."
)


@page("studies/", "studies", link=Link("Studies", "checklist", order=15))
def listing(request: HttpRequest) -> HttpResponse:
    found = Study.objects.select_related("collection").order_by("-pk")
    rows = [(study, PLANS[study.plan]) for study in found]
    return render(request, "dashboard/studies.html", "Studies", studies=rows, plans=PLANS)


def _on_a_page(form: Any, *left_out: str) -> Any:
    """With the campaign form's labels."""

    def __init__(self: Any, **arguments: Any) -> None:
        form.__init__(self, **arguments)
        for name, field in self.fields.items():
            field.label = field.label or campaign_form.LABELS.get(name)

    return type(form.__name__, (form,), {"__init__": __init__, **dict.fromkeys(left_out)})


def _typed(terms: dict[str, Any]) -> dict[str, Any]:
    return {k: "\n".join(v) if isinstance(v, list) else v for k, v in terms.items()}


@page("studies/new/", "new-study", see=Role.OWNER)
def new(request: HttpRequest) -> HttpResponse:
    if not Collection.objects.exists():
        raise Refused("There are no pivots yet.", next="import_pivots")
    lead = "You see every stage and the whole cost before anything is launched."
    form = _on_a_page(NewStudy)
    if (plan := PLANS.get(request.GET.get("plan", ""))) and not plan.takes_systems:
        form.seldom += ("systems",)
    with forms.asking(request, form, "New study", "Lay it out", lead=lead) as data:
        return redirect("admin:study", creating.create(actor=actor(request), **data).pk)


@page("studies/<int:pk>/", "study")
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    now, plan = (
        jobs.worked_out(request, "the study", "show_study", study=pk).result,
        PLANS[study.plan],
    )
    steps = []
    for step in plan.steps:
        if stages := [stage for stage in now["stages"] if stage["step"] == step.name]:
            finished = all(stage["state"] in ("done", "skipped") for stage in stages)
            steps.append((step, stages, finished))
    for row in now["picture"]:
        total, start = sum(part["number"] for part in row["parts"]), 0.0
        for part in row["parts"]:
            width = 100 * part["number"] / total
            part |= {"x": f"{start:.3f}", "width": f"{width:.3f}"}
            start += width
    return render(
        request,
        "dashboard/study.html",
        study.name,
        study=study,
        plan=plan,
        now=now,
        steps=steps,
        top=plan.top and sizes.to_select(study),
        has_link=stage_terms.has_link(study),
        advice=link.sharing_advice(),
        unused=not steering.depends_on(study).exists(),
    )


class Agreement(forms.Form):
    agreed = forms.amount("Cost")


@page("studies/<int:pk>/steer/", "steer-study")
@require_POST
def steer(request: HttpRequest, pk: int) -> HttpResponse:
    study, sent, by = get_object_or_404(Study, pk=pk), request.POST, actor(request)
    match sent.get("do"):
        case "run":
            agreed = str(forms.cleaned(Agreement(sent))["agreed"])
            return jobs.start(request, f"Run {study}", "run_study", study=pk, agreed=agreed)
        case "launch":
            stage, agreed = (
                study.stage(sent.get("stage", "")),
                str(forms.cleaned(Agreement(sent))["agreed"]),
            )
            which = {"study": pk, "stage": stage.name, "agreed": agreed}
            return jobs.start(request, f"Launch {stage}", "launch_stages", **which)
        case "preview":
            stage = study.stage(sent.get("stage", ""))
            terms = stage_terms.of(stage)
            return start_draft(request, collection=study.collection_id, terms=terms, stage=stage.pk)
        case "hold":
            lines = launching.hold(study, actor=by)
        case "adopt":
            lines = steering.adopt(study, actor=by, **forms.cleaned(Adoption(sent)))
        case "skip":
            lines = steering.skip(study, actor=by, **forms.cleaned(Skipping(sent)))
        case "delete":
            messages.success(request, " ".join(steering.delete(study, actor=by)))
            return redirect("admin:studies")
        case _:
            raise Refused("Choose what to do with the study.")
    return back(request, " ".join(lines))


@page("studies/<int:pk>/change/", "change-study", see=Role.OWNER)
def change(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    rewards = ", ".join(f"{tag}={pay}".removeprefix("=") for tag, pay in study.rewards.items())
    initial = _typed(study.terms) | {"budget": study.budget, "reward": rewards}
    fixed = ["currency"] * (request.method != "POST" and steering.depends_on(study).exists())
    form = _on_a_page(StudyChange, "reset", *fixed)
    how = {"initial": initial | {"currency": study.currency}}
    lead = f"Amounts are in {study.currency}. {CHANGING}"
    with forms.asking(request, form, f"Change {study}", "Save", arguments=how, lead=lead) as data:
        return _saved(
            request, study, steering.change(study, actor=actor(request), reset=True, **data)
        )


@page("studies/<int:pk>/stages/<str:stage>/", "change-stage", see=Role.OWNER)
def change_stage(request: HttpRequest, pk: int, stage: str) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    found = study.stage(stage)
    if not (planned := stage_terms.planned(found)):
        raise Refused(f"{found} hires nobody, so it has no terms.")
    options = campaign_form.owners()
    foreign = {n for kind in KINDS for n in options[kind]} - options[planned["task"]]
    form = _on_a_page(StageChange, "reset", "stage", *foreign & StageChange.base_fields.keys())
    pay = f"{stage_terms.priced(found).reward} {study.currency}"
    lead = f"It pays {pay} a task. What you leave empty follows the study. {CHANGING}"
    how = {"initial": _typed(stage_terms.own(found))}
    with forms.asking(request, form, f"Terms of {found}", "Save", arguments=how, lead=lead) as data:
        lines = steering.change_stage(study, actor=actor(request), stage=stage, reset=True, **data)
        return _saved(request, study, lines)


def _saved(request: HttpRequest, study: Study, lines: list[str]) -> HttpResponse:
    messages.success(request, " ".join(lines))
    return redirect("admin:study", study.pk)


@page("studies/<int:pk>/report/", "study-report")
def report(request: HttpRequest, pk: int) -> HttpResponse:
    name = get_object_or_404(Study, pk=pk).name
    return results.show_report(request, results.FORMATS, None, name=name, study=True)
