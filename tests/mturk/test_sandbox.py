"""The sandbox refuses what MTurk refuses. Real boto3 makes every call."""

from decimal import Decimal

import pytest
import requests

from annotations.recruiters.errors import RecruiterError, Unanswered, Unavailable
from mturk import documents
from mturk.client import Client
from mturk.sandbox.market import DAY

HIT = {
    "Title": "Describe",
    "Description": "Five clips",
    "Reward": "0.12",
    "LifetimeInSeconds": 7 * DAY,
    "AssignmentDurationInSeconds": 600,
    "Question": documents.write_question("https://example.org/t?a=1&b=😀"),
}


@pytest.fixture
def api(mturk_wire):
    return Client(mturk_wire.url)


@pytest.fixture
def market(mturk_wire):
    return mturk_wire.site.market


def create(api, **changes):
    return api.call("create_hit", **HIT | changes)["HIT"]["HITId"]


def submit(market, hit, worker="A1"):
    assignment = market.accept(hit, worker, "IN")
    market.submit({"assignmentId": assignment, "text": "நாய் <&> 😀"})
    return assignment


@pytest.mark.parametrize(
    "change",
    [
        {"Reward": "0.125"},
        {"Title": "x" * 129},
        {"LifetimeInSeconds": 29},
        {"AutoApprovalDelayInSeconds": 31 * DAY},
        {"UniqueRequestToken": "x" * 65},
        {"Description": "bell\x07"},
        {"Question": "<ExternalQuestion/>"},
        {"Question": HIT["Question"].replace("&amp;", "&")},
        {"Question": HIT["Question"].replace("&#128512;", "😀")},
        {"Question": documents.write_question("http://example.org/")},
        {"QualificationRequirements": [{"QualificationTypeId": "X", "Comparator": "Near"}]},
    ],
    ids=str,
)
def test_a_bad_hit_is_refused(api, market, change):
    with pytest.raises(RecruiterError) as refusal:
        create(api, **change)
    assert type(refusal.value) is RecruiterError
    assert not market.hits


def test_a_token_guards_a_hit_for_a_day(api, market):
    first = create(api, UniqueRequestToken="t")
    with pytest.raises(RecruiterError, match=first):
        create(api, UniqueRequestToken="t")
    market.skipped += DAY
    assert create(api, UniqueRequestToken="t") != first


def test_fees_double_from_ten_assignments_and_nine_cannot_grow(api, market):
    small = create(api, Reward="1.00", MaxAssignments=9)
    create(api, Reward="1.00", MaxAssignments=10)
    assert market.balance == 10_000 - Decimal("10.80") - Decimal("14.00")
    with pytest.raises(RecruiterError, match="InvalidMaximumAssignmentsIncrease"):
        api.call(
            "create_additional_assignments_for_hit", HITId=small, NumberOfAdditionalAssignments=1
        )


def test_answers_come_back_whole_and_a_verdict_is_given_once(api, market):
    assignment = submit(market, create(api))
    answer = api.call("get_assignment", AssignmentId=assignment)["Assignment"]["Answer"]
    assert documents.read_answers(answer) == {"text": "நாய் <&> 😀"}
    api.call("reject_assignment", AssignmentId=assignment, RequesterFeedback="No")
    with pytest.raises(RecruiterError, match="InvalidAssignmentState"):
        api.call("approve_assignment", AssignmentId=assignment)
    api.call("approve_assignment", AssignmentId=assignment, OverrideRejection=True)
    assert market.assignments[assignment]["AssignmentStatus"] == "Approved"


@pytest.mark.parametrize("answer", ["", "<a>&#55357;</a>", '<!DOCTYPE a [<!ENTITY b "c">]><a/>'])
def test_a_broken_answer_has_no_fields(answer):
    assert documents.read_answers(answer) == {}


def test_a_listing_runs_past_its_last_full_page(api, mturk_wire):
    hits = [create(api) for _ in range(3)]
    assert [hit["HITId"] for hit in api.pages("list_hits", "HITs")] == hits
    assert mturk_wire.calls.count("ListHITs") == 2


def test_a_worker_previews_accepts_returns_and_submits(api, market, mturk_wire):
    page = f"{mturk_wire.url}/hits/{create(api)}"
    assert "ASSIGNMENT_ID_NOT_AVAILABLE" in requests.get(page).text
    assert "workerId=AWORKER1" in requests.post(f"{page}/accept").text
    [hit] = market.hits.values()
    first = hit.accepted["AWORKER1"]["AssignmentId"]
    requests.post(f"{page}/return")
    second = requests.post(f"{page}/accept", cookies={"sandbox_worker": "A2:IN"})
    assert f"assignmentId={first}" in second.text

    leave = f"{mturk_wire.url}/mturk/externalSubmit"
    assert requests.post(leave, {"assignmentId": first}).status_code == 400
    assert requests.post(leave, {"assignmentId": first, "x": "y"}).status_code == 200
    assert market.assignments[first]["WorkerId"] == "A2"


@pytest.mark.parametrize(
    ("fault", "error"), [("throttle", Unavailable), ("500", Unanswered), ("lost", Unanswered)]
)
def test_failures_say_whether_the_call_may_have_happened(api, mturk_wire, fault, error):
    mturk_wire.fail("GetAccountBalance", fault)
    with pytest.raises(Unavailable) as failure:
        api.call("get_account_balance")
    assert type(failure.value) is error
