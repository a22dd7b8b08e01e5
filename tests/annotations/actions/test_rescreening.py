import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.actions import review, sync, workers
from tests import builders, raters


@pytest.fixture
def rating(db, tmp_path):
    return raters.study("rate", builders.collection(tmp_path / "gifs", 50), tmp_path)


def held_for(assignment):
    assignment.refresh_from_db()
    return [flag["signal"] for flag in assignment.flags] if assignment.state == "held" else None


def test_always_five_passes_the_control_but_is_held(rating):
    assert held_for(raters.complete(rating, answer=lambda slot: {"score": 5})) == ["straight"]


def test_always_the_left_side_is_held_however_the_sides_were_swapped(collection, tmp_path):
    campaign = raters.study("compare", collection, tmp_path, per_task=10, no_controls=True)
    left = {"left": 2, "right": 1, "better": -1}
    assert held_for(raters.complete(campaign, answer=lambda slot: left)) == ["straight"]


def test_a_pass_is_held_once_its_worker_has_failed_most_controls(rating):
    who = builders.worker()
    lucky = raters.complete(rating, who)
    for expected in None, ["controls"]:
        raters.complete(rating, who, lambda slot: slot.control and {"score": 1})
        sync.sync()
        assert held_for(lucky) == expected
    assert lucky.payments.get().state == "owed"
    review.approve(lucky, actor="test")
    sync.sync()
    assert held_for(lucky) is None
    assert held_for(raters.complete(rating, who)) is None


def test_a_rater_far_from_the_others_is_held_and_stays_the_only_one(rating):
    steady = builders.worker()
    honest = [raters.complete(rating, steady) for _ in range(5)]
    honest += [raters.complete(rating) for _ in range(4)]
    odd = raters.complete(rating, answer=lambda s: s.item and {"score": 6 - raters.item_score(s)})
    for _ in range(2):
        sync.sync()
        assert held_for(odd) == ["disagrees"]
        assert not any(map(held_for, honest))


def test_judgements_are_read_again_only_after_something_has_happened(rating):
    def reads_answers():
        with CaptureQueriesContext(connection) as queries:
            sync.sync()
        return any("annotations_answer" in q["sql"] and "score" in q["sql"] for q in queries)

    who = builders.worker()
    raters.complete(rating, who)
    assert [reads_answers(), reads_answers()] == [True, False]
    raters.complete(rating, who)
    assert [reads_answers(), reads_answers()] == [True, False]
    workers.block(who, actor="test", reason="")
    assert [reads_answers(), reads_answers()] == [True, False]
