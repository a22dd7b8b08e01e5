import shutil

import pytest

from crowd.home import secret_key
from tests.operations.installation import Installation


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("migrated"))
    installation.run("check_data")
    return installation.home


@pytest.fixture
def laptop(migrated_home, tmp_path):
    """An empty installation on SQLite."""
    return Installation(shutil.copytree(migrated_home, tmp_path / "home"))


@pytest.fixture
def new_home(settings, tmp_path):
    """For this process, so that a restore leaves the other tests' key and translations alone."""
    settings.CROWD_HOME = tmp_path / "new-home"
    secret_key(settings.CROWD_HOME)
    return settings.CROWD_HOME
