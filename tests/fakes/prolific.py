"""A strict Prolific over HTTP, built from its API reference: the API, and a participant's pages."""

import json
import math
import re
import secrets
from datetime import UTC, datetime
from decimal import Decimal

from django.http import HttpResponse, HttpResponseRedirect, JsonResponse
from django.utils.html import format_html

from mturk.sandbox.server import Site

TOKEN = "prolific-secret-token"
WORKSPACE, PROJECT = "a" * 24, "b" * 24
MINIMUM = {"USD": 800, "GBP": 600}  # an hour
FILTERS = {
    "fluent-languages": {"7": "Bengali", "19": "English", "31": "Hindi", "65": "Tamil"},
    "current-country-of-residence": {"0": "United Kingdom", "1": "United States", "45": "India"},
}
REQUIRED = {
    "name": str,
    "description": str,
    "external_study_url": str,
    "prolific_id_option": str,
    "total_available_places": int,
    "estimated_completion_time": int,
    "reward": int,
    "completion_codes": list,
}
OPTIONAL = {
    "internal_name": str,
    "project": str,
    "filters": list,
    "maximum_allowed_time": int,
    "submissions_config": dict,
}
MOVES = {
    "PUBLISH": (["UNPUBLISHED"], "ACTIVE"),
    "PAUSE": (["ACTIVE"], "PAUSED"),
    "START": (["PAUSED"], "ACTIVE"),
    "STOP": (["ACTIVE", "PAUSED"], "AWAITING REVIEW"),
}
CATEGORIES = """TOO_QUICKLY TOO_SLOWLY FAILED_INSTRUCTIONS INCOMP_LONGITUDINAL FAILED_CHECK
LOW_EFFORT MALINGERING NO_CODE BAD_CODE NO_DATA UNSUPP_DEVICE OTHER"""
CODE_TYPES = {"COMPLETED", "FAILED_ATTENTION_CHECK", "NO_CONSENT", "OTHER"}
CODE_ACTIONS = {"MANUALLY_REVIEW", "AUTOMATICALLY_APPROVE", "REQUEST_RETURN"}
DETAIL = ("id", "participant", "study_id", "status", "entered_code", "bonus_payments")
FINISHED = ("AWAITING REVIEW", "APPROVED")


class Refusal(Exception):
    pass


def require(condition, detail, status=400):
    if not condition:
        raise Refusal(status, detail)


def new_id():
    return secrets.token_hex(12)


def with_fee(cents):
    return cents * 10 / 7


