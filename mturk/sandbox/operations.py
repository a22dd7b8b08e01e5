"""The requester's API: one function an operation, each taking the request's JSON."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from mturk.fees import LARGE_HIT, fee
from mturk.hits import APPROVAL_RATE, LOCALE
from mturk.sandbox import rules
from mturk.sandbox.market import DAY, Hit, Market, new_id
from mturk.sandbox.rules import Fault

Json = dict[str, Any]
COMPARATORS = {LOCALE: ("EqualTo", "In"), APPROVAL_RATE: ("GreaterThanOrEqualTo",)}
ECHOED = ("Title", "Description", "Keywords", "Question", "Reward", "RequesterAnnotation")


def create_hit(market: Market, request: Json) -> Json:
    if earlier := _earlier_use(market, "hit", request):
        raise Fault("HitAlreadyExists", f'The HIT with ID "{earlier}" already exists.')
    qualifications = request.get("QualificationRequirements", [])
    for rule in qualifications:
        values = "LocaleValues" if rule["QualificationTypeId"] == LOCALE else "IntegerValues"
        if rule["Comparator"] not in COMPARATORS.get(rule["QualificationTypeId"], ()) or (
            not rule.get(values)
        ):
            raise Fault("InvalidParameterValue", f"The sandbox has no qualification like {rule}.")
    hit_id = new_id()
    fields = {name: request[name] for name in ECHOED if name in request} | {
        "HITId": hit_id,
        "CreationTime": market.now(),
        "Expiration": market.now() + request["LifetimeInSeconds"],
        "MaxAssignments": request.get("MaxAssignments", 1),
        "AssignmentDurationInSeconds": request["AssignmentDurationInSeconds"],
        "AutoApprovalDelayInSeconds": request.get("AutoApprovalDelayInSeconds", 30 * DAY),
        "QualificationRequirements": qualifications,
    }
    hit = Hit(fields, rules.check_question(request.get("Question", "")))
    market.charge(hit.price * hit.available)
    market.hits[hit_id] = hit
    _use(market, "hit", request, hit_id)
    return {"HIT": _describe(market, hit_id)}


def add_assignments(market: Market, request: Json) -> Json:
    hit, more = market.hit(request["HITId"]), request["NumberOfAdditionalAssignments"]
    if _earlier_use(market, "extend", request):
        raise Fault("DuplicateRequest", "This UniqueRequestToken has already been used.")
    if hit.fields["MaxAssignments"] < LARGE_HIT <= hit.fields["MaxAssignments"] + more:
        raise Fault(
            "InvalidMaximumAssignmentsIncrease",
            "HITs created with fewer than 10 assignments cannot be extended to 10 or more.",
        )
    market.charge(hit.price * more)
    hit.fields["MaxAssignments"] += more
    _use(market, "extend", request, request["HITId"])
    return {}


def set_expiry(market: Market, request: Json) -> Json:
    hit = market.hit(request["HITId"])
    if market.now() < request["ExpireAt"] < hit.fields["Expiration"]:
        raise Fault("InvalidParameterValue", "A HIT's lifetime can be ended but not shortened.")
    if request["ExpireAt"] == hit.last_expiry:
        raise Fault("InvalidParameterValue", "The HIT has already been given this ExpireAt.")
    hit.fields["Expiration"] = max(request["ExpireAt"], market.now())
    hit.last_expiry = request["ExpireAt"]
    return {}


def list_hits(market: Market, request: Json) -> Json:
    page = _page(request, "HITs", list(market.hits))
    return page | {"HITs": [_describe(market, hit_id) for hit_id in page["HITs"]]}


def list_assignments(market: Market, request: Json) -> Json:
    wanted = request.get("AssignmentStatuses", ["Submitted", "Approved", "Rejected"])
    rows = market.hit(request["HITId"]).assignments
    return _page(request, "Assignments", [row for row in rows if row["AssignmentStatus"] in wanted])


def get_assignment(market: Market, request: Json) -> Json:
    row = market.assignment(request["AssignmentId"])
    return {"Assignment": row, "HIT": _describe(market, row["HITId"])}


def approve(market: Market, request: Json) -> Json:
    row = market.assignment(request["AssignmentId"])
    recent = market.now() - row["SubmitTime"] <= 30 * DAY
    if row["AssignmentStatus"] == "Rejected" and request.get("OverrideRejection") and recent:
        market.charge(market.hit(row["HITId"]).price)
    else:
        _require_submitted(row)
    row.update(AssignmentStatus="Approved", ApprovalTime=market.now())
    row["RequesterFeedback"] = request.get("RequesterFeedback", "")
    return {}


def reject(market: Market, request: Json) -> Json:
    row = market.assignment(request["AssignmentId"])
    _require_submitted(row)
    if not request["RequesterFeedback"].strip():
        raise Fault("InvalidParameterValue", "A rejection needs RequesterFeedback.")
    row.update(AssignmentStatus="Rejected", RejectionTime=market.now())
    row["RequesterFeedback"] = request["RequesterFeedback"]
    market.balance += market.hit(row["HITId"]).price
    return {}


def send_bonus(market: Market, request: Json) -> Json:
    row, amount = market.assignment(request["AssignmentId"]), Decimal(request["BonusAmount"])
    if _earlier_use(market, "bonus", request):
        raise Fault("DuplicateRequest", "The idempotency token has already been used.")
    if row["WorkerId"] != request["WorkerId"]:
        raise Fault("InvalidParameterValue", "This worker did not submit this assignment.")
    if not amount or market.now() - row["SubmitTime"] > 183 * DAY:
        raise Fault("InvalidParameterValue", "A bonus is above zero and within six months.")
    market.charge(amount + fee(amount))
    paid = {key: value for key, value in request.items() if key != "UniqueRequestToken"}
    market.bonuses.append(paid | {"GrantTime": market.now()})
    _use(market, "bonus", request, row["AssignmentId"])
    return {}


def list_bonuses(market: Market, request: Json) -> Json:
    if ("HITId" in request) == ("AssignmentId" in request):
        raise Fault("InvalidParameterValue", "Give either HITId or AssignmentId.")
    key = "HITId" if "HITId" in request else "AssignmentId"
    rows = [b for b in market.bonuses if market.assignments[b["AssignmentId"]][key] == request[key]]
    return _page(request, "BonusPayments", rows)


def block(market: Market, request: Json) -> Json:
    market.blocked.add(request["WorkerId"])
    return {}


def unblock(market: Market, request: Json) -> Json:
    market.blocked.discard(request["WorkerId"])
    return {}


OPERATIONS: dict[str, Callable[[Market, Json], Json]] = {
    "GetAccountBalance": lambda market, _: {"AvailableBalance": f"{market.balance:.2f}"},
    "CreateHIT": create_hit,
    "GetHIT": lambda market, request: {"HIT": _describe(market, request["HITId"])},
    "ListHITs": list_hits,
    "CreateAdditionalAssignmentsForHIT": add_assignments,
    "UpdateExpirationForHIT": set_expiry,
    "ListAssignmentsForHIT": list_assignments,
    "GetAssignment": get_assignment,
    "ApproveAssignment": approve,
    "RejectAssignment": reject,
    "SendBonus": send_bonus,
    "ListBonusPayments": list_bonuses,
    "CreateWorkerBlock": block,
    "DeleteWorkerBlock": unblock,
}


def run(market: Market, operation: str, request: Json) -> Json:
    if operation not in OPERATIONS:
        raise Fault("UnknownOperation", f"The local sandbox does not have {operation}.")
    rules.check_request(operation, request)
    reply = OPERATIONS[operation](market, request)
    rules.check_reply(operation, reply)
    return reply


def _describe(market: Market, hit_id: str) -> Json:
    hit = market.hit(hit_id)
    decided = [row for row in hit.assignments if row["AssignmentStatus"] != "Submitted"]
    return hit.fields | {
        "HITStatus": market.status(hit),
        "NumberOfAssignmentsAvailable": hit.available,
        "NumberOfAssignmentsPending": len(hit.accepted),
        "NumberOfAssignmentsCompleted": len(decided),
    }


def _page(request: Json, key: str, rows: list[Any]) -> Json:
    """As on MTurk, every page that has rows carries a NextToken, the last one too."""
    token = request.get("NextToken", "0")
    if not token.isdecimal():
        raise Fault("InvalidParameterValue", "NextToken is not one that a listing returned.")
    found = rows[int(token) :][: request.get("MaxResults", 10)]
    more = {"NextToken": str(int(token) + len(found))} if found else {}
    return {key: found, "NumResults": len(found), **more}


def _require_submitted(row: Json) -> None:
    if row["AssignmentStatus"] != "Submitted":
        raise Fault(
            "InvalidAssignmentState", "This operation can be called with a status of: Submitted"
        )


def _earlier_use(market: Market, scope: str, request: Json) -> str:
    used_at, result = market.tokens.get((scope, request.get("UniqueRequestToken", "")), (0, ""))
    return result if market.now() - used_at < DAY else ""


def _use(market: Market, scope: str, request: Json, result: str) -> None:
    if token := request.get("UniqueRequestToken"):
        market.tokens[scope, token] = (market.now(), result)
