"""Each recruiter as its workers and its accounts see it, so that one test can run on all three."""

import secrets
from dataclasses import dataclass
from decimal import Decimal
from html import unescape
from re import search
from urllib.parse import parse_qs, urlencode, urlsplit

import requests
from django.test import Client

from annotations.actions import sync
from annotations.actions.money import payouts
from annotations.actions.work import workers
from annotations.lib.payout_files import Sent
from annotations.models import Payment
from annotations.recruiters import link
from annotations.reports.campaigns import progress
from annotations.reports.installation import integrity
from annotations.reports.money import payouts as sheets
from mturk.sandbox.rules import Fault
from tests import builders
from tests.fakes.prolific_rules import Refusal
from tests.pages import Form

HANDLER = Client().handler


def browser():
    """One with no cookies. They share a handler, since loading the middleware is slow."""
    client = Client()
    client.handler = HANDLER
    return client


@dataclass
class Turn:
    """A worker with a browser that keeps no cookies and runs no script."""

    worker: str
    remote_id: str = ""
    url: str = ""
    page: object = None

    def open(self, url):
        self.page = browser().get(url, follow=True)
        return self

    @property
    def form(self):
        request = self.page.request
        return Form(self.page.text, f"{request['PATH_INFO']}?{request['QUERY_STRING']}")

    @property
    def notice(self):
        found = search(r'data-notice="(\w+)"', self.page.text)
        return found and found[1]

    def post(self, form, data):
        reply = browser().post(form.action, data)
        self.page = browser().get(reply.url) if reply.status_code == 303 else reply
        return self

    def consent(self):
        return self.post(self.form, self.form.data)

    def answer(self, language="ta", **answers):
        self.answers = self.form.filled(language) | answers
        return self.post(self.form, self.answers)


class Driver:
    terms = {"live": True, "reward": "1.00"}

    def __init__(self, collection, wire=None):
        self.collection, self.wire = collection, wire

    def plan(self, **terms):
        """Publish here only; nothing is sent until a sync."""
        usual = {"lang": "ta", "via": self.name, "per_task": 1, "limit": 2, "minutes": 6}
        self.campaign = builders.publish(self.collection, **usual | self.terms | terms)
        return self.campaign

    def publish(self, **terms):
        sync.deliver(self.plan(**terms))
        return self.campaign

    def start(self, worker=None, **where):
        """Accept, consent and get the task page; None if the marketplace offers nothing."""
        turn = self.accept(worker or self.new_worker(), **where)
        return turn and (turn if turn.open(turn.url).notice else turn.consent())

    def complete(self, worker=None, **where):
        return self.hand_in(self.start(worker, **where).answer())

    def assignment(self, turn):
        return self.campaign.assignments.get(remote_id=turn.remote_id)

    def sync(self):
        sync.sync()
        self.campaign.refresh_from_db()

    def exchange(self):
        """The part of a sync that calls the marketplace."""
        sync.exchange(self.campaign)

    def problems(self):
        self.campaign.refresh_from_db()
        return "\n".join(progress.of(self.campaign).problems)


class ByLink(Driver):
    name = "link"
    terms = {"reward": "1.00"}

    def new_worker(self):
        return secrets.token_hex(4)

    def accept(self, worker):
        [person] = workers.invite([worker], actor="test", cash=True)
        return Turn(worker, url=link.personal_url(person, self.campaign))

    def start(self, worker=None):
        turn = self.accept(worker or self.new_worker())
        if not turn.open(turn.url).notice:
            turn.consent()
        return None if turn.notice else turn

    def hand_in(self, turn):
        return turn

    def give_up(self, turn):
        builders.age(self.assignment(turn), days=1)

    def forge(self):
        turn = self.accept(self.new_worker())
        return turn.open(turn.url.replace("/w/", "/w/0"))

    def assignment(self, turn):
        return self.campaign.assignments.get(pk=turn.page.request["PATH_INFO"].split("/")[-2])

    def received(self, turn):
        """The owner pays what the sheet says."""
        payouts.mark_paid([Sent(row.reference, row.amount) for row in sheets.owed()], actor="test")
        paid = Payment.objects.filter(assignment=self.assignment(turn), state="confirmed")
        return sum(payment.amount for payment in paid)


