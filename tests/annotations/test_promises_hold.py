"""Whatever workers and the owner do, in whatever order:

- what a page acknowledged is stored,
- what it promised is owed,
- and what was sent is recorded exactly once.
"""

import csv
import os
import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count

from django.apps import apps
from django.db import connection, transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotations.actions.installation.backups import restoring, saving
from annotations.actions.money import confirming, funding
from annotations.actions.sync import sync
from annotations.actions.work import review
from annotations.lib.errors import Refused
from annotations.models import Answer, Assignment, Payment, Worker
from annotations.models.payouts import Payout
from annotations.reports.installation import integrity
from annotations.reports.money import earnings
from tests import builders
from tests.pages import form_of
from tests.recruiting.drivers import browser

ANY = st.integers(0, 99)
PAYEES = st.sampled_from(["family@ybl", "FAMILY@ybl", "98765 43210", "001234567890123456"])


@dataclass
class Tab:
    """A task page that is open on someone's phone."""

    url: str
    typed: dict
    key: tuple  # the worker's code and the task, since a restore reuses other numbers
    promised_until: float = -1


@dataclass
class Told:
    """What people have been told. A restore takes this back to the backup, as it must."""

    saved: dict = field(default_factory=dict)
    earned: set = field(default_factory=set)
    to_be_paid: set = field(default_factory=set)  # once reviewed, or once there is money
    marked: set = field(default_factory=set)


def pick(things, n):
    return things[-1 - n % len(things)]


def key_of(assignment):
    return assignment.worker.code, assignment.task_id


