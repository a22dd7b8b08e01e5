"""The two stand-ins as fixtures. Import them into a conftest.py."""

import pytest

from mturk.sandbox.market import Market
from mturk.sandbox.server import Sandbox
from tests.fakes import prolific
from tests.fakes.faults import serve


@pytest.fixture
def no_backoff(monkeypatch):
    """The clients retry as often as ever, but do not wait between tries."""
    monkeypatch.setenv("AWS_RETRY_MODE", "standard")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)
    # The client outlives a test, and would stop retrying after so many failures.
    monkeypatch.setattr("botocore.retries.quota.RetryQuota.acquire", lambda *_: True)
    monkeypatch.setattr("urllib3.Retry.get_backoff_time", lambda _: 0)


@pytest.fixture(scope="session")
def mturk_server():
    # One address for the session, since making a boto3 client is slow.
    with serve(None) as wire:
        yield wire


@pytest.fixture
def mturk_wire(mturk_server, settings, no_backoff):
    mturk_server.site = Sandbox(Market())
    mturk_server.calls.clear()
    settings.MTURK_ENDPOINT_URL = mturk_server.url
    yield mturk_server
    mturk_server.heal()


@pytest.fixture
def prolific_wire(settings, no_backoff):
    with serve(prolific.Prolific()) as wire:
        settings.PROLIFIC_API_URL = f"{wire.url}/api/v1"
        settings.PROLIFIC_TOKEN = prolific.TOKEN
        yield wire
