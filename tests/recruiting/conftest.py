import pytest

from tests.fakes.fixtures import mturk_server, mturk_wire, no_backoff, prolific_wire  # noqa: F401
from tests.recruiting.drivers import ByLink, OnMTurk, OnProlific


@pytest.fixture
def link(collection):
    return ByLink(collection)


@pytest.fixture
def mturk(collection, mturk_wire):  # noqa: F811
    return OnMTurk(collection, mturk_wire)


@pytest.fixture
def prolific(collection, prolific_wire):  # noqa: F811
    return OnProlific(collection, prolific_wire)


@pytest.fixture(params=["link", "mturk", "prolific"])
def any_recruiter(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["mturk", "prolific"])
def market(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def holding(monkeypatch):
    monkeypatch.setattr(
        "annotations.actions.quality.screening.flags", lambda *_: [{"signal": "odd"}]
    )