class Study(RuleBasedStateMachine):
    def __init__(self, campaign, crowd, folder, seen):
        super().__init__()
        self.campaign, self.crowd, self.seen = campaign, crowd, seen
        self.files = (folder / str(n) for n in count())
        self.now, self.tabs, self.told = 0, [], Told()
        self.sheets, self.sent, self.backup = [], {}, None
        connection.check_constraints()  # PostgreSQL's rollback does not undo a restore's setting
        self.block = transaction.atomic()
        self.block.__enter__()

    def show(self, page):
        """Take a task page at its word."""
        if not (said := re.search(r'data-promise="(\w+)"\s+data-seconds="(\d+)"', page.text)):
            return
        self.seen[said[1]] += 1
        form = form_of(page)
        tab = Tab(page.request["PATH_INFO"], form.filled("hi"), key_of(page.context["assignment"]))
        if said[1] in ("kept", "late"):
            tab.promised_until = self.now + int(said[2]) / 60
        self.tabs.append(tab)

    @initialize()
    def begin(self):
        for payee in "family@ybl", "FAMILY@ybl":
            self.arrive()
            self.submit(0, False)
            self.go_on(0, payee)

    @rule()
    def arrive(self):
        self.show(browser().post(f"/c/{self.campaign.code}/", follow=True))

    @rule(n=ANY, touch=st.booleans())
    def look(self, n, touch):
        url = pick(self.tabs, n).url
        if touch:
            browser().post(url + "touch/")
        self.show(browser().get(url))

    @rule(n=ANY, corrected=st.booleans())
    def submit(self, n, corrected):
        tab = pick(self.tabs, n)
        typed = tab.typed | ({"text-1": builders.sentence("hi")} if corrected else {})
        page = browser().post(tab.url, typed, follow=True)
        promised = self.now < tab.promised_until and tab.key not in self.told.saved
        if not page.context.get("saved"):
            assert page.status_code in (404, 409) and not promised
            self.seen["not saved"] += 1
            return
        assert self.told.saved.setdefault(tab.key, typed["text-1"]) == typed["text-1"]
        outcome = page.context["outcome"].name
        self.seen[outcome] += 1
        if outcome in ("earned", "paid"):
            self.told.earned.add(tab.key)
        elif outcome in ("checking", "waiting"):
            self.told.to_be_paid.add(tab.key)
        assert not promised or outcome in ("earned", "paid", "checking")

    @rule(n=ANY, payee=PAYEES)
    def go_on(self, n, payee):
        typed = {"payee": payee, "replace": "on"}
        self.show(browser().post(pick(self.tabs, n).url + "next/", typed, follow=True))

    @rule(minutes=st.sampled_from([4, 31, 65, 200]), synced=st.booleans())
    def wait(self, minutes, synced):
        self.pass_time(minutes)
        self.now += minutes
        if synced:
            sync()

    def pass_time(self, minutes):
        for assignment in Assignment.objects.all():
            builders.age(assignment, minutes=minutes)

    @rule(n=ANY, verdict=st.sampled_from([review.approve, review.reject, review.exclude]))
    def judge(self, n, verdict):
        assignment = pick(list(Assignment.objects.exclude(submitted_at=None).order_by("pk")), n)
        try:
            verdict(assignment, actor="test", reason="Checked.")
        except Refused:
            return
        if verdict is review.reject:
            self.told.earned.discard(key_of(assignment))
            self.told.to_be_paid.discard(key_of(assignment))
        elif verdict is review.approve:
            self.told.earned.add(key_of(assignment))

    @rule()
    def pay(self):
        confirming.confirm(Worker.objects.exclude(payee=""), actor="test", shared=True)
        self.crowd("export_payouts", "--output", sheet := f"{next(self.files)}.csv")
        with open(sheet, encoding="utf-8-sig") as file:  # noqa: PTH123
            rows = [row for row in csv.DictReader(file) if row["status"] == "ready"]
        for row in rows:
            assert row["reference"] not in self.sent
            code = Worker.objects.named(row["worker"]).code
            self.sent[row["reference"]] = (code, Decimal(row["amount"]))
        if rows:
            self.sheets.append((sheet, {row["reference"] for row in rows}))

    @precondition(lambda self: self.sheets)
    @rule(n=ANY)
    def mark(self, n):
        sheet, references = pick(self.sheets, n)
        self.crowd("mark_paid", sheet)
        self.told.marked |= references
        self.seen["marked"] += 1

    @precondition(lambda self: not self.backup)
    @rule()
    def back_up(self):
        saving.save(str(path := next(self.files)))
        self.backup = (path, deepcopy(self.told), self.now)

    @precondition(lambda self: self.backup)
    @rule()
    def restore(self):
        (path, self.told, then), self.backup = self.backup, None
        tables = [model._meta.db_table for model in apps.get_app_config("annotations").get_models()]
        with connection.cursor() as cursor:
            for table in tables:
                cursor.execute(f"DELETE FROM {table}")
            if connection.vendor == "sqlite":  # a new installation counts from one
                cursor.execute("DELETE FROM sqlite_sequence")
        restoring.restore(path, actor="test")
        connection.check_constraints()  # which defers them again, as a new transaction would
        self.pass_time(self.now - then)
        for tab in self.tabs:
            tab.promised_until = -1
        self.seen["restored"] += 1

    @invariant()
    def what_was_acknowledged_is_stored(self):
        stored = Answer.objects.values_list("assignment__worker__code", "assignment__task", "value")
        assert {(code, task): value["text"] for code, task, value in stored} == self.told.saved

    @invariant()
    def what_was_promised_is_owed(self):
        payments = Payment.objects.filter(state__in=["owed", "confirmed"])
        owed = payments.values_list("assignment__worker__code", "assignment__task")
        assert self.told.earned <= set(owed)

    @invariant()
    def what_was_sent_is_recorded_once(self):
        marked = {reference: self.sent[reference] for reference in self.told.marked}
        recorded = sorted(Payout.objects.values_list("reference", "amount"))
        assert recorded == sorted((reference, sent[1]) for reference, sent in marked.items())
        for worker in Worker.objects.exclude(payee=""):
            theirs = sum(amount for code, amount in marked.values() if code == worker.code)
            assert sum(total.paid for total in earnings.of(worker)) == theirs

    def teardown(self):
        try:
            if not connection.needs_rollback:
                self.settle_up()
        finally:
            transaction.set_rollback(True)
            self.block.__exit__(None, None, None)

    def settle_up(self):
        funding.set_budget(self.campaign, "99", actor="test")
        self.pass_time(8 * 24 * 60)
        sync()
        self.told.earned |= self.told.to_be_paid
        self.what_was_promised_is_owed()
        for n in range(len(self.sheets)):
            self.mark(n)
        self.what_was_sent_is_recorded_once()
        assert integrity.faults(read_media=False) == []


def test_promises_hold(db, crowd, tmp_path):
    # Few places and little money, so that people compete for both.
    collection, seen = builders.collection(tmp_path / "gifs", 3), Counter()
    campaign = builders.publish(collection, per_task=1, redundancy=2, reward="0.10", budget="0.70")
    run_state_machine_as_test(
        lambda: Study(campaign, crowd, tmp_path, seen),
        settings=settings(
            max_examples=int(os.environ.get("TEST_EXAMPLES", 12)),
            stateful_step_count=40,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
    print(seen)
    assert {"kept", "not saved", "earned", "marked", "restored"} <= set(+seen)