class Prolific(Site):
    def __init__(self):
        super().__init__()
        self.currency, self.balance = "USD", 1_000_000
        self.studies, self.submissions, self.bulk_bonuses = {}, {}, {}
        self.bonuses_lag = False  # Paying is asynchronous; `settle` lets it catch up.
        self.unsettled, self.stopped = [], set()

    # What participants and time do

    def start(self, study_id, participant):
        """Take a place. Returns the submission and the address that the participant is sent to."""
        study = self.studies[study_id]
        mine = [
            s for s in self.of(study_id, "ACTIVE", *FINISHED) if s["participant"] == participant
        ]
        allowed = study.get("submissions_config", {}).get("max_submissions_per_participant", 1)
        require(study["status"] == "ACTIVE" and self.free(study_id), "The study has no places.")
        require(allowed == -1 or len(mine) < allowed, "You have already taken part.")
        submission = {"id": new_id(), "participant": participant, "study_id": study_id}
        submission |= {"status": "ACTIVE", "entered_code": None, "bonus_payments": []}
        submission |= {"started_at": datetime.now(UTC).isoformat(), "completed_at": None}
        self.submissions[submission["id"]] = submission
        return submission, self.address(study_id, participant, submission["id"])

    def address(self, study_id, participant, session):
        url = self.studies[study_id]["external_study_url"]
        values = {"PROLIFIC_PID": participant, "STUDY_ID": study_id, "SESSION_ID": session}
        return re.sub(r"\{\{%(\w+)%\}\}", lambda found: values[found[1]], url)

    def complete(self, submission, code):
        require(submission["status"] == "ACTIVE", "This submission is over.")
        submission.update(status="AWAITING REVIEW", entered_code=code)
        submission["completed_at"] = datetime.now(UTC).isoformat()
        study = self.studies[submission["study_id"]]
        if len(self.of(study["id"], *FINISHED)) >= study["total_available_places"]:
            study["status"] = "AWAITING REVIEW"

    def settle(self):
        while self.unsettled:
            submission, cents = self.unsettled.pop()
            submission["bonus_payments"].append(cents)

    def of(self, study_id, *statuses):
        rows = [s for s in self.submissions.values() if s["study_id"] == study_id]
        return [s for s in rows if not statuses or s["status"] in statuses]

    def free(self, study_id):
        taken = self.of(study_id, "ACTIVE", *FINISHED)
        return self.studies[study_id]["total_available_places"] - len(taken)

    # HTTP

    def respond(self, request):
        try:
            if not request.path.startswith("/api/v1/"):
                return self.page(request)
            require(request.headers.get("Authorization") == f"Token {TOKEN}", "Bad token.", 401)
            require(request.path.endswith("/"), "Not found.", 404)
            body = json.loads(request.body or "{}")
            status, reply = self.api(request, request.path.strip("/").split("/")[2:], body)
        except Refusal as refusal:
            status, detail = refusal.args
            reply = {"error": {"status": status, "error_code": 1, "title": "", "detail": detail}}
        return JsonResponse(reply, status=status, safe=False)

    def page(self, request):
        match request.path.strip("/").split("/"):
            case ["studies", study_id, "start"]:
                submission, url = self.start(study_id, request.GET["participant"])
                response = HttpResponseRedirect(url)
                response.set_cookie("submission", submission["id"])
                return response
            case ["submissions", "complete"]:
                submission = self.submissions[request.COOKIES["submission"]]
                self.complete(submission, request.GET["cc"])
                return HttpResponse(format_html("<h1>Submitted with {}</h1>", request.GET["cc"]))
        raise Refusal(404, "Not found.")

    def api(self, request, path, body):
        match request.method, path:
            case "GET", ["workspaces"]:
                return 200, {"results": [{"id": WORKSPACE, "title": "Lab"}]}
            case "GET", ["workspaces", _, "balance"]:
                return 200, {"currency_code": self.currency, "available_balance": self.balance}
            case "GET", ["projects", project]:
                require(project == PROJECT, "Not found.", 404)
                return 200, {"id": PROJECT, "workspace": WORKSPACE}
            case "GET", ["filters"]:
                rows = [
                    {"filter_id": f, "type": "select", "choices": c} for f, c in FILTERS.items()
                ]
                return 200, {"results": [*rows, {"filter_id": "approval_rate", "type": "range"}]}
            case "POST", ["study-cost-calculator"]:
                return 200, {
                    "total_cost": with_fee(body["reward"] * body["total_available_places"])
                }
            case "GET", ["studies"]:
                return 200, self.listing(request, list(self.studies.values()))
            case "POST", ["studies"]:
                study = self.checked(body) | {"id": new_id(), "status": "UNPUBLISHED"}
                self.studies[study["id"]] = study
                return 201, study
            case "GET", ["studies", key]:
                return 200, self.find(self.studies, key)
            case "PATCH", ["studies", key]:
                return 200, self.change(self.find(self.studies, key), body)
            case "POST", ["studies", key, "transition"]:
                return 200, self.move(self.find(self.studies, key), body["action"])
            case "GET", ["submissions"]:
                require(request.GET.get("ordering") == "started_at", "Pages need an order.")
                rows = [
                    {key: s[key] for key in ("id", "status", "started_at", "completed_at")}
                    | {"participant_id": s["participant"], "study_code": s["entered_code"]}
                    for s in self.of(request.GET["study"])
                ]
                return 200, self.listing(request, rows)
            case "POST", ["submissions", "bonus-payments"]:
                return 201, self.set_up_bonuses(body)
            case "GET", ["submissions", key]:
                return 200, {name: self.find(self.submissions, key)[name] for name in DETAIL}
            case "POST", ["submissions", key, "transition"]:
                return 200, self.review(self.find(self.submissions, key), body)
            case "POST", ["bulk-bonus-payments", key, "pay"]:
                rows = self.find(self.bulk_bonuses, key)
                self.charge(sum(cents for _, cents in rows))
                self.unsettled += rows  # Each repeat pays again.
                if not self.bonuses_lag:
                    self.settle()
                return 202, "The bonus will be paid."
        raise Refusal(404, "Not found.")

    def find(self, table, key):
        require(key in table, "Not found.", 404)
        return table[key]

    def listing(self, request, rows):
        page, size = int(request.GET.get("page", 1)), int(request.GET.get("page_size", 20))
        size = min(size, 100)
        require(page == 1 or rows[(page - 1) * size :], "Invalid page.", 404)
        more = f"{request.path}?page={page + 1}" if rows[page * size :] else None
        return {"results": rows[(page - 1) * size :][:size], "_links": {"next": {"href": more}}}

    def checked(self, study):
        types = REQUIRED | OPTIONAL
        require(REQUIRED.keys() <= study.keys() <= types.keys(), f"Bad fields: {sorted(study)}")
        for name, value in study.items():
            require(type(value) is types[name] and (value or name == "filters"), f"Bad {name}.")
        minutes = study["estimated_completion_time"]
        require(study["prolific_id_option"] == "url_parameters", "Bad prolific_id_option.")
        require(study["reward"] * 60 >= MINIMUM[self.currency] * minutes, "Reward is too low.")
        least = 2 + 2 * minutes + 2 * math.sqrt(minutes)
        require(study.get("maximum_allowed_time", least) >= least, "Allowed time is too short.")
        for code in study["completion_codes"]:
            require(code["code"] and code["code_type"] in CODE_TYPES, "Bad code.")
            require({each["action"] for each in code["actions"]} <= CODE_ACTIONS, "Bad action.")
        for rule in study.get("filters", []):
            if rule["filter_id"] == "approval_rate":
                require(set(rule["selected_range"]) == {"lower", "upper"}, "Bad range.")
            else:
                choices = FILTERS.get(rule["filter_id"], {})
                require(set(rule["selected_values"]) <= set(choices), "Bad filter.")
        return study

    def change(self, study, body):
        if study["status"] == "UNPUBLISHED":
            self.checked({k: v for k, v in (study | body).items() if k not in ("id", "status")})
        else:
            require(set(body) == {"total_available_places"}, "Only places can change now.")
            more = body["total_available_places"] - study["total_available_places"]
            require(more >= 0, "Places can only be increased.")
            self.charge(more * study["reward"])
            if more and study["status"] in ("AWAITING REVIEW", "COMPLETED"):
                study["status"] = "ACTIVE"
        study.update(body)
        return study

    def move(self, study, action):
        before, after = MOVES[action]
        require(study["status"] in before, f"Cannot {action} a study that is {study['status']}.")
        if action == "PUBLISH":
            self.charge(study["reward"] * study["total_available_places"])
        if action == "STOP":
            self.stopped.add(study["id"])
        study["status"] = after
        return study

    def review(self, submission, body):
        after = {"APPROVE": "APPROVED", "REJECT": "REJECTED"}[body["action"]]
        if after == "REJECTED":
            require(len(body["message"]) >= 100, "Say why.")
            require(body["rejection_category"] in CATEGORIES.split(), "Bad category.")
        if submission["status"] in ("APPROVED", "REJECTED"):
            return submission  # A verdict is final, and another is ignored.
        require(submission["status"] == "AWAITING REVIEW", "Not awaiting review.")
        submission["status"] = after
        study = self.studies[submission["study_id"]]
        if study["status"] == "AWAITING REVIEW" and study["id"] not in self.stopped:
            study["status"] = "ACTIVE" if self.free(study["id"]) else study["status"]
        return submission

    def set_up_bonuses(self, body):
        rows = []
        for line in body["csv_bonuses"].splitlines():
            key, amount = line.split(",")
            require(re.fullmatch(r"\d+\.\d\d", amount), "Amounts are in pounds or dollars.")
            submission = self.find(self.submissions, key)
            require(submission["study_id"] == body["study_id"], "Not in this study.")
            rows.append((submission, int(Decimal(amount) * 100)))
        self.bulk_bonuses[key := new_id()] = rows
        return {"id": key, "amount": sum(cents for _, cents in rows)}

    def charge(self, cents):
        require(with_fee(cents) <= self.balance, "Insufficient funds.")
        self.balance -= with_fee(cents)
