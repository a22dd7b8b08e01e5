"""A researcher's browser with no script, and a study with something for every page."""

import html
import re
from types import SimpleNamespace
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from annotations.actions.corpora import freezing
from annotations.actions.installation import accounts, tokens
from annotations.actions.money import payees
from annotations.actions.studies import creating
from annotations.actions.work import review
from annotations.admin.urls import site
from annotations.corpora.recipes import Recipe
from annotations.jobs import queue
from annotations.models import Job, Sentence
from annotations.models.payouts import PayoutSheet
from annotations.models.roles import Role
from tests import builders, raters, voices

PASSWORD = "a long test password"
HTML = "<script>alert(1)</script>"


class Researcher(Client):
    """Follows redirects, and lets background work finish as the server would."""

    def __init__(self, role=Role.OWNER, name=None, **more):
        super().__init__()
        self.user = accounts.create(name or f"the-{role}", PASSWORD, role, actor="test", **more)
        self.force_login(self.user, "django.contrib.auth.backends.ModelBackend")

    def open(self, url, **query):
        return self._settle(self.get(url, query or None, follow=True))

    def send(self, url, **data):
        return self._settle(self.post(url, data, follow=True))

    def _settle(self, response):
        if response.status_code == 202:
            # The heartbeat has a connection of its own, which this test's transaction would block.
            with patch.object(queue, "_beat"):
                queue.run_queued()
                queue.run_training()
            response = self.get(response.wsgi_request.get_full_path(), follow=True)
        return response

    def download(self, response):
        link = re.search(r'href="(/admin/jobs/\d+/file/)"', response.text)
        assert link, said(response)
        return self.get(link[1]).getvalue()


def at(name, *arguments):
    return reverse(f"admin:{name}", args=arguments)


def here(response):
    return response.wsgi_request.get_full_path()


def said(response):
    """The page's text."""
    main = response.text.partition("<main")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", main)).split())


def upload(name, text):
    return SimpleUploadedFile(name, text.encode())


def furnish(owner, collection):
    """Work of every sort, in which everything that a worker can type holds HTML."""
    described = builders.publish(collection, "hi")
    worker = builders.worker(f"Asha {HTML}")
    work = builders.complete(described, worker)
    builders.complete(described)
    Sentence.objects.filter(answer__assignment=work).update(text=f"एक लड़का {HTML}")
    payees.set_payee(worker, f"{HTML} 50100123456789")
    corpus = freezing.freeze(collection, Recipe(("hi", "en")), "frozen", actor="test")
    rated = builders.publish(collection, "hi", task="rate")
    raters.fill(rated)
    held = builders.complete(builders.publish(collection, "ta"), worker)
    Sentence.objects.filter(answer__assignment=held).update(text=HTML)
    review.hold(held, [{"signal": "repeated", "detail": HTML}])
    spoken = voices.complete(builders.publish(collection, "hi", answer="speech", limit=1))
    tokens.issue(owner.user, "script", actor="test")
    owner.send(at("upload"), file=upload("more.tsv", f"new.gif\ta dog {HTML}\n"))
    uploaded = Job.objects.latest("pk")
    owner.send(at("new-campaign"), collection=collection.pk, lang="en", instructions=HTML)
    draft = Job.objects.latest("pk")
    owner.send(at("payouts"), sheet="1")
    owner.open(at("download-pivots", collection.pk))
    sentence = Sentence.objects.filter(answer__assignment=work).first()
    stored = creating.create(actor="test", plan="gif-paper", lang=["hi"])
    arguments = {
        **dict.fromkeys(["study", "steer-study", "change-study", "study-report"], stored.pk),
        **dict.fromkeys(["campaign", "change-campaign", "qr", "lift"], described.pk),
        **dict.fromkeys(["collection", "scores", "select", "media"], collection.pk),
        "download-pivots": collection.pk,
        **dict.fromkeys(["draft", "try-welcome", "try-task"], draft.pk),
        **dict.fromkeys(["job", "job-file"], Job.objects.latest("pk").pk),
        **dict.fromkeys(["pivot", "source"], sentence.pivot_id),
        **dict.fromkeys(["worker", "block", "payee", "bonus", "erase", "withdraw"], worker.pk),
        "free-tasks": worker.pk,
        "payout-sheet": PayoutSheet.objects.latest("pk").pk,
        "uploaded": uploaded.pk,
        "sentence": sentence.pk,
        "recording": spoken.recordings.get().pk,
        "read-aloud": described.pk,
        "corpus": corpus.pk,
        "report": rated.name,
        "evaluation": "none",
        "reset-password": owner.user.pk,
    }
    urls = {
        name: at(name, *[arguments[name]] if page.pattern.pattern.converters else [])
        for name, page in site.pages.items()
        if name != "change-stage"
    }
    urls["change-stage"] = at("change-stage", stored.pk, "hi-rate")
    return SimpleNamespace(urls=urls, worker=worker, campaign=described, held=held, stored=stored)
