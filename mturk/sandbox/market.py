"""The sandbox's state, and what a worker can do to it. Everything is kept in memory."""

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from mturk import documents
from mturk.fees import fee
from mturk.hits import LOCALE
from mturk.sandbox.rules import Fault

DAY = 86_400


def new_id() -> str:
    return "3" + secrets.token_hex(15)[:29].upper()


@dataclass
class Hit:
    fields: dict[str, Any]  # As GetHIT reports them, less the counts.
    url: str
    assignments: list[dict[str, Any]] = field(default_factory=list)  # Submitted ones only.
    accepted: dict[str, dict[str, Any]] = field(default_factory=dict)  # By worker.
    returned_ids: list[str] = field(default_factory=list)
    last_expiry: float | None = None  # As last asked for.

    @property
    def available(self) -> int:
        return self.fields["MaxAssignments"] - len(self.assignments) - len(self.accepted)

    @property
    def price(self) -> Decimal:
        reward = Decimal(self.fields["Reward"])
        return reward + fee(reward, self.fields["MaxAssignments"])


class Market:
    def __init__(self, balance: Decimal = Decimal("10000.00")) -> None:
        self.balance = balance
        self.skipped = 0.0  # Seconds added to the clock.
        self.hits: dict[str, Hit] = {}
        self.assignments: dict[str, dict[str, Any]] = {}
        self.bonuses: list[dict[str, Any]] = []
        self.blocked: set[str] = set()
        self.tokens: dict[tuple[str, str], tuple[float, str]] = {}

    def now(self) -> float:
        return time.time() + self.skipped

    def hit(self, hit_id: str) -> Hit:
        """The HIT, after whatever time has done to it."""
        if hit_id not in self.hits:
            raise Fault("HITDoesNotExist", f"Hit {hit_id} does not exist.")
        hit = self.hits[hit_id]
        for worker, held in list(hit.accepted.items()):
            if held["Deadline"] < self.now():
                hit.returned_ids.append(hit.accepted.pop(worker)["AssignmentId"])
        for done in hit.assignments:
            if done["AssignmentStatus"] == "Submitted" and done["AutoApprovalTime"] <= self.now():
                done.update(AssignmentStatus="Approved", ApprovalTime=done["AutoApprovalTime"])
        return hit

    def assignment(self, assignment_id: str) -> dict[str, Any]:
        if assignment_id not in self.assignments:
            raise Fault("AssignmentDoesNotExist", f"Assignment {assignment_id} does not exist.")
        self.hit(self.assignments[assignment_id]["HITId"])
        return self.assignments[assignment_id]

    def status(self, hit: Hit) -> str:
        if hit.available and hit.fields["Expiration"] > self.now():
            return "Assignable"
        return "Unassignable" if hit.accepted else "Reviewable"

    def charge(self, amount: Decimal) -> None:
        if amount > self.balance:
            raise Fault("InsufficientFunds", "This Requester has insufficient funds.")
        self.balance -= amount

    def accept(self, hit_id: str, worker: str, country: str, approval_rate: int = 100) -> str:
        hit = self.hit(hit_id)
        if worker in hit.accepted:
            return hit.accepted[worker]["AssignmentId"]
        if worker in self.blocked:
            raise Fault("Blocked", "This requester has blocked you.")
        if any(done["WorkerId"] == worker for done in hit.assignments):
            raise Fault("AlreadyDone", "You have already worked on this HIT.")
        if self.status(hit) != "Assignable":
            raise Fault("InvalidHITState", "There are no more of these HITs available.")
        for rule in hit.fields.get("QualificationRequirements", []):
            if not _qualifies(rule, country, approval_rate):
                raise Fault("NotQualified", "You do not meet this HIT's qualifications.")
        hit.accepted[worker] = {
            # As on MTurk, a returned assignment's id passes to the next worker.
            "AssignmentId": hit.returned_ids.pop() if hit.returned_ids else new_id(),
            "WorkerId": worker,
            "HITId": hit_id,
            "AcceptTime": self.now(),
            "Deadline": self.now() + hit.fields["AssignmentDurationInSeconds"],
        }
        return hit.accepted[worker]["AssignmentId"]

    def give_back(self, hit_id: str, worker: str) -> None:
        hit = self.hit(hit_id)
        if held := hit.accepted.pop(worker, None):
            hit.returned_ids.append(held["AssignmentId"])

    def submit(self, form: Mapping[str, str]) -> None:
        answers = {name: text for name, text in form.items() if name != "assignmentId"}
        if not answers:
            raise Fault("NoAnswer", "The form needs at least one field besides assignmentId.")
        for hit in map(self.hit, self.hits):
            for worker, held in hit.accepted.items():
                if held["AssignmentId"] == form.get("assignmentId"):
                    done: dict[str, Any] = hit.accepted.pop(worker) | {
                        "AssignmentStatus": "Submitted",
                        "SubmitTime": self.now(),
                        "AutoApprovalTime": self.now() + hit.fields["AutoApprovalDelayInSeconds"],
                        "Answer": documents.write_answers(answers),
                    }
                    hit.assignments.append(done)
                    self.assignments[done["AssignmentId"]] = done
                    return
        raise Fault("InvalidAssignmentState", "Nobody holds this assignment.")


def _qualifies(rule: dict[str, Any], country: str, approval_rate: int) -> bool:
    if rule["QualificationTypeId"] == LOCALE:
        return any(locale["Country"] == country for locale in rule["LocaleValues"])
    return approval_rate >= rule["IntegerValues"][0]
