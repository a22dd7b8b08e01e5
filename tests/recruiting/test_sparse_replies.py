"""The clients need no call or field beyond the few that the marketplaces promise."""

import pytest

from annotations.actions.work import review
from mturk.sandbox import operations
from tests.fakes.prolific import Prolific
from tests.fakes.prolific_rules import Refusal


def whole_campaign(via, crowd):
    campaign = via.publish(limit=1)
    first = via.complete()
    via.sync()
    review.exclude(via.assignment(first), actor="test", reason="Not usable.")
    via.sync()
    second = via.start()
    crowd("close_hits", campaign)
    via.hand_in(second.answer())
    via.sync()
    crowd("pay_bonus", campaign, "--worker", second.worker, "--amount", 1, "--yes")
    assert (via.received(first), via.received(second), via.free_places()) == (1, 2, 0)
    assert via.problems() == ""


@pytest.mark.parametrize("unknown", [400, 404, 501])
def test_prolific_with_no_workspaces_and_short_replies(prolific, crowd, settings, unknown):
    class Sparse(Prolific):
        def api(self, request, path, body):
            if path[0] in ("workspaces", "projects") or path[-1] in ("counts", "cost"):
                raise Refusal(unknown, "No such call.")
            status, reply = super().api(request, path, body)
            match request.method, path:
                case "POST", ["studies"]:
                    reply = {"id": reply["id"], "status": reply["status"]}
                case ("PATCH", _) | ("POST", ["submissions", _, "transition"]):
                    reply = {}
                case "GET", ["studies" | "submissions"]:
                    reply["_links"]["next"] = None
            return status, reply

    settings.PROLIFIC_PROJECT = "b" * 24 if unknown == 404 else ""
    prolific.wire.site = Sparse()
    whole_campaign(prolific, crowd)


def test_mturk_with_no_counts_on_its_hits(mturk, crowd, monkeypatch):
    create = operations.create_hit
    monkeypatch.setitem(
        operations.OPERATIONS,
        "CreateHIT",
        lambda *call: {"HIT": {"HITId": create(*call)["HIT"]["HITId"]}},
    )
    monkeypatch.setattr(
        operations,
        "_describe",
        lambda market, key: market.hit(key).fields | {"HITStatus": market.status(market.hit(key))},
    )
    whole_campaign(mturk, crowd)


def test_an_assignment_that_is_listed_later_than_it_is_counted_is_collected(mturk, monkeypatch):
    mturk.publish(limit=1)
    turn = mturk.complete()
    with monkeypatch.context() as patch:
        patch.setitem(operations.OPERATIONS, "ListAssignmentsForHIT", lambda *_: {})
        mturk.sync()
    mturk.sync()
    assert mturk.received(turn) == 1


@pytest.mark.parametrize(("rivals", "paid"), [(0, 1), (1, 0)])
def test_an_empty_answer_from_mturk_confirms_an_only_visit(mturk, rivals, paid):
    mturk.publish(limit=1)
    turn = mturk.complete()
    mturk.market.assignment(turn.remote_id)["Answer"] = ""
    for _ in range(rivals):
        mturk.forge(turn.worker, turn.remote_id)
    mturk.sync()
    assert mturk.received(turn) == paid
    assert ("no answers here" in mturk.problems()) != paid


def test_an_approval_that_prolific_ignores_is_not_shown_as_paid(prolific, monkeypatch):
    prolific.publish(limit=1)
    turn = prolific.complete()
    decide = prolific.market.review

    def rejected_on_the_site_first(submission, body):
        submission["status"] = "REJECTED"
        return decide(submission, body)

    monkeypatch.setattr(prolific.market, "review", rejected_on_the_site_first)
    prolific.sync()
    assert prolific.assignment(turn).payments.get().state == "refused"
    assert "rejected on the marketplace against the decision here" in prolific.problems()
