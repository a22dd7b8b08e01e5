"""Prolific's studies, submissions and money, and what people and time do to them."""

import re
import secrets
from datetime import UTC, datetime
from decimal import Decimal

from tests.fakes.prolific_rules import blocklists, check_rejection, check_study, require, screen_out

WORKSPACE, PROJECT = "a" * 24, "b" * 24
MOVES = {
    "PUBLISH": (["UNPUBLISHED"], "ACTIVE"),
    "SCHEDULE_PUBLISH": (["UNPUBLISHED"], "SCHEDULED"),
    "CANCEL_PUBLISH": (["SCHEDULED"], "UNPUBLISHED"),
    "PAUSE": (["ACTIVE"], "PAUSED"),
    "START": (["PAUSED"], "ACTIVE"),
    "STOP": (["ACTIVE", "PAUSED"], "AWAITING REVIEW"),
}
REVERSALS = {"UNREJECT": "REJECTED", "UNRETURN": "RETURNED"}
FINISHED = ("AWAITING REVIEW", "APPROVED", "PARTIALLY APPROVED")
TAKEN = ("RESERVED", "ACTIVE", *FINISHED)


def new_id():
    return secrets.token_hex(12)


def with_fee(cents):
    return cents * 10 / 7


def find(table, key):
    require(key in table, "Not found.", 404)
    return table[key]


