import io

import pytest
from django.core.management import call_command


@pytest.fixture(autouse=True)
def media_root(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "stored-media"


@pytest.fixture
def crowd(db):
    """Run a command as typed; returns what it wrote as (standard output, standard error)."""

    def run(*words):
        out, err = io.StringIO(), io.StringIO()
        call_command(*map(str, words), stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return run
