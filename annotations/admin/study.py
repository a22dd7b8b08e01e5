"""The GIF paper's whole study, as stages (its sections 3.1, 3.3 and 4.1)."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse

from annotations.actions import planning
from annotations.admin import forms, jobs, launching
from annotations.admin.site import page, render
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.progress import track
from annotations.models import Campaign, Collection
from annotations.models.roles import Role
from annotations.reports import overview

STAGES = {
    "Describe the GIFs": "Each description pairs with one that came with the GIF.",
    "Describe their middle frames": "The comparison: does a still do as well as a GIF?",
    "Describe the held-out frames": "These become the sources of the image test set.",
    "Translate the test sets": "Real translations, to score a model trained on the pairs.",
    "Rate the pairs": "100 pivots of each condition, two raters a pair, with controls.",
    "Compare first and middle frames": "Optional: which frame do two writers agree on more?",
}


class Choices(forms.Form):
    collection = forms.WhichCollection()
    languages = forms.text("Languages", "With commas between.", required=True, max_length=200)

    def clean_languages(self) -> list[str]:
        names = filter(None, map(str.strip, self.cleaned_data["languages"].split(",")))
        return list(dict.fromkeys(forms.Language().clean(name) for name in names))


class Launch(forms.Form):
    step = forms.whole("Step", required=True)
    agreed = forms.amount("Cost")


def steps(own: str, languages: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    gifs, frames, held_out, translate, rate, frame_study = STAGES
    others = [tag for tag in languages if tag != own]
    yield from ((gifs, {"lang": tag, "pivot": "gif"}) for tag in others)
    yield from ((frames, {"lang": tag, "pivot": "image"}) for tag in [*others, own])
    yield held_out, {"lang": own, "pivot": "image", "split": "heldout"}
    yield from ((translate, {"lang": tag, "task": "translate"}) for tag in others)
    yield from ((rate, {"lang": tag, "task": "rate"}) for tag in others)
    yield frame_study, {"lang": own, "pivot": "image", "position": "both"}


def survey(*, actor: str, collection: int, languages: list[str]) -> dict[str, Any]:
    """What each step would still publish, or why it must wait."""
    found = Collection.objects.get(pk=collection)
    listed, rows = list(steps(found.language, languages)), []
    for stage, terms in track(listed, "Pricing the stages", len(listed)):
        row: dict[str, Any] = {"stage": stage, "language": resolve(terms["lang"]).name}
        try:
            plan = planning.plan(found, terms)
        except Refused as refusal:
            row["waits"] = str(refusal)
        else:
            row |= {"tasks": len(plan.tasks), "cost": str(plan.cost), "campaign": plan.campaign.pk}
            row["currency"] = plan.campaign.currency
        rows.append(row)
    return {"steps": rows}


@page("campaigns/study/", "study", see=Role.OWNER)
def study(request: HttpRequest) -> HttpResponse:
    latest = Collection.objects.order_by("pk").last()
    if latest is None:
        raise Refused("There are no pivots yet. Run import_pivots first.")
    form = Choices({"collection": latest.pk, "languages": "Hindi, Tamil", **request.GET.dict()})
    chosen = forms.cleaned(form)
    collection, languages = chosen["collection"], chosen["languages"]
    if request.method == "POST":
        sent = forms.cleaned(Launch(request.POST))
        terms = dict(enumerate(steps(collection.language, languages))).get(sent["step"])
        if terms is None:
            raise Refused("The study has no such step.")
        if "edit" in request.POST:
            return launching.start_draft(request, collection=collection.pk, terms=terms[1])
        return launching.launch(request, collection.pk, terms[1], str(sent["agreed"]))
    rows = jobs.worked_out(
        request, "the study", survey, collection=collection.pk, languages=languages
    ).result["steps"]
    published = Campaign.objects.filter(pk__in=[row.get("campaign") for row in rows])
    glances = {glance.campaign.pk: glance for glance in overview.of(list(published))}
    stages = {title: {"about": about, "steps": [], "done": True} for title, about in STAGES.items()}
    for number, row in enumerate(rows):
        stage: dict[str, Any] = stages[row["stage"]]
        glance = glances.get(row.get("campaign"))
        stage["steps"].append(row | {"number": number, "glance": glance})
        stage["done"] &= bool(glance and not row["tasks"] and glance.done == glance.places)
    title = "The GIF paper's study"
    return render(
        request, "dashboard/study.html", title, form=form, collection=collection, stages=stages
    )
