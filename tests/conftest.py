import gc
import io
import shutil

import pytest
from django.core.management import call_command
from django.db import connection

from tests import builders

# Whole installations and large sweeps. `make test` leaves them to `make test-slow`.
SLOW = (
    "tests/annotations/api/test_generated.py",
    "tests/annotations/demo/test_demo.py::test_the_demo_collects",
    "tests/annotations/jobs/test_upgrade.py",
    "tests/annotations/management/test_serve.py",
    "tests/benchmarks/",
    "tests/browser/test_any_language.py",
    "tests/browser/test_api_docs.py",
    "tests/browser/test_kinds.py::test_each_kind",
    "tests/browser/test_marketplaces.py",
    "tests/browser/test_mishaps.py",
    "tests/browser/test_offline.py",
    "tests/browser/test_review_by_phone.py",
    "tests/browser/test_speech.py",
    "tests/browser/test_studies.py",
    "tests/browser/test_reviewing.py",
    "tests/browser/test_translation_editor.py",
    "tests/browser/test_typing.py::test_the_tuning_sentences",
    "tests/operations/",
    "tests/recruiting/test_faults.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker("slow")
    # Or each full collection walks every library that the tests have imported.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


@pytest.fixture(autouse=True)
def media_root(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "stored-media"


@pytest.fixture(autouse=True)
def no_heartbeat_in_a_transaction(request, monkeypatch):
    """A job's heartbeat has a connection of its own, which would wait for the test's to commit."""
    if "db" in request.fixturenames and "transactional_db" not in request.fixturenames:
        monkeypatch.setattr("annotations.jobs.queue._beat", lambda job, finished: None)


@pytest.fixture(autouse=True)
def no_unfinished_erasure(settings):
    """An erasure that had to wait must not go on in the next test's sync."""
    home = settings.CROWD_HOME
    yield
    (home / "unfinished-erasure").unlink(missing_ok=True)


@pytest.fixture
def crowd(db):
    """Run a command as typed; returns what it wrote as (standard output, standard error)."""

    def run(*words):
        out, err = io.StringIO(), io.StringIO()
        call_command(*map(str, words), stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return run


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    # On SQLite each xdist process already has a home of its own.
    if connection.vendor == "postgresql":
        request.getfixturevalue("django_db_modify_db_settings_xdist_suffix")


@pytest.fixture
def collection(db, tmp_path):
    """Ten GIFs with three English descriptions each."""
    return builders.collection(tmp_path / "gifs")


@pytest.fixture
def own_translations(settings):
    """The folder of the user's own translations, removed afterwards."""
    yield settings.CROWD_HOME / "locale"
    shutil.rmtree(settings.CROWD_HOME / "locale", ignore_errors=True)
