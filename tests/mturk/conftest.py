from tests.fakes.fixtures import mturk_server, mturk_wire, no_backoff  # noqa: F401
