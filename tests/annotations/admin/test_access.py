"""Every address, as a stranger, a worker and each role."""

import re
import subprocess

import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotations.actions.installation import accounts
from annotations.models import Assignment, Event, Job
from annotations.models.roles import Role, role_of
from annotations.recruiters import link
from tests.annotations.admin.researcher import HTML, PASSWORD, Researcher, at, said, upload
from tests.processes import MANAGE, environment

OPEN = {"login", "welcome"}
# Written out, so that a page cannot open itself to a role without this test being changed.
READ = {
    "index", "logout", "jobs", "job", "job-file", "pivots", "collection", "scores", "pivot",
    "source", "download-pivots", "campaigns", "campaign", "review", "sentence", "workers", "worker",
    "results", "report", "evaluation", "pairs", "pairing", "corpus", "tools", "sample-size",
    "sample-translations", "account", "password", "log", "dictionary", "dictionary-word",
    "one-language", "studies", "study", "study-report", "recording", "recordings",
}  # fmt: skip
POST_ONLY = {"steer-study", "sync", "settle", "change-campaign", "block", "payee", "free-tasks"}
OWN = {"logout", "account", "password", "sample-size", "sample-translations"}
SEES = {Role.READ_ONLY: READ, Role.REVIEWER: READ | {"controls"}}
CHANGES = {
    Role.READ_ONLY: OWN,
    Role.REVIEWER: OWN
    | {"review", "sentence", "recording", "pivot", "block", "controls", "dictionary-word"},
}


def text_of(response):
    return "" if response.streaming else response.text


def test_strangers_and_workers_reach_only_the_sign_in_page(study):
    stranger, worker = Client(), Client()
    assert worker.get(link.personal_url(study.worker)).status_code == 200
    signed = {"Authorization": f"Token {link.token(study.worker)}"}
    for name, url in study.urls.items():
        for response in (stranger.get(url), stranger.post(url), worker.get(url, headers=signed)):
            if name in OPEN:
                assert "Asha" not in response.text
            else:
                assert response["Location"].startswith(at("login")), name


@pytest.mark.parametrize("role", SEES)
def test_a_role_sees_and_changes_only_what_is_its_own(study, role):
    researcher = Researcher(role)
    urls = {name: url for name, url in study.urls.items() if name not in OPEN | {"logout"}}
    events = Event.objects.count()
    for name, url in urls.items():
        response = researcher.open(url)
        allowed = (403, 405) if name in POST_ONLY else (200, 404) if name in SEES[role] else ()
        assert response.status_code in (allowed or [403]), name
        for secret in ("asha@bank", study.worker.code, study.stored.code, study.campaign.code):
            assert secret not in text_of(response), name
        assert (researcher.post(url).status_code != 403) == (name in CHANGES[role]), name
    assert Event.objects.exclude(action="recording.dropped").count() == events
    assert researcher.get(study.urls["job-file"]).status_code == 404  # the owner's download
    assert "Asha" not in said(researcher.open(at("workers"), q="asha@bank"))


def test_a_reviewer_of_some_languages_reaches_only_their_work(owner, study, crowd):
    reviewer = Researcher(Role.REVIEWER)
    assert (
        "reviewer of Tamil only"
        in crowd("set_role", reviewer.user, "reviewer", "--lang", "Tamil")[1]
    )
    theirs = {"index": 302, "review": 200, "account": 200, "password": 200, "sentence": 404}
    theirs["recording"] = 404
    for name, url in study.urls.items():
        if name not in OPEN | {"logout"}:
            assert reviewer.get(url).status_code == theirs.get(name, 403), name
            assert name in theirs or reviewer.post(url).status_code == 403, name
    hindi = study.campaign.assignments.first()
    for query in ({"state": "counted"}, {"id": hindi.pk}, {"campaign": study.campaign.pk}):
        assert "data-assignment" not in reviewer.open(at("review"), **query).text
    assert reviewer.post(study.urls["sentence"], {"drop": 1}).status_code == 404
    both = reviewer.send(at("review"), verdict="exclude", chosen=[hindi.pk, study.held.pk])
    assert "not in your languages" in said(both)
    queue = reviewer.open(at("index"))
    for url in set(re.findall(r'href="(/admin/[^"]*)"', queue.text)):
        assert reviewer.open(url).status_code == 200, url
    reviewer.send(at("review"), verdict="approve", chosen=study.held.pk)
    assert not Assignment.objects.filter(campaign__kind="describe").exclude(state="counted")
    refused = owner.send(at("team"), user=reviewer.user.pk, role="read-only", lang="ta")
    assert "Only a reviewer" in said(refused)
    owner.send(at("team"), user=reviewer.user.pk, role="reviewer", lang="")
    assert reviewer.get(at("workers")).status_code == 200


