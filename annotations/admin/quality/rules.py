"""Editing what a sentence must be to be accepted."""

from dataclasses import asdict

from django import forms as fields
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotations.actions.quality import rules
from annotations.admin import forms
from annotations.admin.site import actor, back, page
from annotations.models.roles import Role
from annotations.reports.quality.presets import preset


class Rules(forms.Form):
    min_length = forms.whole("Shortest", least=1, required=True)
    max_length = forms.whole("Longest", least=1, required=True)
    unit = forms.choice("Counted in", {"words": "Words", "characters": "Characters"})
    max_characters = forms.whole("Most characters", least=1, required=True)
    script = forms.text(
        "Script", "Its four-letter code, such as Deva. To allow several: Olck Deva.", required=True
    )
    min_script_share = fields.FloatField(
        label="Share of letters in that script", min_value=0, max_value=1, help_text="From 0 to 1."
    )
    abbreviations = forms.text(
        "Abbreviations", "Words whose full stop ends no sentence, with spaces between.",
        max_length=2000,
    )  # fmt: skip
    one_sentence = forms.tick("Only one sentence")
    allow_digits = forms.tick("Allow digits")
    allow_repeats = forms.tick("Allow the same sentence twice in a task")

    def clean_abbreviations(self) -> list[str]:
        return self.cleaned_data["abbreviations"].split()


@page("languages/rules/", "rules", see=Role.OWNER)
def edit(request: HttpRequest) -> HttpResponse:
    if not request.GET.get("lang"):
        return redirect("admin:translations")
    usual = preset(request.GET["lang"])
    initial = asdict(usual.rules) | {"abbreviations": " ".join(usual.rules.abbreviations)}
    with forms.asking(
        request, Rules, f"{usual.language.name} sentence rules", "Save",
        lead="For new campaigns. A campaign keeps the rules that it began with.",
        arguments={"initial": initial},
    ) as data:  # fmt: skip
        changed = rules.save(usual.language.tag, data, actor=actor(request))
        return back(request, f"Rules changed: {len(changed)}.")
