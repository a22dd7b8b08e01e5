"""The request that delivers answers and claims tasks."""

from contextlib import closing
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotations.actions.campaigns import publishing
from annotations.actions.content import exclusion
from annotations.actions.sync import sync
from annotations.actions.work import consent, leases, workers
from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign, Item, Payment
from annotations.recruiters import link
from annotations.reports.campaigns import progress
from annotations.reports.installation import integrity
from tests import builders
from tests.annotations.admin.researcher import Researcher, at, said
from tests.annotations.api.conftest import Script
from tests.phones import Phone


@pytest.fixture
def publish(collection):
    yield lambda **terms: builders.publish(collection, "en", pivot="image", per_task=1, **terms)
    assert integrity.faults(read_media=False) == []


def lease(name):
    return Assignment.objects.get(pk=name.partition("-")[0])


def test_a_task_is_one_transaction_and_a_repeat_is_stored_once(client, publish):
    phone = Phone(client, campaign := publish())
    answers, (_, second) = phone.answers(), phone.tasks
    with CaptureQueriesContext(connection) as queries:
        reply = phone.ask(**answers, showing=second, more=1)
    assert sum(query["sql"].startswith("SAVEPOINT") for query in queries) == 1
    assert (reply["sent"]["earned"], len(phone.tasks)) == (float(campaign.reward), 2)
    again = phone.ask(**answers, showing=second, more=1)
    assert (again["sent"]["state"], again["tasks"]) == ("sent", [])
    assert (again["total"], Payment.objects.count()) == (float(campaign.reward), 1)
    other = phone.ask(**answers | {"text-1": builders.sentence("en")})
    assert other["sent"]["state"] == "lost"


def test_answers_queued_by_this_release_are_taken_as_they_were_written(client, publish):
    """Phones may hold these across an upgrade. Do not change this request."""
    campaign, worker = publish(), builders.worker()
    held = leases.take(campaign, worker)
    body = f"task={held.task_id}&text-1=A+dog+runs+away.&pasted-1=&seconds=41.5"
    body += f"&answers={held.pk}-{held.task_id}"
    builders.age(held, minutes=2)
    address = f"/w/{link.token(worker)}/c/{campaign.code}/tasks/send/"
    reply = client.post(address, body, "application/x-www-form-urlencoded")
    assert (reply.json()["sent"]["state"], reply["X-Worker-Page"]) == ("sent", "1")
    assert lease(str(held.pk)).seconds == 41.5


def test_a_refused_task_comes_back_with_its_text(client, publish):
    phone = Phone(client, publish())
    sent = phone.submit(**{"text-1": "<b>कुत्ता दौड़ रहा है"})["sent"]
    assert (sent["state"], "&lt;b&gt;कुत्ता" in sent["html"]) == ("fix", True)
    assert Assignment.objects.count() == 2
    assert phone.submit()["sent"]["state"] == "sent"


def test_a_task_held_in_advance_goes_to_whoever_is_waiting(client, publish):
    phone = Phone(client, campaign := publish(limit=2))
    _, ahead = phone.tasks
    assert progress.of(campaign).assignments["started"] == 1
    assert builders.complete(campaign).task == lease(ahead).task
    assert ahead in phone.submit()["gone"]
    assert progress.of(campaign).assignments["expired"] == 0
    assert len(client.get(link.personal_url(phone.worker)).context["tasks"]) == 1


def test_work_on_a_task_that_was_given_away_unseen_is_still_paid(client, publish):
    phone = Phone(client, campaign := publish(limit=2))
    late = phone.answers(list(phone.tasks)[1])
    builders.complete(campaign)
    assert phone.ask(**late)["sent"]["earned"] == float(campaign.reward)


