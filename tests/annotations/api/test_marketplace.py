import pytest

from annotations.models import Campaign
from annotations.models.roles import Role
from tests.annotations.api.conftest import Script
from tests.fakes.fixtures import mturk_server, mturk_wire, no_backoff, prolific_wire  # noqa: F401
from tests.recruiting.drivers import OnMTurk, OnProlific
from tests.recruiting.test_language_test import PAY, fail, sit


@pytest.mark.django_db(transaction=True)
def test_decisions_reach_the_marketplace(owner, collection, mturk_wire):  # noqa: F811
    market = OnMTurk(collection, mturk_wire)
    terms = {"lang": "ta", "via": "mturk", "live": True, "reward": 1, "per_task": 1, "limit": 3}
    plan = owner.post(f"collections/{collection.pk}/plan", **terms)
    assert (plan["cost"], market.free_places()) == ("3.60", 0)
    done = owner.run(f"collections/{collection.pk}/publish", agreed_cost=plan["cost"], **terms)
    campaign, market.campaign = f"campaigns/{done['campaign']}", Campaign.objects.get()
    assert market.free_places() == 3

    honest, empty = market.complete(), market.accept(market.new_worker())
    market.market.submit({"assignmentId": empty.remote_id, "note": "nothing"})
    owner.run("jobs/sync")
    reviewer = Script(Role.REVIEWER)
    paths = (campaign, f"{campaign}/progress", "workers", "assignments", "events")
    for private in (honest.worker, honest.remote_id, empty.remote_id):
        assert private in str([*map(owner.get, paths)])
        assert private not in str([*map(reviewer.get, paths)])

    [waiting] = owner.rows("submissions")
    owner.post(
        f"submissions/{waiting['id']}/settle", verdict="reject", reason="No answers arrived."
    )
    owner.post(f"{campaign}/change", state="paused")
    owner.finish(owner.rows("jobs")[-1])
    assert (market.status(honest), market.status(empty)) == ("approved", "rejected")
    assert market.free_places() == 0


@pytest.mark.django_db(transaction=True)
def test_returned_work_and_a_lost_screen_out_are_settled(owner, collection, prolific_wire):  # noqa: F811
    market = OnProlific(collection, prolific_wire)
    market.market.screens_out = False
    progress = f"campaigns/{market.publish(language_test=True).pk}/progress"
    failed, returned = fail(market), sit(market, market.start(), right=5).answer()
    market.give_up(returned)
    prolific_wire.fail("POST /bulk-bonus-payments/ID/pay/", "500", times=1)
    market.sync()
    problems = str(owner.get(progress)["problems"])
    assert "returned on the marketplace" in problems and "submissions/ID/settle/" in problems

    [held] = [row for row in owner.rows("assignments") if row["state"] == "held"]
    owner.post(f"assignments/{held['id']}/approve")
    [lost] = [row for row in owner.rows("submissions") if row["screen_out"] == "unknown"]
    owner.post(f"submissions/{lost['id']}/settle", verdict="pay")
    owner.finish(owner.rows("jobs")[-1])
    assert (market.received(failed), market.received(returned)) == (PAY, 1)
    assert (owner.get(progress)["paid"], owner.get(progress)["problems"]) == ("1.82", [])
