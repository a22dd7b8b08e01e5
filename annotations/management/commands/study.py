import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from annotations.actions.studies import (
    creating,
    final_report,
    launching,
    progress,
    stage_terms,
    steering,
)
from annotations.forms.fields import Form
from annotations.forms.studies import (
    Adoption,
    Launch,
    NewStudy,
    Skipping,
    StageChange,
    StudyChange,
    StudyDeletion,
)
from annotations.jobs import studies
from annotations.lib import advice
from annotations.lib.errors import Refused
from annotations.management import flags, reporting
from annotations.management.base import ACTOR, CrowdCommand
from annotations.models import Study
from annotations.recruiters import link
from annotations.reports.studies.plans import PLANS

# Each one's form, and its help if the form has none.
ACTIONS: dict[str, tuple[type[Form], str]] = {
    "create": (NewStudy, ""),
    "show": (Form, "Show its stages, its money, and where its pivots and sentences have got to."),
    "advance": (Launch, ""),
    "run": (Form, "Agree to the budget. Sync then launches each stage when it is ready."),
    "hold": (Form, "Go back to launching by hand."),
    "change": (StudyChange, ""),
    "change_stage": (StageChange, ""),
    "skip": (Skipping, ""),
    "adopt": (Adoption, ""),
    "delete": (StudyDeletion, ""),
    "report": (Form, "Give its one report: cost, pairs, and its stages' statistics."),
}


class Command(CrowdCommand):
    help = "Create, show and advance a study: a plan with one budget and one link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
        for action, (form, about) in ACTIONS.items():
            about = about or form.__doc__ or ""
            own = actions.add_parser(action, help=about, description=about)
            if action != "create":
                many = "?" if action == "show" else None
                own.add_argument("study", nargs=many, help="its name")
            by_place = {"create": ["name"], "adopt": ["campaign"]}.get(action, ["stage"])
            flags.add(own, form.base_fields, by_place)
            if action in ("advance", "run"):
                own.add_argument(
                    "--yes", action="store_true", help="commit the money without asking"
                )
            if action == "show":
                own.add_argument("--json", action="store_true")
            if action == "report":
                reporting.add_arguments(own)

    def handle(self, *, action: str, **options: Any) -> None:
        form = ACTIONS[action][0]
        for name in ("lang", "reward"):  # repeated, or with commas between
            if isinstance(options.get(name), list):
                options[name] = ",".join(options[name])
        try:
            self.do(action, options, flags.values(form, options))
        except Refused as refusal:
            if refusal.field not in form.base_fields.keys() - {"name", "stage", "campaign"}:
                raise
            raise CommandError(advice.explain(refusal)) from refusal  # at this action's flag

    def do(self, action: str, options: dict[str, Any], values: dict[str, Any]) -> None:
        if action == "create":
            study = creating.create(actor=ACTOR, **values)
            self.say(describe(study))
            self.say(f"Nothing is launched yet. Next: study run {study}, or study advance {study}.")
            if stage_terms.has_link(study):
                self.stdout.write(study.url)
            return None
        if action == "show":
            return self.show(options["study"], options["json"])
        study = Study.objects.named(options["study"])
        if action == "report":
            return reporting.printer(options, self.stdout)(final_report.build(study))
        if action == "advance":
            costs = launching.due(study, **values)
            if (cost := sum(costs.values())) and not options["yes"]:
                self.ask(f"Commit {cost} {study.currency} to {', '.join(map(str, costs))}?")
            lines = studies.launch(actor=ACTOR, study=study.pk, agreed=str(cost), **values)["lines"]
        elif action == "run":
            if not options["yes"]:
                self.ask(f"Let {study} commit up to {study.budget} {study.currency}?")
            lines = studies.agree(actor=ACTOR, study=study.pk, agreed=str(study.budget))["lines"]
        elif action == "hold":
            lines = launching.hold(study, actor=ACTOR)
        else:
            lines = getattr(steering, action)(study, actor=ACTOR, **values)
        if action in ("advance", "run") and stage_terms.has_link(study):
            lines += filter(None, [f"The workers' link: {study.url}", link.sharing_advice()])
        return self.say("\n".join(lines))

    def show(self, name: str | None, as_json: bool) -> None:
        chosen = [Study.objects.named(name)] if name else Study.objects.order_by("pk")
        if as_json:
            records = [{"study": s.name, "url": s.url, **progress.of(s)} for s in chosen]
            self.stdout.write(json.dumps(records[0] if name else records, indent=2))
        elif chosen:
            self.stdout.write("\n\n".join(map(describe, chosen)))
        else:
            self.say("There are no studies yet. Run study create next.")


def describe(study: Study) -> str:
    now = progress.of(study)
    how = "finished" if now["finished"] else "run by sync" if study.automatic else "launched by you"
    lines = [
        f"{study}: {PLANS[study.plan].label}, on {study.collection}; {how}",
        f"  money  {now['spent']} spent; estimate {now['estimate']}; budget {now['budget']} "
        f"{study.currency}",
        *[f"  link   {study.url}"] * stage_terms.has_link(study),
        "",
    ]
    width = max(len(stage["name"]) for stage in now["stages"])
    for stage in now["stages"]:
        cost = stage["estimate"] if stage["reward"] else ""
        done = f"{stage['done']:,} of {stage['places']:,} done" if stage["places"] else ""
        lines.append(f"  {stage['name']:<{width}}  {stage['state']:<7}  {cost:>9}  {done}".rstrip())
        lines += [f"    {note}" for note in stage["notes"]]
    lines.append("")
    for row in now["picture"]:
        parts = ", ".join(f"{part['number']:,} {part['label']}" for part in row["parts"])
        lines.append(f"  {row['label']}: {parts}")
    lines += [f"  ! {now['shortfall']}"] * bool(now["shortfall"])
    lines += [
        f"  ! {one['campaign']} fits {one['stage']}. Run study adopt {study} {one['campaign']}."
        for one in now["adoptable"]
    ]
    return "\n".join(lines)
