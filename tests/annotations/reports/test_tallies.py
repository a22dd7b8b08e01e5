from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

from django.db import connection
from django.db.models import F

from annotations.actions import leases, review, sync
from annotations.actions.tallies import fold, recount
from annotations.models import Payment
from annotations.models.tallies import Tally
from annotations.reports import tallies
from tests import builders


def test_totals_follow_every_move_and_survive_folding(collection):
    campaign = builders.publish(collection, per_task=2, reward="0.10")
    other = builders.publish(collection, lang="ta")
    paid, rejected, held = (builders.complete(campaign) for _ in range(3))
    paid.payments.update(state=Payment.State.CONFIRMED)
    review.reject(rejected, actor="test", reason="Wrong GIFs.")
    review.hold(held, [])
    leases.expire(leases.take(campaign, builders.worker()))
    leases.take(campaign, builders.worker())

    totals = tallies.of([campaign.pk, other.pk])
    mine = totals[campaign.pk]
    assert (mine.tasks, mine.places, mine.open_places) == (5, 5, 2)
    assert {state: n for state, n in mine.assignments.items() if n} == dict.fromkeys(
        ["counted", "excluded", "held", "expired", "started"], 1
    )
    assert (mine.owed, mine.paid) == (Decimal("0.10"), Decimal("0.10"))
    assert (totals[other.pk].open_places, str(totals[other.pk].owed)) == (2, "0.00")

    sync.sync()
    assert Tally.objects.count() == 2
    assert tallies.of(totals) == totals
    assert list(tallies.faults()) == []


def test_wrong_totals_are_named_and_recounted(collection):
    campaign = builders.publish(collection)
    builders.complete(campaign)
    Tally.objects.update(held=F("held") + 1)
    assert list(tallies.faults()) == [
        "The totals shown for campaign hi-gif differ from its rows: held."
    ]
    recount()
    assert list(tallies.faults()) == []


def test_folding_while_people_work_loses_nothing(transactional_db, tmp_path):
    campaign = builders.publish(builders.collection(tmp_path, 24), per_task=1)
    people = [builders.worker() for _ in range(24)]

    def work(person):
        try:
            builders.complete(campaign, person)
            fold()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, people))
    assert tallies.of([campaign.pk])[campaign.pk].open_places == 0
    assert list(tallies.faults()) == []
