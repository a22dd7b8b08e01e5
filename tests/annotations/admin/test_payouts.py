import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.actions.work import workers
from annotations.models import Job, Worker
from annotations.models.payouts import Payout, PayoutSheet
from annotations.reports.money import payouts
from tests import builders
from tests.annotations.actions.money.test_payout_sheets import LONG, person, stranger
from tests.annotations.admin.researcher import at, here, said, upload


@pytest.fixture
def campaign(collection):
    return builders.publish(collection, per_task=1, reward="0.10")


def ticks(owner):
    return re.findall(r'name="row"\s+value="([^"]+)"', owner.get(at("payouts")).text)


def press(owner, url, **data):
    """With no wait for background work: the reply must be the page that stays."""
    page = owner.post(url, data, follow=True, headers={"Referer": f"http://testserver{url}"})
    assert page.status_code == 200 and not Job.objects.exists()
    return page


def test_ticking_a_sheets_row_and_uploading_it_are_one_payment(owner, campaign):
    builders.complete(campaign, person("asha", LONG))
    assert ticks(owner) and not PayoutSheet.objects.exists()
    sheet = press(owner, at("payouts"), sheet="1")
    book = owner.get(here(sheet), {"format": "xlsx"}).content
    assert "Marked 1 row" in said(press(owner, at("payouts"), row=ticks(owner), paid="1"))
    again = press(owner, at("mark-paid"), file=SimpleUploadedFile("sheet.xlsx", book))
    assert "1 were marked before" in said(again)
    assert Payout.objects.count() == 1


def test_a_changed_payee_is_shown_and_a_sheet_can_be_cancelled(owner, campaign):
    builders.complete(campaign, person("asha", LONG))
    url = here(press(owner, at("payouts"), sheet="1"))
    altered = owner.get(url, {"format": "csv"}).text.replace(LONG, "1.23E+15")
    page = press(owner, at("mark-paid"), file=upload("sheet.csv", altered))
    assert f"should be {LONG}, but the file has 1.23E+15" in said(page)
    assert "is cancelled" in said(press(owner, url, cancel="1"))
    assert [row.status for row in payouts.owed()] == ["ready"]


def test_blocked_workers_and_sharers_are_shown_and_left(owner, campaign):
    blocked, one, other = (stranger(campaign, f"{name}@bank") for name in "acc")
    workers.block(blocked, actor="test")
    page = said(press(owner, at("payouts"), confirm_all="1"))
    assert "Confirmed: 0" in page and "Blocked." in page and f"payee with {other}" in page
    assert f"Shares this payee with {other}" in said(owner.get(at("worker", one.pk)))
    assert "Tick some rows first" in said(press(owner, at("payouts"), paid="1"))
    assert "skipped 3" in said(press(owner, at("payouts"), row=ticks(owner), paid="1"))
    press(owner, at("payouts"), row=ticks(owner)[1:], confirm="1")
    assert [row.status for row in payouts.owed()] == ["blocked", "ready", "ready"]


def test_the_owner_sets_cash_or_a_payee(owner, campaign):
    who = builders.complete(campaign, person("asha", "")).worker
    owner.send(at("payee", who.pk), payee="", cash="on")
    assert payouts.owed()[0].status == "ready"
    owner.send(at("payee", who.pk), payee="asha@okaxis")
    assert Worker.objects.values_list("payee", "paid_in_cash").get() == ("asha@okaxis", False)
