import fcntl
from contextlib import suppress
from pathlib import Path

import pytest
from django.db import IntegrityError, connection, transaction

from annotations.models import Collection, Pivot

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="SQLite's queue")


def others_wait():
    with Path(f"{connection.settings_dict['NAME']}-queue").open() as queue:
        try:
            fcntl.flock(queue, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


@pytest.mark.parametrize(
    "ending",
    [
        lambda: Collection.objects.create(name="committed"),
        lambda: Collection.objects.create(name=None),
        lambda: Pivot.objects.create(collection_id=404, key="fails at the commit"),
        lambda: connection.close(),
    ],
)
def test_a_turn_lasts_as_long_as_the_transaction(transactional_db, ending):
    with suppress(IntegrityError), transaction.atomic():
        with transaction.atomic():
            pass
        waited = others_wait()
        ending()
    assert waited
    assert not others_wait()
