"""Pseudonyms for the people who wrote an export's sentences."""

import hmac
from collections.abc import Iterable, Iterator

from annotations.corpora.pairs import Row
from annotations.lib.writing.rows import batches
from annotations.models import Sentence


def pseudonym(code: str, salt: str) -> str:
    return hmac.new(code.encode(), salt.encode(), "sha256").hexdigest()[:12]


def pseudonyms(sentences: Iterable[int], salt: str) -> dict[int, str]:
    """By sentence; an imported one has none. The salt may be public, since the key is not."""
    written = Sentence.objects.filter(pk__in=set(sentences), answer__isnull=False)
    return {
        pk: pseudonym(code, salt)
        for pk, code in written.values_list("pk", "answer__assignment__worker__code")
    }


def named(rows: Iterable[Row], salt: str) -> Iterator[Row]:
    for batch in batches(rows, 2_000):
        names = pseudonyms((pk for row in batch for pk in (row.first_id, row.second_id)), salt)
        for row in batch:
            yield row._replace(writers=(names.get(row.first_id), names.get(row.second_id)))
