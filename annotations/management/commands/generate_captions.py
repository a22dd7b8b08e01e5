from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.actions import systems
from annotations.lib.errors import Refused
from annotations.lib.reading import read_captions
from annotations.lib.reading.folders import media_in
from annotations.lib.reading.source import read_lines
from annotations.lib.text import clean
from annotations.lib.writing import write
from annotations.management import reading, training
from annotations.management.base import CrowdCommand, add_collection, positive
from annotations.models import Collection
from annotations.reports import captioning
from annotations.training import captions, extra, records
from annotations.training.captions import Prompt
from annotations.training.recipes import BEAMS, Captioning


class Command(CrowdCommand):
    help = "Caption pivots with a trained model, and load the captions as a system to be judged."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("model", metavar="MODEL", type=Path, help="the --output of train_captioner")
        add("--lang", action="append", help="repeatable (default: all of the model's)")
        add("--media", metavar="DIR", type=Path, help="default: a collection's pivots")
        add(
            "--split",
            choices=["train", "dev", "test", "heldout"],
            help="of the collection (default: heldout, or train if nothing is held out)",
        )
        add(
            "--source",
            metavar="FILE",
            type=Path,
            help="text to translate: lines for --mode mt; pivot, sentence rows for mmt and first4",
        )
        reading.add_pivot_list(parser)
        add("--limit", metavar="N", type=positive, help="only the first N")
        add(
            "--translator",
            metavar="MODEL",
            default="",
            help="translates TGT's captions; or PLuGS's stabilizers, for score_captions",
        )
        add("--beams", type=positive, default=BEAMS, help=f"default: {BEAMS}")
        add("--system", metavar="NAME", help="also load them into the collection under this name")
        add("--output", metavar="FILE", help="a CSV file (default: standard output)")
        add_collection(parser)
        reading.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        extra.require(*extra.MODELS)
        recipe, system = records.recipe_of(options["model"]), options["system"]
        collection = Collection.objects.named(options["collection"]) if system else None
        prompts = self.prompts(recipe, options)[: options["limit"]]

        from annotations.training import generation

        rows = generation.generate(
            options["model"],
            prompts,
            training.cache(),
            languages=training.tags(options["lang"]),
            translator_name=options["translator"],
            beams=options["beams"],
        )
        write(captions.chunks(rows), options["output"], self.stdout)
        self.say(f"Wrote {len(rows):,} captions.")
        if repaired := sum(row.repaired for row in rows):
            self.say(f"In {repaired:,} the model left out its separator, and was given it.")
        if collection:
            training.reconnect()
            stabilizers = recipe.pivot_language if recipe.approach == "plugs" else None
            for (name, tag), size in systems.load(collection, rows, system, stabilizers).items():
                self.say(f"Loaded {size:,} as the system {name}, in {tag}.")

    def prompts(self, recipe: Captioning, options: dict[str, Any]) -> list[Prompt]:
        source, folder, tag = options["source"], options["media"], recipe.pivot_language
        if recipe.reads_text != bool(source):
            advice = "Give its text with" if recipe.reads_text else "Leave out"
            raise Refused(f"This model was trained in the {recipe.mode} mode. {advice} --source.")
        if not source:
            files = media_in(folder) if folder else self.collected(options)
            if not files:
                raise Refused(f"{folder} holds no pictures or clips. Check --media.")
            return [Prompt(key, path) for key, path in files.items()]
        if not (recipe.reads_image or options["pivot_list"]):
            if options["system"]:
                raise Refused(
                    "A system's captions need pivots. Name each line's with --pivot-list."
                )
            lines = read_lines(source, options["encoding"])[0]
            return [Prompt(str(n), None, clean(line, tag)) for n, line in enumerate(lines, 1)]
        how = reading.options(options)
        texts: dict[str, str] = {}
        for row in read_captions(source, how, language=tag, pivots=options["pivot_list"]):
            texts.setdefault(row.pivot, clean(row.text, tag))
        if recipe.reads_image and not folder:
            raise Refused("This model also reads images. Give their folder with --media.")
        files = training.media_for(texts, folder) if recipe.reads_image else {}
        return [Prompt(key, files.get(key), text) for key, text in texts.items()]

    def collected(self, options: dict[str, Any]) -> dict[str, Path]:
        collection = Collection.objects.named(options["collection"])
        split = options["split"] or (
            "heldout" if collection.scenes("heldout").exists() else "train"
        )
        files, all_of_them = captioning.media(collection, split), collection.scenes(split).count()
        self.say(f"{len(files):,} of the {all_of_them:,} {split} pivots have their media here.")
        if split == "train":
            self.say(
                "A model that was trained on these will look better than it is. For a fair test, "
                "run select_pivots --hold-out before training."
            )
        return files