def test_tasks_that_were_given_back_unused_do_not_bar_their_holder(client, publish):
    phone = Phone(client, campaign := publish(limit=2))
    phone.ask(give_back=" ".join(phone.tasks))
    assert "I agree, start" in client.get(link.personal_url(phone.worker, campaign)).text
    again = publish(limit=2, redundancy=2, name="again")
    done = [builders.complete(again, phone.worker) for _ in range(2)]
    assert len({each.task.items.get().pivot for each in done}) == 2
    with pytest.raises(leases.TurnedAway):  # They have described those pivots now.
        leases.take(campaign, phone.worker)


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one lock")
def test_a_delivery_does_not_wait_for_someone_who_is_taking_the_next_task(
    transactional_db, client, publish
):
    """That person may be waiting for the campaign, which the delivery can have locked."""
    phone = Phone(client, publish())
    with closing(connections.create_connection("default")) as other, other.cursor() as cursor:
        other.set_autocommit(False)
        ahead = lease(list(phone.tasks)[1])
        cursor.execute("SET idle_in_transaction_session_timeout = '10s'")
        cursor.execute("UPDATE annotations_assignment SET reason = '' WHERE id = %s", [ahead.pk])
        assert phone.submit()["sent"]["state"] == "sent"
        other.rollback()
    assert lease(str(ahead.pk)).held_for == "next"


def test_without_script_the_task_held_in_advance_is_the_next(client, publish):
    phone = Phone(client, campaign := publish(limit=2))
    first, ahead = map(lease, phone.tasks)
    builders.age(ahead, minutes=20)
    builders.submit(first)
    assert builders.complete(campaign, phone.worker) == ahead
    assert lease(str(ahead.pk)).seconds < 600


def test_nothing_is_claimed_without_start_or_after_the_end(client, publish):
    campaign, stranger = publish(offline=3), builders.worker()
    client.post(f"{link.personal_url(stranger, campaign)}tasks/send/", {"more": 1, "offline": 1})
    assert not Assignment.objects.exists()
    phone = Phone(client, campaign)
    publishing.set_state(campaign, Campaign.State.CLOSED, actor="test")
    assert phone.submit()["sent"]["state"] == "sent"
    assert (phone.tasks, Campaign.objects.get().committed) == ({}, campaign.reward)


@pytest.mark.parametrize("stop", [consent.withdraw, lambda who: workers.block(who, actor="test")])
def test_someone_who_may_not_go_on_can_still_deliver(client, publish, stop):
    phone = Phone(client, publish(offline=3))
    phone.ask(offline=1)
    stop(phone.worker)
    assert phone.submit(offline=1)["sent"]["state"] == "sent"
    assert not Assignment.objects.filter(state="started").exists()


def test_offline_tasks_keep_their_places_and_money_until_given_back(client, admin_client, publish):
    phone = Phone(client, campaign := publish(limit=4, offline=3, offline_days=2))
    for _ in range(2):
        phone.ask(offline=1)
    assert [task["offline"] for task in phone.tasks.values()] == [True] * 3
    for page in "", f"campaigns/{campaign.pk}/":
        assert "has 3 tasks offline" in admin_client.get(f"/admin/{page}").text
    for name in phone.tasks:
        builders.age(lease(name), hours=47)
    sync()
    builders.complete(campaign)
    with pytest.raises(leases.TurnedAway):
        leases.take(campaign, builders.worker())
    assert Campaign.objects.get().committed == 4 * campaign.reward
    phone.ask(give_back=" ".join(list(phone.tasks)[1:]))
    assert (builders.open_places(campaign), len(phone.tasks)) == (2, 1)
    assert Campaign.objects.get().committed == 2 * campaign.reward
    phone.ask(offline=1)
    assert len(phone.tasks) == 3


