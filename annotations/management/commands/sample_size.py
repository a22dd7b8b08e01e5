import json
from argparse import ArgumentParser
from typing import Any

from annotations.lib.errors import Refused
from annotations.lib.judgements import VALUES
from annotations.management.base import CrowdCommand, positive
from annotations.reports import results


class Command(CrowdCommand):
    help = "Before paying for a study: how many items it needs to show a given gain."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--gain",
            type=float,
            required=True,
            help="the smallest worth finding: points of Gain_sxs or Accept, or of the 1-5 mean",
        )
        parser.add_argument("--task", choices=list(VALUES), help="default: compare")
        parser.add_argument(
            "--like", metavar="NAME", help="take the task, and its ties or spread, from this pilot"
        )
        parser.add_argument(
            "--ties",
            type=float,
            metavar="PERCENT",
            help="compare, grade: items on which neither side comes out ahead",
        )
        parser.add_argument(
            "--spread",
            type=float,
            metavar="SD",
            help="rate: standard deviation, over pivots, of the difference between two conditions",
        )
        parser.add_argument(
            "--power", type=float, default=80, help="chance of finding the gain (default: 80%%)"
        )
        parser.add_argument("--redundancy", type=positive, metavar="N", help="raters an item")
        parser.add_argument("--json", action="store_true", help="print the plan as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotations.lib.statistics import planning

        given = {name: options[name] for name in ("task", "ties", "spread", "redundancy")}
        assumed = planning.measured(results.build(options["like"])) if options["like"] else {}
        if assumed and given["task"] not in (None, assumed["task"]):
            raise Refused(f"{options['like']} is a {assumed['task']} study. Leave out --task.")
        assumed |= {name: value for name, value in given.items() if value is not None}
        plan = planning.plan(options["gain"], power=options["power"], **assumed)
        self.stdout.write(json.dumps(plan, indent=2) if options["json"] else planning.explain(plan))