def test_the_owner_sees_every_page_and_html_stays_text(owner, study):
    shown = set()
    for name, url in study.urls.items():
        response = owner.open(url)
        expected = 405 if name in POST_ONLY else {"welcome": 403}.get(name, 200)
        assert response.status_code == expected, (name, said(response))
        assert "unsafe" not in response["Content-Security-Policy"]
        assert not re.search(r"<script(?![^>]* src=)|<style|\s(style|on\w+)=", text_of(response))
        if not response.streaming and HTML in said(response):
            shown.add(name)
        if name != "logout":
            assert owner.post(url).status_code < 500, name
    assert shown >= {"review", "sentence", "pivot", "workers", "payouts", "corpus", "try-task"}


def test_forms_need_their_csrf_token(owner, study):
    owner.handler.enforce_csrf_checks = True
    accepted = {name for name, url in study.urls.items() if owner.post(url).status_code != 403}
    assert accepted == {"try-welcome", "try-task"}


def test_the_first_link_works_once(db, client):
    assert "one-time link" in client.get("/", follow=True).text
    url = accounts.first_link()
    account = {"username": "mira", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post(url + "x", account).status_code == 403
    assert "Upload pivots" in client.post(url, account, follow=True).text
    assert Client().post(url, account | {"username": "second"}).status_code == 403
    assert role_of(User.objects.get()) == Role.OWNER
    assert accounts.first_link() == ""


def test_ten_wrong_passwords_lock_out_one_address(owner, client):
    def sign_in(password, **more):
        return client.post(at("login"), {"username": "the-owner", "password": password}, **more)

    assert [sign_in("wrong").status_code for _ in range(10)] == [200] * 9 + [429]
    assert sign_in(PASSWORD).status_code == 429
    assert sign_in(PASSWORD, REMOTE_ADDR="2001:db8::1").status_code == 302


def test_owners_manage_the_team_but_one_always_remains(owner):
    owner.send(at("new-account"), username="ravi", password1=PASSWORD, password2=PASSWORD,
               role="reviewer")  # fmt: skip
    assert role_of(User.objects.get(username="ravi")) == Role.REVIEWER
    assert "only owner" in said(owner.send(at("team"), user=owner.user.pk, role="none"))
    colleague = Researcher(Role.READ_ONLY)
    owner.send(at("team"), user=colleague.user.pk, role="none")
    assert colleague.get(at("index")).status_code == 302
    new = "another long password"
    owner.send(at("password"), old_password=PASSWORD, new_password1=new, new_password2=new)
    assert User.objects.get(pk=owner.user.pk).check_password(new)
    assert owner.get(at("index")).status_code == 200


def test_a_token_is_shown_once_and_revoked_by_its_holder_or_an_owner(owner):
    secret = re.search(r"crowd_[\w-]{40,}", owner.send(at("account"), name="laptop").text)[0]
    assert secret not in owner.open(at("account")).text
    token = re.search(r'name="revoke" value="(\d+)"', owner.open(at("account")).text)[1]
    assert Researcher(Role.REVIEWER).send(at("account"), revoke=token).status_code == 404
    assert "no longer works" in said(owner.send(at("account"), revoke=token))


def test_an_upload_past_the_limit_is_refused(owner, settings):
    settings.LARGEST_UPLOAD = 1000
    assert owner.post(at("upload"), {"file": upload("a.tsv", "x" * 2000)}).status_code == 400
    assert not Job.objects.exists()


def test_the_deployment_checks_are_clean_behind_https():
    behind = environment(CROWD_PUBLIC_URL="https://example.org", CROWD_PROXIES="1")
    command = [*MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, env=behind, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
