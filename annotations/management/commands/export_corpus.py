from argparse import ArgumentParser
from typing import Any

from annotations.actions.corpora import freeze
from annotations.lib.errors import Refused
from annotations.management import recipes
from annotations.management.base import ACTOR, CrowdCommand, add_collection
from annotations.models import Collection
from annotations.reports import exports, frozen
from annotations.reports.corpora import Pairs
from annotations.reports.releases import About


class Command(CrowdCommand):
    help = "Write the sentence pairs of two languages."

    def add_arguments(self, parser: ArgumentParser) -> None:
        recipes.add_arguments(parser)
        add_collection(parser)
        parser.add_argument(
            "--format", choices=exports.FORMATS, help="default: from the --output name, else csv"
        )
        parser.add_argument(
            "--output",
            metavar="FILE",
            help="a folder or a .zip for text, tmx and release (default: standard output)",
        )
        stored = parser.add_mutually_exclusive_group()
        stored.add_argument("--freeze", metavar="NAME", help="also keep these pairs under a name")
        stored.add_argument("--corpus", metavar="NAME", help="write a frozen or imported corpus")
        card = parser.add_argument_group("a release's dataset card")
        card.add_argument("--license", default="", metavar="ID", help="such as cc-by-4.0")
        card.add_argument(
            "--pivot-terms",
            default="",
            metavar="TEXT",
            help="where the pivots and their descriptions are from, and on what terms",
        )
        card.add_argument(
            "--ratings",
            action="append",
            metavar="NAME",
            help="a rating campaign or imported set to quote (default: this pair's campaigns)",
        )

    def handle(self, **options: Any) -> None:
        format = options["format"] or exports.format_of(options["output"])
        about = About(options["license"], options["pivot_terms"], options["ratings"] or [])
        if format != "release" and about != About():
            raise Refused("--license, --pivot-terms and --ratings go with --format release.")
        pairs = self.stored(options) if options["corpus"] else self.current(options, format)
        written = exports.save(pairs, format, options["output"], about=about, stdout=self.stdout)
        self.say(pairs.summary())
        for path in written:
            self.say(f"Wrote {path}")
        if format == "release" and not (about.license and about.pivot_terms):
            self.say("Before sharing it, state its terms with --license and --pivot-terms.")

    def current(self, options: dict[str, Any], format: str) -> Pairs:
        if not options["pair"]:
            raise Refused("Name the two languages, as in --pair hi-en, or a --corpus.")
        collection = Collection.objects.named(options["collection"])
        recipe = recipes.recipe(collection, options, exports.usual_split(format))
        if not options["freeze"]:
            return Pairs(collection, recipe)
        corpus = freeze(collection, recipe, options["freeze"], actor=ACTOR)
        self.say(f"Frozen. Write it again with --corpus {corpus}.")
        return frozen.Frozen(corpus)

    def stored(self, options: dict[str, Any]) -> Pairs:
        flags = ArgumentParser()
        recipes.add_arguments(flags)
        for name, default in vars(flags.parse_args([])).items():
            if name not in ("split", "pivot") and options[name] != default:
                raise Refused(f"A corpus keeps its pairs. Leave out --{name.replace('_', '-')}.")
        return frozen.Frozen(frozen.named(options["corpus"]), options["split"], options["pivot"])
