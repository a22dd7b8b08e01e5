"""Load a captioner's output as systems, which compare and grade campaigns then show."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction

from annotations.actions.content import ingest
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.reading import Caption, Layout, Table
from annotations.models import Collection, Sentence
from annotations.training.captions import Generated


@transaction.atomic
def load(
    collection: Collection, rows: Sequence[Generated], name: str, stabilizer_language: str | None
) -> dict[tuple[str, str], int]:
    """Returns how many captions each system has in each language.

    A multilingual model writes a stabilizer for each language, so each of those is a system.
    """
    systems: dict[tuple[str, str], list[Caption]] = defaultdict(list)
    for line, row in enumerate(rows, 2):
        systems[name, row.language].append(Caption(line, row.pivot, row.caption))
        if row.stabilizer and stabilizer_language:
            system = f"{name}-stabilizer-{row.language}"
            systems[system, stabilizer_language].append(Caption(line, row.pivot, row.stabilizer))
    for (system, language), captions in systems.items():
        stored = Sentence.objects.filter(
            pivot__collection=collection, system=system, language=language
        ).values("pivot_id")
        before, pivots = stored.count(), stored.distinct().count()
        table = Table(captions, Layout("the captions", "generated"))
        ingest.add_sentences(
            collection, table, language=language, system=system, trust_language=True
        )
        if stored.count() - before > stored.distinct().count() - pivots:
            raise Refused(
                f"The system {system} already has other captions for these pivots, so none were "
                f"loaded. Choose another {option('system')}.",
                field="system",
            )
    return {key: len(captions) for key, captions in systems.items()}
