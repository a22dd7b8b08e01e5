from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.actions.installation.translations import import_file, undo
from annotations.forms.reading import Reading
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.writing import write
from annotations.management import flags
from annotations.management.base import ACTOR, CrowdCommand
from annotations.reports.installation import page_texts, translations


class Command(CrowdCommand):
    help = "Translate the worker pages in one file, or list what is still in English."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--lang", required=True, help="a language's tag or name")
        way = parser.add_mutually_exclusive_group()
        way.add_argument(
            "--output", type=Path, metavar="FILE", help="write a .csv or .po to fill in"
        )
        way.add_argument("--import", type=Path, metavar="FILE", help="read it back, also as .xlsx")
        way.add_argument("--undo", action="store_true", help="take back the last change")
        flags.add(parser, Reading.base_fields)

    def handle(self, *args: Any, **options: Any) -> None:
        language, output = resolve(options["lang"]), options["output"]
        if output:
            if output.suffix.lower() not in translations.FORMATS:
                raise Refused(f"End the name {output} with .csv for a spreadsheet, or with .po.")
            if output.exists():
                raise Refused(f"{output} exists and may hold someone's work. Give another name.")
            write(translations.FORMATS[output.suffix.lower()](language.tag), output, self.stdout)
            self.say(
                f"Wrote {output}. Fill in the translations, then run "
                f"`translate_pages --lang {language.tag} --import {output}`."
            )
        elif path := options["import"]:
            changed = import_file(language.tag, path, actor=ACTOR, options=flags.reading(options))
            self.say(f"Changed {changed} of the texts. Workers see them at once.")
        elif options["undo"]:
            self.say(f"Put back {undo(language.tag, actor=ACTOR)} of the texts.")
        left = translations.untranslated(language.tag)
        if not (output or options["import"] or options["undo"]):
            for phrase in left:
                self.stdout.write(phrase.english)
        total = len(page_texts.phrases(language.tag))
        self.say(f"{language.name}: {len(left)} of {total} texts are still in English.")
        if left and not output:
            self.say(
                f"--output {language.tag}.csv writes the file to fill in."
                " The admin's Languages page does the same in the browser."
            )
