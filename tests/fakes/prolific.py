"""A strict Prolific over HTTP, built from its API reference: the API, and a participant's pages."""

import json
from collections import Counter

from django.http import HttpResponse, HttpResponseRedirect, JsonResponse
from django.utils.html import format_html

from mturk.sandbox.server import Site
from tests.fakes.prolific_market import Market, find, with_fee
from tests.fakes.prolific_rules import FILTERS, Refusal, require

TOKEN = "prolific-secret-token"
FILTERED = "ACTIVE AWAITING_REVIEW APPROVED REJECTED RETURNED SCREENED_OUT TIMED-OUT"
COUNTED = [*FILTERED.split(), "RESERVED", "PARTIALLY_APPROVED"]


class Prolific(Market, Site):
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
                rows = [{"id": key, "title": f"Lab {n}"} for n, key in enumerate(self.balances, 1)]
                return 200, {"results": rows[: int(request.GET.get("limit", 20))]}
            case "GET", ["workspaces", key, "balance"]:
                balance = find(self.balances, key)
                return 200, {"currency_code": self.currency, "available_balance": balance}
            case "GET", ["projects", key]:
                return 200, {"id": key, "workspace": find(self.projects, key)}
            case "GET", ["filters"]:
                rows = [
                    {"filter_id": f, "type": "select", "choices": c} for f, c in FILTERS.items()
                ]
                return 200, {"results": [*rows, {"filter_id": "approval_rate", "type": "range"}]}
            case "POST", ["study-cost-calculator"]:
                return 200, {
                    "total_cost": with_fee(body["reward"] * body["total_available_places"])
                }
            case "POST", ["participant-groups"]:
                return 201, self.create_group(body)
            case "PATCH", ["participant-groups", key]:
                require(set(body) <= {"name", "participant_ids"}, "Unknown field.")
                find(self.groups, key).update(body)
                return 200, {"id": key}
            case "GET", ["studies"]:
                return 200, self.listing(request, list(self.studies.values()))
            case "POST", ["studies"]:
                return 201, self.create(body)
            case "GET", ["studies", key]:
                return 200, find(self.studies, key)
            case "PATCH", ["studies", key]:
                return 200, self.change(find(self.studies, key), body)
            case "POST", ["studies", key, "transition"]:
                return 200, self.move(find(self.studies, key), body["action"])
            case "GET", ["studies", key, "cost"]:
                totals = {
                    "rewards": sum(map(self.reward, self.of(key))),
                    "bonuses": sum(sum(each["bonus_payments"]) for each in self.of(key)),
                }
                return 200, {
                    name: {"rewards": {"amount": cents, "currency": self.currency}}
                    for name, cents in totals.items()
                }
            case "GET", ["studies", key, "submissions", "counts"]:
                counts = Counter(each["status"] for each in self.of(key))
                names = (name.replace("_", " ") for name in COUNTED)
                return 200, {name: counts[name] for name in names} | {"TOTAL": counts.total()}
            case "GET", ["submissions"]:
                return 200, self.listing(request, self.submission_rows(request.GET))
            case "POST", ["submissions", "bonus-payments"]:
                return 201, self.set_up_bonuses(body)
            case "GET", ["submissions", key]:
                return 200, find(self.submissions, key)
            case "POST", ["submissions", key, "transition"]:
                return 200, self.review(find(self.submissions, key), body)
            case "POST", ["bulk-bonus-payments", key, "pay"]:
                self.pay_bonuses(find(self.bulk_bonuses, key))
                return 202, "The bonus will be paid."
        raise Refusal(404, "Not found.")

    def submission_rows(self, query):
        require(query.get("ordering") in ("started_at", "-started_at"), "Pages need an order.")
        require(set(statuses := query.getlist("status")) <= set(FILTERED.split()), "Bad status.")
        rows = [
            {key: s[key] for key in ("id", "status", "started_at", "completed_at")}
            | {"participant_id": s["participant"], "study_code": s["entered_code"]}
            for s in self.of(query["study"], *(name.replace("_", " ") for name in statuses))
        ]
        return rows[::-1] if query["ordering"].startswith("-") else rows

    def listing(self, request, rows):
        page, size = int(request.GET.get("page", 1)), int(request.GET.get("page_size", 20))
        size = min(size, 100)
        require(page == 1 or rows[(page - 1) * size :], "Invalid page.", 404)
        more = f"{request.path}?page={page + 1}" if rows[page * size :] else None
        return {"results": rows[(page - 1) * size :][:size], "_links": {"next": {"href": more}}}
