from argparse import ArgumentParser
from typing import Any

from annotations.actions.corpora.freezing import freeze
from annotations.corpora import exports, frozen
from annotations.corpora.one_language import FORMATS, Sentences
from annotations.corpora.pairs import Pairs
from annotations.corpora.recipes import make_recipe
from annotations.corpora.releases import About
from annotations.forms.corpora import Export, OneLanguage, Pairing, Part, StoredExport
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.writing.output import write
from annotations.management import flags
from annotations.management.base import ACTOR, FormCommand, add_collection
from annotations.models import Collection


class Command(FormCommand):
    form = Export
    shapes = {
        "pair": {"required": False},
        "format": {"help": "default: from the --output name, else csv"},
    }

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_collection(parser)
        parser.add_argument(
            "--output",
            metavar="FILE",
            help="a folder or a .zip for text, tmx and release (default: standard output)",
        )
        stored = parser.add_mutually_exclusive_group()
        stored.add_argument("--freeze", metavar="NAME", help="also keep these pairs under a name")
        stored.add_argument("--lang", help=str(OneLanguage.base_fields["lang"].help_text))
        stored.add_argument("--corpus", metavar="NAME", help="write a frozen or imported corpus")

    def handle(self, **options: Any) -> None:
        if not (options["pair"] or options["corpus"] or options["lang"]):
            raise Refused("Name the two languages, as in --pair hi-en, or a --corpus or a --lang.")
        options["format"] = options["format"] or exports.format_of(options["output"])
        if options["lang"]:
            self.one_language(options)
            return
        values = flags.values(StoredExport if options["corpus"] else Export, options)
        format, about = values.pop("format"), About(*values.pop("about"))
        pairs: Pairs
        if options["corpus"]:
            for name in Pairing.base_fields:
                if name not in Part.base_fields and options[name] is not None:
                    raise Refused(f"A corpus keeps its pairs. Leave out {option(name)}.")
            pairs = frozen.Frozen(frozen.named(options["corpus"]), **values)
        else:
            collection = Collection.objects.named(options["collection"])
            values.setdefault("split", exports.usual_split(format))
            pairs = Pairs(collection, make_recipe(collection, **values))
            if options["freeze"]:
                corpus = freeze(collection, pairs.recipe, options["freeze"], actor=ACTOR)
                self.say(f"Frozen. Write it again with --corpus {corpus}.")
                pairs = frozen.Frozen(corpus)
        written = exports.save(pairs, format, options["output"], about=about, stdout=self.stdout)
        self.say(pairs.summary())
        for path in written:
            if path.suffix != ".flac":
                self.say(f"Wrote {path}")
        if format == "release" and not (about.license and about.pivot_terms):
            self.say("Before sharing it, state its terms with --license and --pivot-terms.")

    def one_language(self, options: dict[str, Any]) -> None:
        for name in Export.base_fields:
            if name not in OneLanguage.base_fields and options[name] is not None:
                raise Refused(f"{option(name)} is for pairs, so it cannot go with --lang.")
        if options["format"] not in FORMATS:
            raise Refused(f"With --lang, --format is one of {', '.join(FORMATS)}.")
        values = flags.values(OneLanguage, options)
        exports.check_not_terminal(format := values.pop("format"), options["output"], self.stdout)
        sentences = Sentences(Collection.objects.named(options["collection"]), **values)
        write(sentences.download(format).chunks, options["output"], self.stdout)
        self.say(sentences.summary())
