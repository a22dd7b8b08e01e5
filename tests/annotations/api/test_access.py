from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import F
from django.test import Client
from django.urls import reverse

from annotations.actions.installation import accounts, tokens
from annotations.api.urls import urlpatterns
from annotations.models import Event, Job
from annotations.models.postings import Posting
from annotations.models.roles import Role
from annotations.models.tokens import Token, WrongToken
from annotations.recruiters import link
from tests import builders
from tests.annotations.api.conftest import PAYEE, Script

# Written out here, so that a route that opens up by mistake fails.
REVIEWERS_WRITE = {
    *("assignments-approve", "assignments-reject", "assignments-exclude"),
    *("sentences-drop", "sentences-correct", "pivots-exclude", "pivots-restore", "pivots-keep"),
    *("workers-block", "workers-unblock", "meanings-correct", "recordings-drop"),
}
ANYONE_WRITES = {"reports-build"}
OWNERS_READ = ("payouts-", "sheets-", "payments-", "submissions-")
OWNERS_READ += ("workers-cards", "workers-consents", "workers-profiles")


def routes(study):
    """The name, method and path of every route but the docs page."""
    for pattern in urlpatterns:
        if pattern.name not in (None, "docs"):
            row = study.get(pattern.name.partition("-")[0])
            path = {key: getattr(row, key) for key in pattern.pattern.regex.groupindex}
            url = reverse(f"api:{pattern.name}", "crowd.api_urls", kwargs=path)
            for method in set(getattr(pattern.callback, "actions", ["get"])) - {"head"}:
                yield pattern.name, method, url


def bearer(token, address="127.0.0.1"):
    return Client(headers={"Authorization": f"Bearer {token}"}, REMOTE_ADDR=address)


def test_strangers_and_workers_reach_nothing(owner, study, monkeypatch):
    monkeypatch.setattr(tokens, "MOST_FAILURES", 10**6)
    worker = study["workers"]
    visitors = [Client(), bearer(link.token(worker)), bearer(Token.objects.get().digest)]
    visitors[1].get(link.personal_url(worker))
    found = list(routes(study))
    assert len(found) > 60
    for _, method, url in [*found, ("", "get", "/api/"), ("", "options", "/api/pivots/")]:
        for visitor in visitors:
            assert getattr(visitor, method)(url).status_code == 401, url
    assert Client().get("/api/docs/").url.startswith(reverse("admin:login"))


def test_a_browser_session_opens_only_the_docs(owner, study, client):
    client.force_login(owner.user, "django.contrib.auth.backends.ModelBackend")
    assert client.get("/api/docs/").status_code == 200
    for name, method, url in routes(study):
        assert getattr(client, method)(url).status_code == (200 if name == "schema" else 401)


@pytest.mark.parametrize("role", Role)
def test_each_role_on_every_route(owner, study, role):
    script = owner if role == Role.OWNER else Script(role)
    Job.objects.update(actor=role)
    for name, method, url in routes(study):
        if method == "get":
            allowed = role == Role.OWNER or not name.startswith(OWNERS_READ)
        else:
            allowed = role == Role.OWNER or name in ANYONE_WRITES
            allowed |= role == Role.REVIEWER and name in REVIEWERS_WRITE
        # An unknown field, so that an allowed request stops short of doing anything.
        response = getattr(script.client, method)(url, {"unknown": 1})
        assert response.status_code in ((200, 400, 415) if allowed else (403,)), name
    for url in (f"/api/campaigns/{study['campaigns'].pk}/", "/api/assignments/"):
        for method in ("put", "patch", "delete", "post"):
            assert getattr(script.client, method)(url).status_code in (403, 405)


@pytest.mark.parametrize("role", Role)
def test_only_owners_see_payees_and_links(owner, study, role):
    script = owner if role == Role.OWNER else Script(role)
    worker, posting = study["workers"], Posting.objects.get()
    seen = b"".join(
        script.client.get(url).getvalue()
        for name, method, url in routes(study)
        if method == "get" and name != "schema"
    )
    if role == Role.REVIEWER:
        seen += str(script.post(f"workers/{worker.pk}/unblock")).encode()
    for private in (PAYEE, worker.code, worker.remote_id, study["campaigns"].code):
        assert (private.encode() in seen) == (role == Role.OWNER), private
    for secret in (posting.token, posting.completion_code, Token.objects.first().digest):
        assert secret.encode() not in seen


def test_a_reviewer_of_some_languages_reaches_only_their_work(owner, study):
    script, hindi = Script(Role.REVIEWER, lang=["ta"]), study["assignments"]
    tamil = builders.complete(builders.publish(study["collections"], "ta"))
    for name, method, url in routes(study):
        status = getattr(script.client, method)(url, content_type="application/json").status_code
        theirs = name.startswith(("assignments", "sentences", "recordings"))
        if name in ("me", "schema") or (theirs and name.endswith("-list")):
            assert status == 200
        else:
            assert status == (404 if theirs else 403), name
    assert [row["id"] for row in script.rows("assignments")] == [tamil.pk]
    assert not script.rows("assignments", campaign=hindi.campaign_id)
    assert {row["language"] for row in script.rows("sentences")} == {"ta"}
    assert script.post(f"assignments/{tamil.pk}/exclude")["state"] == "excluded"


def test_a_job_is_for_its_author_and_owners(owner, study):
    reviewer = Script(Role.REVIEWER)
    theirs = reviewer.post(f"workers/{study['workers'].pk}/block", 202)
    assert reviewer.get(f"workers/{study['workers'].pk}")["blocked"]
    assert reviewer.rows("jobs") == [theirs] == owner.rows("jobs", actor="reviewer")
    reviewer.get(f"jobs/{study['jobs'].pk}/file", 404)


def test_a_token_follows_its_account(owner):
    script = Script(Role.REVIEWER)
    accounts.set_role(script.user, Role.READ_ONLY, actor="test")
    assert script.get("me")["role"] == "read-only"
    accounts.set_role(script.user, None, actor="test")
    script.get("me", 401)


def test_the_command_issues_lists_and_revokes(crowd):
    secret = crowd("api_token", "lab", "--create", "reviewer")[0].strip()
    assert bearer(secret).get("/api/me/").json()["role"] == "reviewer"
    listed = crowd("api_token", "lab", "--list")[0]
    assert "script" in listed
    assert secret[12:] not in f"{listed}{[*Token.objects.values(), *Event.objects.values()]}"
    for words in (["lab"], ["nobody"], ["a b", "--create", "owner"]):
        with pytest.raises(CommandError):
            crowd("api_token", *words)
    crowd("api_token", "lab", "--revoke")
    assert bearer(secret).get("/api/me/").status_code == 401


def test_wrong_tokens_shut_an_address_out_for_a_while(owner):
    unused = tokens.issue(owner.user, "unused", actor="test")
    owner.get("me")
    statuses = [bearer(f"guess{n}").get("/api/me/").status_code for n in range(25)]
    assert statuses == [401] * 20 + [429] * 5
    assert bearer(unused).get("/api/me/")["Retry-After"] == "900"
    owner.get("me")
    assert bearer("guess", "127.0.0.2").get("/api/me/").status_code == 401
    WrongToken.objects.update(time=F("time") - timedelta(minutes=16))
    assert bearer(unused).get("/api/me/").status_code == 200
