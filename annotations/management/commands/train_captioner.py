from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.management import reading, training
from annotations.management.base import CrowdCommand, add_collection, count, positive
from annotations.models import Collection
from annotations.reports import captioning
from annotations.training import examples, extra
from annotations.training.recipes import APPROACHES, MODES, SIZES, Captioning, Vision


class Command(CrowdCommand):
    help = "Train a PLuGS, TTG or TGT captioner on files or on a collection's sentences."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "files",
            metavar="FILE",
            nargs="*",
            type=Path,
            help="a table, or aligned files, the pivot language's first (default: a collection)",
        )
        add("--output", metavar="DIR", type=Path, required=True, help="the model's folder")
        add("--lang", action="append", help="of the captions; repeat it for a multilingual model")
        add("--pivot-lang", help="of the gold captions (default: the collection's, else en)")
        add("--approach", choices=APPROACHES, default="plugs", help="default: plugs")
        add("--mode", choices=list(MODES), default="caption", help="default: caption")
        add("--translator", metavar="MODEL", default="", help="translates the gold captions")
        add("--media", metavar="DIR", type=Path, help="the files' pivots (default: a collection's)")
        add("--dev", metavar="FILE", nargs="+", type=Path, help="default: 5%% of the pivots")
        add("--dev-pivot-list", metavar="LIST", type=Path, help="--pivot-list for --dev")
        reading.add_pivot_list(parser)
        add_collection(parser)
        add("--size", choices=list(SIZES), default="small", help="default: small")
        add("--steps", type=positive, help="shorten or lengthen the size's schedule")
        add("--batch", type=positive, help="default: the size's")
        add("--learning-rate", type=training.fraction, help="default: the size's")
        add("--dropout", type=training.fraction, help="default: the size's")
        add("--encoder", metavar="MODEL", help=f"of images (default: {Vision.encoder})")
        add("--detector", metavar="MODEL", help=f"of objects, or '' (default: {Vision.detector})")
        add("--seed", type=count, default=0, help="default: 0")
        reading.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        extra.require(*extra.MODELS)
        files, how = options["files"], reading.options(options)
        collection = None if files else Collection.objects.named(options["collection"])
        size = SIZES[options["size"]]
        recipe = Captioning(
            training.tags(options["lang"]),
            options["approach"],
            options["mode"],
            resolve(options["pivot_lang"] or (collection.language if collection else "en")).tag,
            training.overridden(size.lasting(options["steps"] or size.steps), options),
            training.overridden(Vision(), options),
            options["translator"],
            options["seed"],
        )
        if collection:
            rows = captioning.examples(collection, recipe)
        else:
            rows = examples.read(files, recipe, how, options["pivot_list"])
        if options["dev"]:
            dev = examples.read(options["dev"], recipe, how, options["dev_pivot_list"])
            rows += [row._replace(split="dev") for row in dev]
        media = self.media(rows, options) if recipe.reads_image else {}
        if recipe.reads_image:
            rows = [row for row in rows if row.pivot in media]

        from annotations.training import captioner

        record = captioner.train(rows, media, recipe, options["output"], training.cache())
        best = min(record["dev"], key=lambda entry: entry["loss"])
        self.say(
            f"{options['output']} holds the model, trained on {record['examples']:,} examples. Its "
            f"dev loss is {best['loss']:.3f}, at step {best['step']:,}. Next: generate_captions."
        )

    def media(self, rows: list[examples.Example], options: dict[str, Any]) -> dict[str, Path]:
        pivots = dict.fromkeys(row.pivot for row in rows)
        if options["media"]:
            return training.media_for(pivots, options["media"])
        if not Collection.objects.exists():
            raise Refused("Give the images' folder with --media, or use --mode mt for text alone.")
        media = captioning.media(Collection.objects.named(options["collection"]))
        if missing := len(pivots.keys() - media.keys()):
            self.say(
                f"Leaving out {missing:,} of {len(pivots):,} pivots, which have no media here."
            )
        return media
