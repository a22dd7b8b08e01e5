"""Money that was sent is recorded once, for the right person, whatever has happened since."""

import csv
from datetime import UTC
from decimal import Decimal
from itertools import count, permutations

import openpyxl
import pytest
from django.core.management import CommandError
from django.db import transaction

from annotations.actions.money import bonuses
from annotations.actions.work import erasure, review, workers
from annotations.lib import payout_files
from annotations.lib.errors import Refused
from annotations.models import Payment, Worker
from annotations.models.payouts import Payout, PayoutRow, PayoutSheet
from annotations.reports.campaigns import progress
from annotations.reports.installation import integrity
from annotations.reports.money import earnings, payouts
from tests import builders
from tests.builders import complete

LONG = "001234567890123456"


@pytest.fixture
def campaign(collection):
    yield builders.publish(collection, per_task=1, reward="0.10", budget="9")
    assert integrity.faults() == []


def person(name, payee=None):
    who = builders.worker(name)
    Worker.objects.filter(pk=who.pk).update(payee=f"{name}@bank" if payee is None else payee)
    who.refresh_from_db()
    return who


@pytest.fixture
def asha(db):
    return person("asha")


@pytest.fixture
def export(crowd, tmp_path):
    numbers = count()

    def run(*flags, suffix="csv"):
        crowd("export_payouts", "--output", path := tmp_path / f"{next(numbers)}.{suffix}", *flags)
        return path

    return run