class Market:
    def __init__(self):
        super().__init__()
        self.currency = "USD"
        self.balances = {WORKSPACE: 1_000_000}
        self.projects = {PROJECT: WORKSPACE}  # The first takes a study that names none.
        self.studies, self.submissions, self.bulk_bonuses = {}, {}, {}
        self.unsettled, self.stopped = [], set()
        self.parts = {}  # Cents, by submission. Only the study's cost shows them.
        self.groups = {}  # of participants
        self.bonuses_lag = False  # Paying is asynchronous; `settle` lets it catch up.
        self.screens_out = True  # Only some workspaces can.
        self.quotas = False  # A quota sample's submissions belong to child studies.
        # The reference lists UNREJECT and UNRETURN, yet calls a verdict final. So they may work,
        # be "refused" or be "ignored".
        self.reversals = "work"
        self.approves_timed_out = False  # The site does. Others report that the API does not.

    # What participants and time do

    def start(self, study_id, participant):
        """Take a place. Returns the submission and the address that the participant is sent to."""
        study = self.studies[study_id]
        theirs = (s for s in self.of(study_id) if s["participant"] == participant)
        mine = [s for s in theirs if s["status"] != "RETURNED"]
        allowed = study.get("submissions_config", {}).get("max_submissions_per_participant", 1)
        require(study["status"] == "ACTIVE" and self.free(study_id), "The study has no places.")
        require(allowed == -1 or len(mine) < allowed, "You have already taken part.")
        barred = (self.groups.get(key, {}).get("participant_ids", []) for key in blocklists(study))
        require(not any(participant in group for group in barred), "You are not eligible.")
        submission = self.add(study_id, participant, "ACTIVE")
        return submission, self.address(study_id, participant, submission["id"])

    def add(self, study_id, participant, status):
        own, parent = (study_id[::-1], study_id) if self.quotas else (study_id, None)
        submission = {"id": new_id(), "participant": participant, "status": status}
        submission |= {"study_id": own, "parent_study_id": parent}
        submission |= {"entered_code": None, "bonus_payments": []}
        submission |= {"started_at": datetime.now(UTC).isoformat(), "completed_at": None}
        self.submissions[submission["id"]] = submission
        return submission

    def address(self, study_id, participant, session):
        url = self.studies[study_id]["external_study_url"]
        values = {"PROLIFIC_PID": participant, "STUDY_ID": study_id, "SESSION_ID": session}
        return re.sub(r"\{\{%(\w+)%\}\}", lambda found: values[found[1]], url)

    def complete(self, submission, code):
        require(submission["status"] in ("ACTIVE", "TIMED-OUT"), "This submission is over.")
        study = self.study_of(submission)
        paid_code, action = screen_out(study)
        status = "SCREENED OUT" if code == paid_code else "AWAITING REVIEW"
        submission.update(status=status, entered_code=code)
        submission["completed_at"] = datetime.now(UTC).isoformat()
        if len(self.of(study["id"], *FINISHED)) >= study["total_available_places"]:
            study["status"] = "AWAITING REVIEW"
        elif action and study["status"] == "ACTIVE" and not self.has_slots(study):
            study["status"] = "PAUSED"

    def settle(self):
        while self.unsettled:
            submission, cents = self.unsettled.pop()
            submission["bonus_payments"].append(cents)

    # What there is

    def study_of(self, submission):
        return self.studies[submission["parent_study_id"] or submission["study_id"]]

    def of(self, study_id, *statuses):
        rows = [s for s in self.submissions.values() if self.study_of(s)["id"] == study_id]
        return [s for s in rows if not statuses or s["status"] in statuses]

    def free(self, study_id):
        taken = self.of(study_id, *TAKEN)
        return max(self.studies[study_id]["total_available_places"] - len(taken), 0)

    def has_slots(self, study):
        action = screen_out(study)[1]
        return not action or len(self.of(study["id"], "SCREENED OUT")) < action["slots"]

    def paid(self, submission):
        """In cents. A reward that is raised is raised for work already approved too."""
        return self.reward(submission) + sum(submission["bonus_payments"])

    def reward(self, submission):
        study = self.study_of(submission)
        if submission["status"] == "SCREENED OUT":
            return screen_out(study)[1]["fixed_screen_out_reward"]
        if submission["status"] == "PARTIALLY APPROVED":
            return self.parts[submission["id"]]
        return study["reward"] * (submission["status"] == "APPROVED")

    # What researchers do

    def create(self, body):
        check_study(body, self.currency, self.screens_out)
        study = {"project": next(iter(self.projects))} | body
        workspace = find(self.projects, study["project"])
        for key in blocklists(study):
            require(find(self.groups, key)["workspace_id"] == workspace, "Not this workspace's.")
        study |= {"id": new_id(), "status": "UNPUBLISHED"}
        self.studies[study["id"]] = study
        return study

    def create_group(self, body):
        require(set(body) == {"name", "workspace_id"}, "A group needs a name and a workspace.")
        find(self.balances, body["workspace_id"])
        group = body | {"id": new_id()}
        self.groups[group["id"]] = group
        return group

    def change(self, study, body):
        if study["status"] == "UNPUBLISHED":
            check_study(study | body, self.currency, self.screens_out)
            study.update(body)
            return study
        allowed = {"total_available_places", "submissions_config", "completion_codes"}
        require(set(body) <= allowed, "That cannot change now.")
        places = body.get("total_available_places", study["total_available_places"])
        require((more := places - study["total_available_places"]) >= 0, "Places can only rise.")
        for code in body.get("completion_codes", []):
            paid_code, action = screen_out(study)
            require(code["code"] == paid_code, "Only a screen-out's slots can change.")
            require((slots := code["actions"][0]["slots"]) >= action["slots"], "Slots only rise.")
            self.charge(study, (slots - action["slots"]) * action["fixed_screen_out_reward"])
            action["slots"] = slots
        self.charge(study, more * study["reward"])
        if more and study["status"] in ("AWAITING REVIEW", "COMPLETED"):
            study["status"] = "ACTIVE"
        study.update({name: body[name] for name in body.keys() - {"completion_codes"}})
        return study

    def move(self, study, action):
        before, after = MOVES[action]
        require(study["status"] in before, f"Cannot {action} a study that is {study['status']}.")
        require(action != "START" or self.has_slots(study), "Add screen-out slots first.")
        if action == "PUBLISH":
            paid = screen_out(study)[1]
            slots = paid["slots"] * paid["fixed_screen_out_reward"] if paid else 0
            self.charge(study, study["reward"] * study["total_available_places"] + slots)
        if action == "STOP":
            self.stopped.add(study["id"])
        study["status"] = after
        return study

    def review(self, submission, body):
        if undone := REVERSALS.get(body["action"]):
            require(self.reversals != "refused" and submission["status"] == undone, "It is final.")
            if self.reversals == "work":
                submission["status"] = "AWAITING REVIEW"
            return submission
        after = {"APPROVE": "APPROVED", "REJECT": "REJECTED"}[body["action"]]
        if after == "REJECTED":
            check_rejection(body)
        if submission["status"] in ("APPROVED", "REJECTED"):
            return submission  # A second verdict is ignored.
        late = self.approves_timed_out and submission["status"] == "TIMED-OUT"
        # The reference does not say what a verdict does to a partial approval. This is the worst.
        undecided = submission["status"] in ("AWAITING REVIEW", "PARTIALLY APPROVED")
        require(late or undecided, "Not awaiting review.")
        submission["status"] = after
        study = self.study_of(submission)
        if study["status"] == "AWAITING REVIEW" and study["id"] not in self.stopped:
            study["status"] = "ACTIVE" if self.free(study["id"]) else study["status"]
        return submission

    def set_up_bonuses(self, body):
        rows = []
        for line in body["csv_bonuses"].splitlines():
            key, amount = line.split(",")
            require(re.fullmatch(r"\d+\.\d\d", amount), "Amounts are in pounds or dollars.")
            submission = find(self.submissions, key)
            require(submission["study_id"] == body["study_id"], "Not in this study.")
            rows.append((submission, int(Decimal(amount) * 100)))
        self.bulk_bonuses[key := new_id()] = rows
        return {"id": key, "amount": sum(cents for _, cents in rows)}

    def pay_bonuses(self, rows):
        self.charge(self.study_of(rows[0][0]), sum(cents for _, cents in rows))
        self.unsettled += rows  # Each repeat pays again.
        if not self.bonuses_lag:
            self.settle()

    def charge(self, study, cents):
        workspace = self.projects[study["project"]]
        require(with_fee(cents) <= self.balances[workspace], "Insufficient funds.")
        self.balances[workspace] -= with_fee(cents)
