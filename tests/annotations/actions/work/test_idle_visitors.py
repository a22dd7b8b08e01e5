"""People who press Start and leave cannot stall a study."""

import json

import pytest

from annotations.actions.money import funding
from annotations.actions.sync import sync
from annotations.actions.work import leases, offers, workers
from annotations.models import Assignment
from annotations.reports.campaigns import progress
from annotations.reports.installation import integrity
from tests import builders
from tests.builders import age, complete, submit


@pytest.fixture
def pilot(collection):
    """Two places, and a budget for five."""
    yield builders.publish(collection)
    assert integrity.faults() == []


def visit(campaign, address="127.0.0.1"):
    return leases.take(campaign, workers.admit(campaign, "", address))


def wait(minutes):
    for assignment in Assignment.objects.all():
        age(assignment, minutes=minutes)


def turned_away(campaign, **where):
    with pytest.raises(leases.TurnedAway) as caught:
        visit(campaign, **where)
    return caught.value.notice


def test_idle_visitors_hold_neither_places_nor_the_budget(pilot):
    for _ in range(6):
        visit(pilot), visit(pilot)
        assert turned_away(pilot) == offers.refusal(pilot, None) == "no_work"
        wait(3)
        pilot.refresh_from_db()
        assert offers.refusal(pilot, None) == ""
    assert [complete(pilot).state for _ in range(2)] == ["counted"] * 2


def test_a_touched_task_is_never_given_away(pilot):
    at_work, idle = visit(pilot), visit(pilot)
    leases.touch(at_work)
    wait(29)
    leases.touch(newcomer := visit(pilot))
    assert newcomer.task == idle.task
    assert turned_away(pilot) == "no_work"
    assert submit(at_work).state == "counted"


def test_an_untouched_task_is_kept_while_others_are_free(pilot):
    slow = visit(pilot)
    wait(20)
    assert visit(pilot).task != slow.task
    assert submit(slow).state == "counted"


def test_someone_who_worked_with_no_signal_is_paid_from_idle_money(pilot):
    unheard = visit(pilot)
    for _ in range(7):
        wait(3)
        visit(pilot)
    unheard.refresh_from_db()
    assert (unheard.state, unheard.reserved) == ("expired", 0)
    assert (submit(unheard).state, unheard.payments.get().state) == ("surplus", "owed")


def test_if_no_money_is_left_they_are_paid_as_soon_as_there_is(pilot):
    funding.set_budget(pilot, "0.24", actor="test")
    unheard = visit(pilot)
    wait(3)
    complete(pilot), complete(pilot)
    assert not submit(unheard).payments.exists()
    pilot.refresh_from_db()
    assert "wait for their pay: 1" in "".join(progress.of(pilot).problems)
    funding.set_budget(pilot, "0.36", actor="test")
    sync()
    assert unheard.payments.get().state == "owed"


def test_one_address_holds_a_bounded_number_of_tasks(collection, settings, crowd):
    settings.TASKS_PER_ADDRESS = 3
    campaign = builders.publish(collection, per_task=1)
    held = [visit(campaign) for _ in range(3)]
    assert turned_away(campaign) == "crowded"
    assert visit(campaign, "127.0.0.2")
    assert leases.take(campaign, builders.worker())
    assert "5 tasks untouched; the busiest address has 3 unanswered, of 3" in crowd("status")[0]
    assert json.loads(crowd("status", "--json")[0])[0]["most_from_one_address"] == 3

    submit(held.pop())
    for assignment in [*held, visit(campaign)]:
        leases.touch(assignment)
    wait(31)  # Their places are free again, but their rewards are not.
    assert turned_away(campaign) == "crowded"
    wait(60)
    assert visit(campaign)


def test_a_classroom_at_its_limit_gets_its_idle_tasks_back(collection, settings):
    settings.TASKS_PER_ADDRESS = 2
    campaign = builders.publish(collection, per_task=1)
    visit(campaign), visit(campaign)
    wait(3)
    assert visit(campaign).state == "started"
