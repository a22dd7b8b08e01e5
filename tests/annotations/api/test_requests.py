import subprocess
import sys
from base64 import b64encode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.actions.corpora import freezing
from annotations.actions.money import payout_sheets
from annotations.api.urls import router
from annotations.corpora.recipes import Recipe
from annotations.jobs import queue
from annotations.models import Control, DictionaryEntry, Pivot
from annotations.models.postings import Submission
from tests import builders, processes, voices
from tests.annotations.api.conftest import file


def test_each_list_takes_the_same_queries_at_any_size(owner, study, tmp_path):
    def measure():
        for name, resource, _ in router.registry:
            if hasattr(resource, "list"):
                with CaptureQueriesContext(connection) as queries:
                    rows = owner.rows(name)
                assert not any("COUNT(*)" in query["sql"] for query in queries)
                yield name, len(rows), len(queries)

    owner.get("me")
    small = list(measure())
    more = builders.ingest.import_pivots(builders.catalogue(tmp_path, 6), collection="more")
    builders.fill(builders.publish(more.collection, per_task=2, redundancy=2))
    voices.complete(builders.publish(more.collection, answer="speech", limit=1, reward=0))
    freezing.freeze(more.collection, Recipe(("hi", "en")), "second", actor="test")
    DictionaryEntry.objects.create(source_language="hi", target_language="en", word="घर")
    Control.objects.create(kind="rate", expected={})
    owner.post("studies", 201, plan="gif-paper", lang=["ta"], collection="more")
    Submission.objects.create(posting=study["submissions"].posting, remote_id="S2")
    payout_sheets.make(actor="test")
    queue.start("Sync", "sync_hits", actor="owner")
    for (name, few, before), (_, many, after) in zip(small, measure(), strict=True):
        assert few < many, name
        assert before == after <= 5, name


def test_pages_give_every_row_once_while_rows_are_added(owner, collection):
    page = owner.get("pivots", limit=3, ordering="-id", collection=collection.pk)
    Pivot.objects.create(collection=collection, key="late.gif")
    rows = page["results"]
    while page["next"]:
        rows += (page := owner.client.get(page["next"]).json())["results"]
    assert [row["key"] for row in rows] == [f"g{n:03}.gif" for n in reversed(range(10))]


def test_a_bad_filter_is_refused_rather_than_ignored(owner, study):
    assert len(owner.rows("pivots", published="true")) == 10
    assert not owner.rows("pivots", excluded="true")
    for name, value in {"excluded": "yes", "exclude": "true", "collection": 10**30}.items():
        assert name in owner.get("pivots", 400, **{name: value})["fields"]
    owner.get("events", 400, time__gte="0001-01-01T00:00:00+14:00")
    assert owner.rows("events", time__gte="2020-01-01T00:00:00Z")
    owner.get("pivots", 404, cursor=b64encode(b"p=abc").decode())


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("[" * 100_000, 400),
        ("[1]", 400),
        ("null", 400),
        (b"\xff", 400),
        ('{"\\ud800": 1}', 400),
        ('{"names": ["\\ud800", "\\u0000"]}', 400),
        (" " * 3_000_000, 413),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_odd_bodies_are_refused(owner, body, status):
    response = owner.client.generic("POST", "/api/workers/invite/", body, "application/json")
    assert response.status_code == status
    assert response.json()["detail"]


def test_an_upload_may_be_larger_than_a_body_up_to_its_own_limit(owner, settings):
    owner.upload("imports/pivots", file=file("c.tsv", "a" * 3_000_000))
    settings.LARGEST_UPLOAD = 1000
    owner.upload("imports/pivots", 413, file=file("c.tsv", "a" * 2000))


def test_fields_that_would_go_unread_are_refused(owner, study):
    url = f"/api/workers/{study['workers'].pk}/block/"
    assert owner.client.generic("POST", f"{url}?exclude_work=true").status_code == 400
    chunked = {"Transfer-Encoding": "chunked"}
    assert owner.client.generic("POST", url, headers=chunked).status_code == 400
    assert owner.client.generic("POST", url).status_code == 202


def test_a_missing_slash_is_not_redirected(owner):
    response = owner.client.post("/api/workers/invite")
    assert response.status_code == 404
    assert "no-store" in response["Cache-Control"]


def test_commands_do_not_import_the_api(db):
    script = "import django, sys; django.setup(); import crowd.urls; print(*sys.modules)"
    output = subprocess.check_output(
        [sys.executable, "-c", script], env=processes.environment(), text=True
    )
    loaded = set(output.split())
    assert "crowd.urls" in loaded
    assert not loaded & {"annotations.api", "rest_framework", "drf_spectacular", "django_filters"}


def test_refusals_name_fields_and_not_flags(owner, collection):
    refused = owner.post(f"collections/{collection.pk}/plan", 400, lang="hi", budget="0.01")
    assert "Raise `budget`, or publish less with `limit`." in refused["detail"]
    job = owner.post(f"collections/{collection.pk}/select", 202, top=5, hold_out=1, dev=2)
    assert "Raise `hold_out`." in owner.finish(job, "failed")


def test_the_advice_about_a_header_can_be_followed(owner, collection):
    def send(**more):
        rows = file("ratings.tsv", "item\tann\t4\ni2\tann\t5\n")
        return owner.upload("imports/ratings", 202, file=rows, task="rate", name="old", **more)

    assert "Send `header=false` if that row is data." in owner.finish(send(), "failed")
    owner.finish(send(header="false", column=["item=1", "worker=2", "score=3"]))