def read(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def save(path, rows):
    with path.open("w") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def edited(path, **cells):
    return save(path.with_stem("edited"), [row | cells for row in read(path)])


def on(path):
    return [(row["amount"], row["status"]) for row in read(path)]


def owed():
    return [(str(row.amount), row.status) for row in payouts.owed()]


def totals(who):
    [row] = earnings.of(who)
    return f"{row.earned:.2f}", f"{row.paid:.2f}"


def reject(assignment):
    review.reject(assignment, actor="test", reason="A mistake.")


def test_a_sheet_covers_only_the_work_on_it(crowd, campaign, asha, export):
    reject(overturned := complete(campaign, asha))
    listed = complete(campaign, asha)
    sheet = export()
    complete(campaign, asha)
    review.approve(overturned, actor="test")
    assert "Marked 1" in crowd("mark_paid", sheet)[1]
    assert "marked before. 0.10 USD sent" in crowd("mark_paid", sheet)[1]
    assert owed() == [("0.20", "ready")]
    assert Payment.objects.get(state="confirmed").assignment == listed


@pytest.mark.parametrize("then", ["overturn", "work", "bonus"])
def test_pay_for_rejected_work_is_recorded_and_never_owed_again(
    crowd, campaign, asha, export, then
):
    complete(campaign, asha)
    second, sheet = complete(campaign, asha), export()
    reject(second)
    assert "0.10 is left over" in crowd("mark_paid", sheet)[1]
    assert totals(asha) == ("0.10", "0.20")
    if then == "overturn":
        review.approve(second, actor="test")
    elif then == "work":
        complete(campaign, asha)
    else:
        bonuses.pay(campaign, worker=asha, amount=Decimal("0.10"), reason="Thanks.", actor="test")
    assert (totals(asha), owed()) == (("0.20", "0.20"), [])
    figures = progress.of(campaign)
    assert (figures.owed, figures.paid) == (0, Decimal("0.20"))


def test_a_sheet_is_marked_after_a_rejection_and_its_overturn(crowd, campaign, asha, export):
    work, sheet = complete(campaign, asha), export()
    reject(work)
    review.approve(work, actor="test")
    crowd("mark_paid", sheet)
    assert (totals(asha), owed()) == (("0.10", "0.10"), [])


def test_work_on_an_unmarked_sheet_is_not_ready_on_the_next(crowd, campaign, asha, export):
    complete(campaign, asha)
    first = export()
    complete(campaign, asha)
    second = export()
    assert on(second) == [("0.10", "on sheet " + read(first)[0]["sheet"]), ("0.10", "ready")]
    crowd("mark_paid", second)
    assert [row.reference for row in payouts.owed()] == [read(first)[0]["reference"]]
    crowd("mark_paid", "--number", read(first)[0]["sheet"])
    crowd("mark_paid", first)
    assert totals(asha) == ("0.20", "0.20")


@pytest.mark.parametrize("order", list(permutations(range(2))))
def test_two_overlapping_sheets_that_were_both_paid_are_both_recorded(
    crowd, campaign, asha, export, order
):
    complete(campaign, asha)
    first = export()
    complete(campaign, asha)
    sheets = [first, edited(export(), status="Paid")]
    for which in order * 2:
        crowd("mark_paid", sheets[which])
    assert (totals(asha), owed()) == (("0.20", "0.30"), [])


def test_a_sheet_stops_asking_for_work_that_another_has_paid(crowd, campaign, asha, export):
    complete(campaign, asha)
    number = read(export())[0]["sheet"]
    crowd("mark_paid", edited(export(), status="paid"))
    again = export("--again", number)
    assert on(again) == [("0.10", "paid elsewhere")]
    with pytest.raises(CommandError, match="waiting for you: 1"):
        crowd("mark_paid", "--number", number)
    assert totals(asha) == ("0.10", "0.10")
    crowd("mark_paid", edited(again, status="paid"))
    assert totals(asha) == ("0.10", "0.20")


def test_marking_a_list_does_not_free_the_sheets_that_it_names(crowd, campaign, asha, export):
    complete(campaign, asha)
    number = read(export())[0]["sheet"]
    complete(campaign, person("ravi"))
    crowd("mark_paid", export("--list"))
    assert owed() == [("0.10", f"on sheet {number}")]


def test_a_transfer_that_bounced_after_marking_is_not_passed_over(crowd, campaign, asha, export):
    complete(campaign, asha)
    crowd("mark_paid", sheet := export())
    with pytest.raises(CommandError, match="waiting for you: 1"):
        crowd("mark_paid", bounced := edited(sheet, status="failed"))
    assert "Taken back" in crowd("mark_paid", bounced, "--correct")[1]
    assert (totals(asha), owed()) == (("0.10", "0.00"), [("0.10", "ready")])


def test_a_cancelled_sheet_or_deleted_row_is_ready_again(crowd, campaign, asha, export):
    complete(campaign, asha)
    complete(campaign, person("ravi"))
    first = export()
    second = export("--cancel", read(first)[0]["sheet"])
    assert on(second) == [("0.10", "ready")] * 2
    assert "go back to the next sheet: 1" in crowd("mark_paid", save(second, read(second)[:1]))[1]
    assert owed() == [("0.10", "ready")]
    assert on(export("--again", read(second)[0]["sheet"])) == [
        ("0.10", "paid"),
        ("0.10", "not paid"),
    ]


def test_looking_and_a_failed_write_hold_no_work_back(crowd, campaign, asha, export, tmp_path):
    complete(campaign, asha)
    assert read(export("--list")) == read(export("--list"))
    assert not PayoutSheet.objects.exists()
    (tmp_path / "file").touch()
    with pytest.raises(CommandError):
        crowd("export_payouts", "--output", tmp_path / "file" / "sheet.csv")
    assert owed() == [("0.10", "ready")]


def test_a_sheet_from_after_the_backup_credits_only_its_own_workers(crowd, campaign, asha, export):
    complete(campaign, asha)
    with transaction.atomic():  # all that the restore loses
        complete(campaign, asha)
        lost = complete(campaign, person("ravi")).worker
        sheet = export()
        transaction.set_rollback(True)
    newcomer = Worker.objects.create(pk=lost.pk, recruiter="link", remote_id="x", payee=lost.payee)
    complete(campaign, newcomer)
    assert "nobody is credited" in crowd("mark_paid", sheet)[1]
    assert "2 were marked before" in crowd("mark_paid", sheet)[1]
    assert (totals(asha), totals(newcomer)) == (("0.10", "0.20"), ("0.10", "0.00"))
    assert Payout.objects.get(worker=None).amount == Decimal("0.10")


def old_sheet(path, who, work, amount):
    stamp = work.payments.get().decided_at.astimezone(UTC)
    row = {"worker": who.label, "name": who.name, "payee": who.payee, "amount": amount}
    row |= {"currency": "USD", "payments": 1, "status": "ready"}
    return save(path, [row | {"reference": f"{who.label}-USD-{stamp:%Y%m%dT%H%M%S%f}"}])


def test_a_sheet_from_before_the_upgrade_is_marked_once(crowd, campaign, asha, tmp_path):
    marked = old_sheet(tmp_path / "1.csv", asha, complete(campaign, asha), "0.10")
    Payment.objects.update(state="confirmed", reference=read(marked)[0]["reference"])
    waiting = old_sheet(tmp_path / "2.csv", asha, complete(campaign, asha), "0.10")
    complete(campaign, asha)
    for sheet in (marked, waiting, waiting):
        crowd("mark_paid", sheet)
    assert totals(asha) == ("0.30", "0.20")


def test_an_old_sheet_does_not_credit_a_later_worker_with_its_id(crowd, campaign, tmp_path):
    with transaction.atomic():
        lost = person("ravi")
        sheet = old_sheet(tmp_path / "old.csv", lost, complete(campaign, lost), "0.10")
        transaction.set_rollback(True)
    newcomer = Worker.objects.create(pk=lost.pk, recruiter="link", remote_id="x")
    complete(campaign, newcomer)
    assert "nobody is credited" in crowd("mark_paid", sheet)[1]
    assert totals(newcomer) == ("0.10", "0.00")


def test_a_payee_that_a_spreadsheet_altered_is_not_marked(crowd, campaign, asha, export):
    complete(campaign, asha)
    complete(campaign, ravi := person("ravi", LONG))
    sheet = export()
    sheet.write_text(sheet.read_text().replace(LONG, "1234567890123460"))
    with pytest.raises(CommandError, match=r"Marked 1 row.*Not marked, and waiting for you: 1"):
        crowd("mark_paid", sheet)
    assert owed()[0][1].startswith("on sheet")
    crowd("mark_paid", sheet, "--accept-payees")
    assert totals(ravi) == ("0.10", "0.10")


def test_a_workbook_keeps_payees_as_text(crowd, campaign, export):
    payees = [LONG, "+91 98765 43210", "=1+1 a@bank"]
    for n, payee in enumerate(payees):
        complete(campaign, person(f"n{n}", payee))
    sheet = export(suffix="xlsx")
    cells = openpyxl.load_workbook(sheet).active["C"][1:]
    assert [(c.value, c.data_type, c.number_format) for c in cells] == [
        (p, "s", "@") for p in payees
    ]
    assert "Marked 3" in crowd("mark_paid", sheet)[1]


@pytest.mark.parametrize("payee", ["'+91 98765 43210", "+91 98765 43210", "919876543210"])
def test_a_sheet_is_read_as_people_leave_it(crowd, campaign, export, payee):
    complete(campaign, who := person("ravi", "+91 98765 43210"))
    [row] = read(sheet := export())
    total = dict.fromkeys(row, "") | {"worker": "Total", "amount": "$0.10"}
    save(sheet, [row | {"payee": payee, "amount": "$0.10", "status": "PAID"}, total])
    crowd("mark_paid", sheet)
    assert totals(who) == ("0.10", "0.10")


@pytest.mark.parametrize(
    "cells",
    [{"status": "later?"}, {"amount": "₹8"}, {"amount": "-1"}, {"worker": "w0"}, {"reference": ""}],
)
def test_an_unclear_row_is_not_marked_and_stays_flagged(crowd, campaign, asha, export, cells):
    complete(campaign, asha)
    with pytest.raises(CommandError, match="waiting for you: 1"):
        crowd("mark_paid", edited(export(), **cells))
    assert totals(asha) == ("0.10", "0.00")
    assert owed()[0][1].startswith("on sheet")


def test_amounts():
    cells = {"0,24": "0.24", "Rs. 1,20,000.5": "120000.50", "1.200,50": "1200.50", "₹ 15": "15.00"}
    cells |= {"0.24000000000000002": "0.24", "1,200 INR": "1200.00", "0.240": "0.24"}
    assert {cell: str(payout_files.amount(cell, "INR")) for cell in cells} == cells
    for cell in ("1.200", "0.245", "", ".", "1e3", "(5)", "$5", "NaN"):
        with pytest.raises(ValueError, match="amount"):
            payout_files.amount(cell, "INR")


def test_part_of_a_row_is_recorded_and_the_rest_stays_owed(crowd, campaign, asha, export):
    complete(campaign, asha)
    complete(campaign, asha)
    assert "asked for 0.20" in crowd("mark_paid", edited(export(), amount="0.15"))[1]
    assert (totals(asha), owed()) == (("0.20", "0.15"), [("0.05", "ready")])
    crowd("mark_paid", export())
    assert (totals(asha), owed()) == (("0.20", "0.20"), [])


def test_a_mistyped_amount_is_changed_only_on_request(crowd, campaign, asha, export):
    complete(campaign, asha)
    crowd("mark_paid", edited(sheet := export(), amount="10"))
    complete(campaign, asha)
    assert "--correct" in crowd("mark_paid", sheet)[1]
    assert totals(asha) == ("0.20", "10.00")
    crowd("mark_paid", sheet, "--correct")
    assert (totals(asha), owed()) == (("0.20", "0.10"), [("0.10", "ready")])
    crowd("mark_paid", edited(sheet, amount="0"), "--correct")
    assert (totals(asha), owed()) == (("0.20", "0.00"), [("0.20", "ready")])


def stranger(campaign, payee):
    who = workers.admit(campaign, "", "127.0.0.1")
    complete(campaign, who)
    Worker.objects.filter(pk=who.pk).update(payee=payee, payee_key=payee)
    return who


def test_confirming_everyone_leaves_blocked_workers_and_sharers(crowd, campaign):
    _, blocked, one, other = (stranger(campaign, f"{name}@bank") for name in "abcc")
    workers.block(blocked, actor="test")
    said = crowd("confirm_workers", "--all")[1]
    assert f"{blocked} is blocked" in said and f"{one} shares the payee c@bank with {other}" in said
    assert [(row.status, row.note) for row in payouts.owed()] == [
        ("ready", ""),
        ("blocked", "Blocked."),
        ("unconfirmed", f"Shares a payee with {other}."),
        ("unconfirmed", f"Shares a payee with {one}."),
    ]
    with pytest.raises(CommandError, match=f"with {other}"):
        crowd("confirm_workers", one, blocked)
    crowd("confirm_workers", one, other, blocked, "--shared")
    assert owed() == [("0.10", "ready")] * 4


def test_an_invited_worker_is_ready_with_a_payee_or_in_cash(crowd, campaign):
    for name in "abc":
        complete(campaign, person(name, ""))
    assert owed() == [("0.10", "no payee")] * 3
    crowd("invite_workers", "a", "--cash")
    crowd("set_payee", "b", "--cash")
    crowd("set_payee", "c", "chitra@okaxis")
    assert owed() == [("0.10", "ready")] * 3
    crowd("set_payee", "b", "--no-cash")
    assert owed()[1] == ("0.10", "no payee")


@pytest.mark.parametrize("payee", ["", "asha@bank"])
def test_erasure_leaves_no_nameless_debt(campaign, payee):
    complete(campaign, who := person("asha", payee))
    bonuses.pay(campaign, worker=who, amount=Decimal("0.05"), reason="Thanks.", actor="test")
    with pytest.raises(Refused, match="Pay first"):
        erasure.erase(who, actor="test")
    erasure.erase(who, actor="test", waive_pay=True)
    campaign.refresh_from_db()
    assert (owed(), campaign.committed) == ([], 0)


def test_erasure_empties_stored_sheets_which_can_still_be_marked(crowd, campaign, asha, export):
    complete(campaign, asha)
    sheet = export()
    erasure.erase(asha, actor="test", waive_pay=True)
    assert "asha" not in str(list(PayoutRow.objects.values()))
    crowd("mark_paid", sheet)
    assert totals(asha) == ("0.00", "0.10")


def test_check_data_finds_money_that_does_not_add_up(crowd, campaign, asha, export):
    complete(campaign, asha)
    crowd("mark_paid", export())
    Payout.objects.update(credit=Decimal("0.01"))
    assert "plus their credit" in integrity.faults()[0]
    Payout.objects.update(credit=0)
