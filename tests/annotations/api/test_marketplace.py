import pytest

from annotations.models import Campaign
from annotations.models.roles import Role
from tests.annotations.api.conftest import Script
from tests.fakes.fixtures import mturk_server, mturk_wire, no_backoff  # noqa: F401
from tests.recruiting.drivers import OnMTurk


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
