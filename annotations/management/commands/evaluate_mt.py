import re
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from annotations.actions.evaluations import save
from annotations.lib.errors import Refused
from annotations.management import reading, reporting
from annotations.management.base import ACTOR, CrowdCommand, add_collection, count, positive
from annotations.management.training import fraction, overridden, reconnect
from annotations.models import Collection
from annotations.reports import evaluations
from annotations.reports.corpora import language_pair
from annotations.training import cells, extra
from annotations.training.recipes import FineTuning

SETTINGS: dict[str, Any] = {
    "model": str,
    "learning_rate": fraction,
    "dropout": fraction,
    "epochs": positive,
    "patience": positive,
    "batch": positive,
    "beams": positive,
    "seed": count,
}


class Command(CrowdCommand):
    help = "Fine-tune a translation model on growing parts of a corpus, and score each."
    stealth_options = ("actor", "show")

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", metavar="FILE", nargs="*", type=Path, help="exported corpora (--split all)")
        add("--pair", required=True, help="the two languages, as in hi-en")
        add_collection(parser)
        add("--corpus", metavar="NAME", action="append", help="a stored corpus; repeatable")
        for split in cells.SPLITS:
            add(
                f"--{split}",
                metavar=("NAME", "FILE"),
                nargs="+",
                action="append",
                help=f"a {split} set: its name, then one table or two aligned files; repeatable",
            )
        add("--name", help="of the results (default: the pair and the model)")
        add("--sizes", metavar="N", type=count, nargs="+", default=cells.SIZES, help="0: untuned")
        add("--one-way", action="store_true", help="only from the first language to the second")
        add("--dry-run", action="store_true", help="list the cells and train nothing")
        for flag, kind in SETTINGS.items():
            default = getattr(FineTuning, flag)
            add(f"--{flag.replace('_', '-')}", type=kind, help=f"default: {default}")
        reporting.add_arguments(parser)
        reading.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["dry_run"]:
            extra.require(*extra.MODELS)
        show = reporting.printer(options, self.stdout)
        languages, recipe = language_pair(options["pair"]), overridden(FineTuning(), options)
        model = re.sub(r"[^a-zA-Z0-9.]+", "-", Path(recipe.model).name)
        name = options["name"] or "-".join([*languages, model])[:100]
        evaluations.path(name)  # refuses a bad name before the training, not after
        planned, left_out = cells.plan(
            self.pairs(languages, options),
            languages,
            options["sizes"],
            recipe.seed,
            both_ways=not options["one_way"],
        )
        if options["dry_run"]:
            self.stdout.write("\n".join(map(str, planned)))
            return

        from annotations.training import finetuning

        done: list[dict[str, Any]] = []
        about = {"recipe": asdict(recipe), "planned": len(planned), "left_out": left_out}
        for outcome in finetuning.run(planned, recipe, evaluations.root() / "cells"):
            done.append(outcome)
            reconnect()
            save(name, about | {"cells": done}, actor=options.get("actor", ACTOR))
        show(evaluations.report(name))
        self.say(f"Saved as {name}, which the results page shows.")

    def pairs(self, languages: tuple[str, str], options: dict[str, Any]) -> list[cells.Pair]:
        how = reading.options(options)
        pairs = [pair for file in options["files"] for pair in cells.read([file], languages, how)]
        for split in cells.SPLITS:
            for name, *files in options[split] or ():
                if not files:
                    raise Refused(f"Give a name and then files, as in --{split} mine {name}.")
                pairs += cells.read([Path(file) for file in files], languages, how, name, split)
        pairs += evaluations.stored(options["corpus"] or (), languages)
        if options["collection"] or not (options["files"] or options["train"] or options["corpus"]):
            pairs += evaluations.collected(
                Collection.objects.named(options["collection"]), languages
            )
        return pairs