def test_a_lost_phones_tasks_are_freed_and_answers_that_turn_up_are_paid_once(
    client, crowd, publish
):
    campaign = publish(limit=4, offline=3, max_per_worker=3, reward="0.10", budget="0.40")
    (lost := Phone(client, campaign)).ask(offline=1)
    taken_over, done_again, left = map(lost.answers, lost.tasks)
    assert "Freed 3 offline tasks" in "".join(crowd("free_tasks", lost.worker.label))
    assert builders.complete(campaign).task == lease(taken_over["answers"]).task

    (new := Phone(client, campaign, lost.worker)).ask(offline=1)
    assert [task["offline"] for task in new.tasks.values()] == [True] * 3
    new.ask(**new.answers(done_again["answers"]))
    workers.free_tasks(lost.worker, actor="test")
    builders.complete(campaign)  # with money that a freed task held

    for assignment in Assignment.objects.all():
        builders.age(assignment, days=6)
    sync()
    sent = [lost.ask(**each)["sent"]["state"] for each in (taken_over, done_again, left) * 2]
    assert sent == ["sent", "lost", "sent"] * 2
    crowd("change_campaign", campaign, "--budget", "0.50")
    sync()
    paid = Payment.objects.filter(assignment__worker=lost.worker, state="owed")
    assert (paid.count(), lease(taken_over["answers"]).state) == (3, "surplus")


def test_tasks_are_freed_from_the_browser_and_the_api(client, publish):
    owner, script = Researcher(name="mira"), Script("owner")
    phone = Phone(client, campaign := publish(limit=2, offline=2))
    phone.ask(offline=1)
    assert "They have 2 tasks offline" in said(owner.open(at("worker", phone.worker.pk)))
    owner.send(at("free-tasks", phone.worker.pk))
    assert builders.open_places(campaign) == 2
    assert "no tasks offline" in str(script.post(f"workers/{phone.worker.pk}/free-tasks", 400))
    phone.ask(offline=1)
    assert "Freed 2" in script.post(f"workers/{phone.worker.pk}/free-tasks")["message"]


def test_late_delivery_misleads_neither_the_speed_signal_nor_the_hourly_pay(client, publish):
    phone = Phone(client, campaign := publish(offline=7, reward="0.10"))
    phone.ask(offline=1)
    Assignment.objects.update(deadline=(now := timezone.now()) + timedelta(days=4))
    Assignment.objects.update(started_at=now - timedelta(days=3))
    for seconds in [60] * 6 + ["nonsense"]:
        phone.ask(**phone.answers(), seconds=seconds)
    assert set(Assignment.objects.values_list("state", flat=True)) == {"counted"}
    assert progress.of(campaign).hourly_pay == Decimal("6.00")


def test_a_phone_cannot_claim_more_time_than_there_was(client, publish):
    phone = Phone(client, publish(offline=7))
    phone.ask(offline=1)
    Assignment.objects.update(deadline=(now := timezone.now()) + timedelta(days=7, minutes=-1))
    Assignment.objects.update(started_at=now - timedelta(minutes=1))
    for _ in range(7):
        phone.ask(**phone.answers(), seconds=3600)
    assert Assignment.objects.latest("pk").flags[0]["signal"] == "speed"


def test_an_excluded_pivot_leaves_the_tasks_on_a_phone(client, collection):
    campaign = builders.publish(collection, "en", per_task=2, offline=3)
    (phone := Phone(client, campaign)).ask(offline=1)
    _, second, third = phone.tasks
    for item in [*lease(second).task.items.all()[:1], *Item.objects.filter(task=lease(third).task)]:
        exclusion.exclude(item.scene, "", "test")
    assert phone.ask()["gone"] == [third]
    assert phone.tasks[second]["html"].count("<video") == 1


def test_one_worker_gets_no_more_than_the_most(client, publish):
    phone = Phone(client, campaign := publish(max_per_worker=3, offline=5))
    phone.submit()
    phone.ask(offline=1)
    while phone.tasks:
        phone.submit()
    assert Assignment.objects.count() == 3
    for ask in client.get, client.post:
        assert "one person may do" in ask(link.personal_url(phone.worker, campaign)).text
    builders.complete(campaign)
    with pytest.raises(Refused, match="too late"):
        publish(max_per_worker=3, via="mturk")
