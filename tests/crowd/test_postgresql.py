from contextlib import closing

import pytest
from django.db import close_old_connections, connection, connections

from annotations.models import Collection

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="PostgreSQL's check")


def request():
    close_old_connections()
    Collection.objects.count()
    return connection.connection.get_backend_pid()


def test_a_busy_connection_is_kept_until_the_server_ends_it(transactional_db, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", None)
    connection.close()
    (first,) = {request() for _ in range(3)}
    with closing(connections.create_connection("default")) as other, other.cursor() as cursor:
        cursor.execute("SELECT pg_terminate_backend(%s, 10000)", [first])
    assert request() != first
    connection.close()
