from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from annotations.actions import ingest
from annotations.actions.ratings import import_ratings
from annotations.lib.errors import Refused
from annotations.lib.judgements import VALUES
from annotations.lib.reading import Caption, Options, Row, Table
from annotations.lib.reading.captions import PIVOT, TEXT
from annotations.lib.reading.table import parse_cell
from annotations.lib.writing import csv_chunks
from annotations.management import reading
from annotations.management.base import ACTOR, CrowdCommand, add_collection
from annotations.models import Collection
from mturk import batches


def label(text: str) -> tuple[str, str]:
    theirs, _, ours = text.rpartition("=")
    if not (theirs and ours):
        raise ArgumentTypeError("write it as LABEL=VALUE, as in 'very good=5'")
    return theirs.strip(), ours.strip()


class Command(CrowdCommand):
    help = "Import a Batch_results.csv from MTurk's website as sentences or ratings."
    stealth_options = ("actor",)  # the browser names who asked

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--task",
            choices=["describe", *VALUES],
            default="describe",
            help="describe needs the columns pivot and sentence; rate, score; compare, "
            "preference; grade, grade",
        )
        parser.add_argument("--lang", help="of the sentences")
        parser.add_argument("--pivot", choices=["gif", "image"], help="image: of the GIFs' frames")
        parser.add_argument("--skip-unknown", action="store_true", help="pass over unknown pivots")
        parser.add_argument("--name", help="what `report` will know the ratings by")
        parser.add_argument(
            "--label",
            action="append",
            type=label,
            metavar="LABEL=VALUE",
            help="what one of the file's own labels means; repeatable",
        )
        add_collection(parser)
        reading.add_arguments(parser)

    def handle(self, **options: Any) -> None:
        task, how = options["task"], reading.options(options)
        needed = "lang" if task == "describe" else "name"
        if not options[needed]:
            raise Refused(f"--task {task} needs --{needed}.")
        answer = "sentence" if task == "describe" else VALUES[task][0]
        table = batches.read(options["file"], how, answer)
        if task == "describe":
            self.sentences(table, options)
        else:
            self.ratings(table, options)

    def sentences(self, table: Table[Row], options: dict[str, Any]) -> None:
        if "pivot" not in table.layout.columns:
            raise Refused("Say which input is the pivot, with --column pivot=HEADING.")
        captions, problems = [], []
        for row in table:
            try:
                key, text = parse_cell(PIVOT, row["pivot"]), parse_cell(TEXT, row["sentence"])
                captions.append(Caption(row.line, key or "", text))
            except ValueError as error:
                problems.append((row.line, str(error)))
        table.layout.refuse(problems)
        result = ingest.add_sentences(
            Collection.objects.named(options["collection"]),
            Table(captions, table.layout),
            language=options["lang"],
            condition=options["pivot"],
            skip_unknown=options["skip_unknown"],
            actor=options.get("actor", ACTOR),
        )
        self.say(str(result))

    def ratings(self, table: Table[Row], options: dict[str, Any]) -> None:
        task = options["task"]
        batches.relabel(table, VALUES[task], dict(options["label"] or []))
        header = [name for name in table.layout.columns if name != "status"]
        with TemporaryDirectory() as folder:
            plain = Path(folder, f"{options['file'].stem[:100]} (an item a line).csv")
            rows = ([row[name] for name in header] for row in table)
            plain.write_bytes(b"".join(csv_chunks(header, rows)))
            try:
                ratings, _ = import_ratings(
                    plain,
                    kind=task,
                    name=options["name"],
                    actor=options.get("actor", ACTOR),
                    options=Options(header=True),
                )
            except Refused as error:
                hint = "\nGive the file's own labels values with --label." * (
                    " is not " in str(error)
                )
                raise Refused(f"{error}{hint}") from None
        self.say(f"{table.layout}\nImported {ratings.size:,} ratings as {ratings.name}.")
