from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.corpora import releases, speech_exports
from annotations.forms.speech import RecordingsExport
from annotations.lib.writing.output import write
from annotations.management.base import FormCommand, add_collection
from annotations.models import Collection


class Command(FormCommand):
    form = RecordingsExport

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_collection(parser)
        parser.add_argument(
            "--output", metavar="DIR", type=Path, required=True, help="a folder or a .zip"
        )

    def handle(self, output: Path, **options: Any) -> None:
        collection = Collection.objects.named(options["collection"])
        export = speech_exports.Export(collection, **self.values(options))
        if output.suffix.lower() == ".zip":
            write(export.chunks(), output)
        else:
            releases.save(export.files(), output)
        self.say(f"{export.speech.summary()}\nWrote {output}")
