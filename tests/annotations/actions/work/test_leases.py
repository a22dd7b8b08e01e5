from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.actions.money import funding
from annotations.actions.sync import sync
from annotations.actions.work import leases
from annotations.models import Item, Payment, Sentence
from tests import builders, queries
from tests.builders import age, complete, open_places, publish, submit, worker


@pytest.fixture
def single(collection):
    """One task with one place: a 30-minute lease and 60 minutes of grace."""
    return publish(collection, limit=5)


def refused(campaign, who):
    with pytest.raises(leases.TurnedAway) as caught:
        leases.take(campaign, who)
    return caught.value.notice


def committed(campaign):
    campaign.refresh_from_db()
    return campaign.committed


def test_a_place_goes_to_no_more_workers_than_the_redundancy(collection):
    campaign = publish(collection, limit=5, redundancy=2)
    first = complete(campaign)
    assert refused(campaign, first.worker) == "no_work"
    leases.take(campaign, worker())
    assert refused(campaign, worker()) == "no_work"


def test_a_worker_holds_one_lease_across_campaigns(collection, single):
    who = worker()
    assert leases.take(single, who) == leases.take(publish(collection, "ta"), who)


def test_an_abandoned_place_goes_to_the_next_worker_without_a_sync(single):
    age(leases.take(single, worker()), minutes=31)
    assert leases.take(single, worker()).holds_place
    assert committed(single) == Decimal("0.24")


def test_a_reward_stays_reserved_until_the_grace_period_ends(single):
    assignment = leases.take(single, worker())
    age(assignment, minutes=31)
    sync()
    assert (open_places(single), committed(single)) == (1, Decimal("0.12"))
    age(assignment, minutes=60)
    sync()
    assert committed(single) == 0


@pytest.mark.parametrize(
    ("minutes", "refilled", "state", "paid"),
    [
        (31, False, "counted", True),
        (31, True, "surplus", True),
        (91, False, "counted", True),
        (91, True, "surplus", False),
    ],
)
def test_late_work(single, minutes, refilled, state, paid):
    late = leases.take(single, worker())
    age(late, minutes=minutes)
    sync()
    if refilled:
        complete(single)
    submit(late)
    assert (late.state, late.payments.exists(), late.answers.count()) == (state, paid, 5)
    assert Sentence.objects.usable().filter(language="hi").count() == 5
    assert open_places(single) == 0
    assert committed(single) == Decimal("0.12") * Payment.objects.count()


def test_a_worker_gets_their_lapsed_task_back_when_nothing_else_is_left(single):
    lapsed = leases.take(single, worker())
    age(lapsed, minutes=31)
    again = leases.take(single, lapsed.worker)
    assert (again.pk, again.state, open_places(single)) == (lapsed.pk, "started", 0)
    assert committed(single) == Decimal("0.12")


def test_no_lease_starts_without_budget(collection):
    campaign = publish(collection)
    funding.set_budget(campaign, "0.23", actor="test")
    complete(campaign)
    assert refused(campaign, worker()) == "no_work"
    assert open_places(campaign) == 1
    funding.set_budget(campaign, "0.24", actor="test")
    assert complete(campaign).state == "counted"


def test_nobody_sees_both_a_gif_and_its_frame(collection):
    campaign, who = publish(collection, pivot="both"), worker()
    complete(campaign, who)
    complete(campaign, who)
    assert refused(campaign, who) == "no_work"
    scenes = Item.objects.filter(task__assignments__worker=who).values_list("scene", flat=True)
    assert len(scenes) == len(set(scenes)) == 10
    assert refused(publish(collection, "en", pivot="image", per_task=3), who) == "no_work"


def test_a_cycle_takes_as_many_queries_in_a_large_campaign(db, tmp_path):
    collection, counts = builders.collection(tmp_path, 40), []
    for language, limit in (("hi", 5), ("ta", 40)):
        campaign, who = publish(collection, language, limit=limit, per_task=1), worker()
        with CaptureQueriesContext(connection) as captured:
            complete(campaign, who)
        counts.append(queries.count(captured))
    assert counts[0] == counts[1]
