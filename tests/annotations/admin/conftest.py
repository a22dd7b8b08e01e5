import pytest

from tests.annotations.admin import desk


@pytest.fixture
def owner(db):
    return desk.Desk()


@pytest.fixture
def study(owner, collection):
    return desk.furnish(owner, collection)
