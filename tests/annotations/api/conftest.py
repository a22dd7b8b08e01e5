from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotations.actions.corpora import freezing
from annotations.actions.installation import accounts, job_files, tokens
from annotations.actions.money import payees, payout_sheets
from annotations.actions.studies import creating
from annotations.actions.work import workers
from annotations.corpora.recipes import Recipe
from annotations.jobs import queue
from annotations.models import Control, DictionaryEntry, Import, Job, Pivot
from annotations.models.postings import Posting, Submission
from annotations.models.roles import Role
from tests import builders, voices

PAYEE = "asha@examplebank"


class Script:
    """A client with a token, which checks each status and returns the JSON or the bytes."""

    def __init__(self, role, **more):
        self.user = accounts.create(str(role), "", role, actor="test", **more)
        self.token = tokens.issue(self.user, "test", actor="test")
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})

    def get(self, path, status=200, **query):
        return self._read(self.client.get(f"/api/{path}/", query), status)

    def post(self, path, status=200, **body):
        return self._read(self.client.post(f"/api/{path}/", body, "application/json"), status)

    def upload(self, path, status=202, **parts):
        return self._read(self.client.post(f"/api/{path}/", parts), status)

    def rows(self, path, **query):
        return self.get(path, **query)["results"]

    def run(self, path, **body):
        return self.finish(self.post(path, 202, **body))

    def finish(self, job, state="done"):
        queue.run_queued()
        queue.run_training()
        job = self.client.get(urlsplit(job["url"]).path).json()
        assert job["state"] == state, job
        return job["result"] if state == "done" else job["error"]

    def _read(self, response, status):
        body = response.getvalue()
        assert response.status_code == status, body
        return response.json() if response["Content-Type"] == "application/json" else body


def file(name, text, encoding="utf-8"):
    return SimpleUploadedFile(name, text.encode(encoding))


@pytest.fixture
def owner(db):
    yield Script(Role.OWNER)
    job_files.clear()


@pytest.fixture
def study(owner, collection):
    """One row of everything, by its resource's name."""
    campaign = builders.publish(collection, per_task=2)
    worker = builders.worker("Asha")
    payees.set_payee(worker, PAYEE)
    assignment = builders.complete(campaign, worker)
    builders.complete(campaign, workers.invite(["Ravi"], actor="test", cash=True)[0])
    payout_sheets.cancel(sheet := payout_sheets.make(actor="test"), actor="test")
    spoken = builders.publish(collection, answer="speech", limit=1, reward=0)
    posting = Posting.objects.create(campaign=campaign)
    job = queue.start("Sync", "sync_hits", actor="owner")
    Job.objects.update(state="done", result={"file": job_files.keep("a.txt", [b"text"])})
    return {
        "collections": collection,
        "pivots": Pivot.objects.first(),
        "sentences": assignment.answers.first().sentences.get(),
        "recordings": voices.complete(spoken).recordings.get(),
        "controls": Control.objects.create(kind="rate", expected={"at_least": 4}),
        "studies": creating.create(actor="test", plan="gif-paper", lang=["hi"]),
        "campaigns": campaign,
        "assignments": assignment,
        "workers": worker,
        "payments": assignment.payments.get(),
        "sheets": sheet,
        "submissions": Submission.objects.create(
            posting=posting, remote_id="S1", status="submitted"
        ),
        "corpora": freezing.freeze(collection, Recipe(("hi", "en")), "first", actor="test"),
        "meanings": DictionaryEntry.objects.create(word="कुत्ता", meaning="dog"),
        "reports": campaign,
        "jobs": job,
        "imports": Import.objects.get(),
        "events": campaign.events.first(),
    }