class OnMTurk(Driver):
    name = "mturk"

    @property
    def market(self):
        return self.wire.site.market

    def new_worker(self):
        return "A" + secrets.token_hex(6).upper()

    def accept(self, worker, hit=None):
        for hit_id in [hit] if hit else self.hits():
            try:
                assignment = self.market.accept(hit_id, worker, "IN")
            except Fault:
                continue
            return Turn(worker, assignment, self.address(hit_id, worker, assignment))
        return None

    def hits(self):
        """In the order of their tasks; threads create them in any."""
        ours = self.campaign.postings.order_by("task", "pk").values_list("remote_id", flat=True)
        return sorted(self.market.hits, key=[*ours, *self.market.hits].index)

    def address(self, hit, worker, assignment, **changes):
        ids = {"assignmentId": assignment, "hitId": hit, "workerId": worker}
        query = ids | {"turkSubmitTo": self.wire.url} | changes
        return f"{self.market.hits[hit].url}?{urlencode(query)}"

    def hand_in(self, turn):
        assert turn.form.action == f"{self.wire.url}/mturk/externalSubmit"
        requests.post(turn.form.action, turn.form.data).raise_for_status()
        return turn

    def give_up(self, turn):
        self.market.give_back(parse_qs(urlsplit(turn.url).query)["hitId"][0], turn.worker)

    def forge(self, worker="AFORGER", assignment="3FORGED"):
        url = self.address(self.hits()[0], worker, assignment)
        return Turn(worker, assignment).open(url).consent().answer()

    def status(self, turn):
        return self.market.assignment(turn.remote_id)["AssignmentStatus"].lower()

    def bonuses(self, turn):
        theirs = [b for b in self.market.bonuses if b["AssignmentId"] == turn.remote_id]
        return [Decimal(bonus["BonusAmount"]) for bonus in theirs]

    def received(self, turn):
        return self.campaign.reward * (self.status(turn) == "approved") + sum(self.bonuses(turn))

    def listings(self):
        return [hit.fields["MaxAssignments"] for hit in self.market.hits.values()]

    def free_places(self):
        hits = map(self.market.hit, self.market.hits)
        return sum(hit.available for hit in hits if self.market.status(hit) == "Assignable")

    def skip(self, seconds):
        self.market.skipped += seconds


class OnProlific(Driver):
    name = "prolific"

    @property
    def market(self):
        return self.wire.site

    @property
    def study(self):
        return [*self.market.studies.values()][-1]

    def new_worker(self):
        return secrets.token_hex(12)

    def accept(self, worker):
        try:
            submission, url = self.market.start(self.study["id"], worker)
        except Refusal:
            return None
        return Turn(worker, submission["id"], url)

    def hand_in(self, turn):
        way_out = unescape(search(r'<a class="button" href="([^"]+)"', turn.page.text)[1])
        code = self.study["completion_codes"][0]["code"]
        assert way_out == f"{self.wire.url}/submissions/complete?cc={code}"
        self.market.complete(self.market.submissions[turn.remote_id], code)
        return turn

    def give_up(self, turn, status="RETURNED"):
        self.market.submissions[turn.remote_id]["status"] = status

    def forge(self, worker="f" * 24, session="e" * 24):
        url = self.market.address(self.study["id"], worker, session)
        turn = Turn(worker, session).open(url)
        turn.page = browser().post(url)
        return turn

    def status(self, turn):
        status = self.market.submissions[turn.remote_id]["status"]
        return status.replace("AWAITING REVIEW", "submitted").lower()

    def bonuses(self, turn):
        return [Decimal(c) / 100 for c in self.market.submissions[turn.remote_id]["bonus_payments"]]

    def received(self, turn):
        return Decimal(self.market.paid(self.market.submissions[turn.remote_id])) / 100

    def on_the_site(self, turn, action):
        """The owner decides on Prolific's own pages."""
        self.market.submissions[turn.remote_id]["status"] = {
            "approve": "APPROVED",
            "unreject": "AWAITING REVIEW",
        }[action]

    def approve_partly(self, turn, cents):
        self.market.parts[turn.remote_id] = cents
        self.give_up(turn, "PARTIALLY APPROVED")

    def books(self):
        """What the status says was paid, once the ledger is shown to add up."""
        assert integrity.faults(read_media=False) == []
        self.campaign.refresh_from_db()
        return progress.of(self.campaign).paid

    def listings(self):
        return [study["total_available_places"] for study in self.market.studies.values()]

    def free_places(self):
        return self.market.free(self.study["id"]) if self.study["status"] == "ACTIVE" else 0

    def skip(self, seconds):
        """Nothing in Prolific's API lapses."""
